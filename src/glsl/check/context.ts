import type { ShaderStage } from '../../core/errors.js';
import type { Dialect, Language } from '../dialect.js';
import { limitNesting } from '../limits.js';
import type { Portability } from '../portability.js';
import type { Token } from '../preprocess/lexer.js';
import type { Extension, ShaderRules } from '../rules.js';
import type { Position } from '../source.js';
import type { MatrixOrder, Type } from '../types.js';
import { Scopes } from './scopes.js';
import type { UniformBlock, UserFunction, Variable } from './tree.js';

/** What is known of a function's body. A `depth` counts levels of the tree. */
export interface FunctionFacts {
  function: UserFunction;
  calls: { callee: UserFunction; depth: number; position: Position }[];
  /** The variables that it names. */
  variables: Set<Variable>;
  depth: number;
  returns: boolean;
  hasPrototype: boolean;
}

/** All that the checker remembers as it goes through a shader. */
export class CheckContext implements Language {
  readonly stage: ShaderStage;
  readonly dialect: Dialect;
  readonly rules: ShaderRules;
  readonly extensions: ReadonlySet<Extension>;
  readonly scopes: Scopes;
  readonly globals: Variable[] = [];
  readonly blocks: UniformBlock[] = [];
  readonly functions = new Map<UserFunction, FunctionFacts>();
  blockLayout: { packing: UniformBlock['packing']; matrixOrder: MatrixOrder };
  /** The function whose body is being checked. */
  current?: FunctionFacts;
  depth = 0;
  /** How many of each are around the statement being checked. */
  loops = 0;
  switches = 0;
  /** The checks of Appendix A of GLSL ES 1.00, if it applies, and the indices of those loops. */
  readonly portability: Portability | undefined;
  readonly loopIndices = new Set<Variable>();
  /** Grows with each expression that may write to a variable. */
  sideEffects = 0;
  constantScalars = 0;
  constantOperations = 0;

  constructor({ stage, dialect, rules, extensions }: Language) {
    this.stage = stage;
    this.dialect = dialect;
    this.rules = rules;
    this.extensions = extensions;
    this.scopes = new Scopes(!!rules.webgl);
    this.blockLayout = { packing: rules.webgl ? 'std140' : 'shared', matrixOrder: 'column_major' };
    this.portability = dialect.version === 100 ? rules.portability : undefined;
  }

  /** Goes one level down the tree; the caller lowers `depth` again. */
  descend(position: Position): void {
    limitNesting(++this.depth, position);
    if (this.current) this.current.depth = Math.max(this.current.depth, this.depth);
  }

  declareVariable(name: Token, type: Type, storage: Variable['storage'], details?: Partial<Variable>): Variable {
    const variable: Variable = { name: name.text, type, storage, used: false, position: name, ...details };
    this.scopes.declare(name, { kind: 'variable', variable });
    if (this.scopes.isGlobal) this.globals.push(variable);
    return variable;
  }
}
