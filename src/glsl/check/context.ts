import type { ShaderStage } from '../../core/errors.js';
import { limitNesting } from '../limits.js';
import type { Token } from '../preprocess/lexer.js';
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
}

/** All that the checker remembers as it goes through a shader. */
export class Context {
  readonly stage: ShaderStage;
  readonly scopes = new Scopes();
  readonly globals: Variable[] = [];
  readonly blocks: UniformBlock[] = [];
  readonly functions = new Map<UserFunction, FunctionFacts>();
  blockLayout: { packing: UniformBlock['packing']; matrixOrder: MatrixOrder } = {
    packing: 'shared',
    matrixOrder: 'column_major',
  };
  /** The function whose body is being checked. */
  current?: FunctionFacts;
  depth = 0;
  /** How many of each are around the statement being checked. */
  loops = 0;
  switches = 0;
  /** Grows with each expression that may write to a variable. */
  sideEffects = 0;
  constantScalars = 0;
  constantOperations = 0;

  constructor(stage: ShaderStage) {
    this.stage = stage;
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
