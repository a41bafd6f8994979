// A shader as it was written: names are not resolved and nothing has a type yet.

import type { Token } from '../preprocess/lexer.js';
import type { BasicType } from '../types.js';

/** `[size]` or `[]`. */
export interface ArraySuffix {
  token: Token;
  size?: Expression;
}

/** An expression's `token` is its operator, its name or its literal. */
export type Expression = { token: Token } & (
  | { kind: 'literal'; type: BasicType; value: number }
  | { kind: 'name' }
  | { kind: 'prefix' | 'postfix'; operand: Expression }
  | { kind: 'binary' | 'assign' | 'sequence'; left: Expression; right: Expression }
  | { kind: 'conditional'; condition: Expression; whenTrue: Expression; whenFalse: Expression }
  | { kind: 'index'; base: Expression; index: Expression }
  /** A field or a swizzle, and `.length()`. */
  | { kind: 'member' | 'length'; base: Expression }
  /** Of a function or a constructor. */
  | { kind: 'call'; array?: ArraySuffix; args: Expression[] }
);

export interface LayoutItem {
  name: Token;
  value?: number;
}

export interface Qualifiers {
  invariant?: Token;
  interpolation?: Token;
  layout?: Token;
  const?: Token;
  centroid?: Token;
  /** `in`, `out`, `inout`, `uniform`, `attribute` or `varying`. */
  storage?: Token;
  precision?: Token;
  layoutItems: LayoutItem[];
}

export interface TypeSpecifier {
  /** The type's name, or `struct`. */
  token: Token;
  struct?: { name?: Token; members: Variables[] };
  array?: ArraySuffix;
}

export interface Declarator {
  name: Token;
  array?: ArraySuffix;
  initializer?: Expression;
}

/** `qualifiers type a, b[2] = …;`, of variables or of members. */
export interface Variables {
  kind: 'variables';
  token: Token;
  qualifiers: Qualifiers;
  type: TypeSpecifier;
  declarators: Declarator[];
}

export interface Parameter {
  qualifiers: Qualifiers;
  type: TypeSpecifier;
  name?: Token;
  array?: ArraySuffix;
}

export interface FunctionDeclaration {
  kind: 'function';
  /** The name. */
  token: Token;
  qualifiers: Qualifiers;
  returnType: TypeSpecifier;
  parameters: Parameter[];
  body?: Statement[];
}

export interface BlockDeclaration {
  kind: 'uniformBlock';
  /** The name. */
  token: Token;
  qualifiers: Qualifiers;
  members: Variables[];
  instance?: Declarator;
}

export interface DefaultPrecision {
  kind: 'precision';
  /** The precision. */
  token: Token;
  type: Token;
}

export type Declaration =
  | Variables
  | FunctionDeclaration
  | BlockDeclaration
  | DefaultPrecision
  | { kind: 'defaultLayout'; token: Token; qualifiers: Qualifiers }
  | { kind: 'invariant'; token: Token; names: Token[] };

export interface Loop {
  kind: 'loop';
  /** `for`, `while` or `do`. */
  token: Token;
  init?: Statement;
  condition?: Expression | Variables;
  step?: Expression;
  body: Statement;
}

export interface Switch {
  kind: 'switch';
  token: Token;
  selector: Expression;
  body: Statement[];
}

export type Statement =
  | Variables
  | DefaultPrecision
  | Loop
  | Switch
  | ({ token: Token } & (
      | { kind: 'expression'; expression: Expression }
      /** A lone `;` is an empty block. */
      | { kind: 'block'; body: Statement[] }
      | { kind: 'if'; condition: Expression; whenTrue: Statement; whenFalse?: Statement }
      /** `case value:` or `default:`. */
      | { kind: 'label'; value?: Expression }
      | { kind: 'return'; value?: Expression }
      | { kind: 'break' | 'continue' | 'discard' }
    ));
