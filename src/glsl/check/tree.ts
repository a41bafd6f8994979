// A shader after checking: every name is resolved and every expression has its type. Whatever the language forbids
// within one stage has been rejected. `shaderError(shader, position, reason)` reports anything found later.

import type { Builtin } from '../builtins/index.js';
import type { Extension, ShaderRules } from '../rules.js';
import type { Position, ShaderSource } from '../source.js';
import type { Precision, StructType, Type } from '../types.js';

export interface Variable {
  name: string;
  type: Type;
  /** `in` and `out` are the stage's inputs and outputs, built-in ones included. */
  storage: 'local' | 'global' | 'const' | 'parameter' | 'in' | 'out' | 'uniform';
  /** Of a parameter. */
  direction?: 'in' | 'out' | 'inout';
  /** A `const` parameter. */
  readOnly?: boolean;
  /** The flattened scalars of a `const`, as `evaluateConstant` gives them. */
  value?: number[];
  /** Declared by the language; its name starts with `gl_`. */
  builtin?: boolean;
  /** With the default applied. Booleans and structs have none. */
  precision?: Precision;
  /** Of a vertex output or a fragment input. */
  interpolation?: 'smooth' | 'flat';
  centroid?: boolean;
  invariant?: boolean;
  /** `layout(location = …)` of a vertex input or a fragment output. */
  location?: number;
  /** The block that this uniform is a member or the instance of. */
  block?: UniformBlock;
  /** Static use: some expression names it, whether or not that is ever run. */
  used: boolean;
  /** That expression is in `main`, in a function that `main` reaches, or in a global's initializer. */
  active?: boolean;
  position: Position;
}

export interface UniformBlock {
  name: string;
  packing: 'shared' | 'packed' | 'std140';
  /** The members, as a struct with the block's name. */
  type: StructType;
  /** Its type is `type` or an array of it. Without an instance, each member is a uniform variable of its own. */
  instance?: Variable;
  position: Position;
}

export interface UserFunction {
  name: string;
  returnType: Type;
  parameters: Variable[];
  /** Missing only if the function is never called. No function reaches itself. */
  body?: Statement[];
  position: Position;
}

export type UnaryOperator = '+' | '-' | '!' | '~';
export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '&' | '|' | '^';
export type BinaryOperator = ArithmeticOperator | '<' | '>' | '<=' | '>=' | '==' | '!=' | '&&' | '||' | '^^';

export type ExpressionNode =
  /** A float32, an int, a uint (never negative), or 0 or 1. */
  | { kind: 'literal'; value: number }
  | { kind: 'variable'; variable: Variable }
  | { kind: 'unary'; operator: UnaryOperator; operand: Expression }
  /** Of two basic types one may be a scalar; `*` with a matrix and no scalar is the linear-algebra product. */
  | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression }
  /** `target = value`, or `target operator= value`. */
  | { kind: 'assign'; operator?: ArithmeticOperator; target: Expression; value: Expression }
  /** `++` and `--`. */
  | { kind: 'update'; operator: '+' | '-'; prefix: boolean; target: Expression }
  | { kind: 'conditional'; condition: Expression; whenTrue: Expression; whenFalse: Expression }
  /** The comma operator. Also `.length()` of an array with side effects: the array, then a literal. */
  | { kind: 'sequence'; left: Expression; right: Expression }
  /** Into an array, a vector or a matrix. A constant index is in range; in 3.00, one that picks a sampler is constant. */
  | { kind: 'index'; base: Expression; index: Expression }
  /** `field` indexes the fields of the base's struct type. */
  | { kind: 'field'; base: Expression; field: number }
  | { kind: 'swizzle'; base: Expression; components: number[] }
  /** The constructor of the expression's type. The last argument may have components to spare. */
  | { kind: 'construct'; args: Expression[] }
  | { kind: 'call'; callee: UserFunction; args: Expression[] }
  | { kind: 'builtin'; name: string; builtin: Builtin; args: Expression[] };

export type Expression = ExpressionNode & {
  type: Type;
  /** A constant expression: made of literals and `const` variables only. */
  constant: boolean;
  position: Position;
};

/** Labels that stand together, and the statements up to the next label. Without a `break` it runs on into the next. */
export interface SwitchClause {
  values: number[];
  isDefault: boolean;
  body: Statement[];
}

export type StatementNode =
  | { kind: 'expression'; expression: Expression }
  /** Constants have no statement: they are their `value`. */
  | { kind: 'declare'; variable: Variable; initializer?: Expression }
  | { kind: 'block'; body: Statement[] }
  | { kind: 'if'; condition: Expression; whenTrue: Statement[]; whenFalse: Statement[] }
  /**
   * `for`, `while` and, without `testFirst`, `do`. A variable declared as the condition is declared in `init` and
   * assigned by `condition`.
   */
  | {
      kind: 'loop';
      init: Statement[];
      condition?: Expression;
      step?: Expression;
      body: Statement[];
      testFirst: boolean;
    }
  | { kind: 'switch'; selector: Expression; clauses: SwitchClause[] }
  | { kind: 'return'; value?: Expression }
  | { kind: 'break' | 'continue' | 'discard' };

export type Statement = StatementNode & { position: Position };

export interface CheckedShader extends ShaderSource {
  rules: ShaderRules;
  version: 100 | 300;
  /** Those that it enables. */
  extensions: ReadonlySet<Extension>;
  /** Every variable at global scope, in order, after the stage's built-in ones. */
  globals: Variable[];
  /** The `declare` statements of the `global` variables, to run before `main`. */
  initializers: Statement[];
  blocks: UniformBlock[];
  functions: UserFunction[];
  main: UserFunction;
}
