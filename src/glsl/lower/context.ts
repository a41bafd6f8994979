import type { Statement, Variable } from '../check/tree.js';
import { Builder, isConstant } from '../ir/builder.js';
import { Maths } from '../ir/maths.js';
import type { TraceSite } from '../ir/program.js';
import type { Value } from '../ir/types.js';
import { fail, type Position, START } from '../source.js';
import type { Type } from '../types.js';
import { Flow } from './flow.js';
import { irType, scalarsOf } from './scalars.js';
import { arrayStorage, cellStorage, type Storage, whole, write } from './storage.js';
import { type Survey, survey } from './survey.js';

/** Inlining can make a short shader exponentially long, so a stage past one of these is refused. */
const LOWERING_LIMITS = {
  instructions: 200_000,
  /** Arithmetic on scalars, including what folds away. */
  operations: 1_000_000,
  /** Other work, whether or not it leaves an instruction. */
  steps: 4_000_000,
  /** Loops inside one another. The passes go over a loop's body again for each loop around it. */
  loopDepth: 32,
  /** Scalars in all the variables that need an IR array. */
  arrayComponents: 16_384,
} as const;

/** The state of lowering one stage, or one constant expression. */
export class LoweringContext {
  readonly build = new Builder();
  readonly m = new Maths(this.build);
  readonly flow = new Flow(this.build, (steps) => this.spend(steps));
  /** No function reaches itself, so each variable has one live instance. */
  readonly variables = new Map<Variable, Storage>();
  /** The IR arrays of constants, by their contents. */
  readonly tables = new Map<string, number>();
  /** The indices that each sampler value may have. GLSL ES 1.00 lets a loop's counter pick a sampler. */
  readonly samplerChoices = new Map<Value, number[]>();
  /** The loops that turned out not to be worth unrolling. */
  readonly keptLoops = new Set<Statement>();
  /** How many statements and expressions enclose the current one. The checker has bounded it, through calls too. */
  depth = 0;
  /** Only in a traced build. */
  readonly traceSites: TraceSite[] | undefined;
  #position: Position = START;
  #steps = 0;
  #arrayComponents = 0;
  readonly #usage: Survey;

  constructor(code: Statement[], traceSites?: TraceSite[]) {
    this.traceSites = traceSites;
    this.#usage = survey(code);
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > LOWERING_LIMITS.steps) this.#refuse('steps', 'compile steps');
    if (this.build.operations > LOWERING_LIMITS.operations) this.#refuse('operations', 'operations');
    if (this.build.valueCount > LOWERING_LIMITS.instructions) this.#refuse('instructions', 'instructions');
  }

  /** Every statement and expression is lowered between `enter` and `leave`. */
  enter(position: Position): void {
    this.#position = position;
    this.depth++;
    if (this.flow.loopDepth > LOWERING_LIMITS.loopDepth) this.#refuse('loopDepth', 'nested loops');
    this.spend(4);
  }

  leave(): void {
    this.depth--;
  }

  zeros(type: Type): Value[] {
    this.spend(type.size);
    return scalarsOf(type).map((scalar) => this.build.constant(irType(scalar), 0));
  }

  /** Starts a new instance of a variable, by default as zeros. */
  declare(variable: Variable, initial?: Value[]): void {
    const values = initial ?? this.zeros(variable.type);
    const isTable = !this.#usage.assigned.has(variable) && values.every(isConstant);
    if (!this.#usage.indexed.has(variable) || isTable) {
      this.variables.set(variable, cellStorage(this, values));
      return;
    }
    let storage = this.variables.get(variable);
    if (!storage?.writeAt) {
      this.#arrayComponents += variable.type.size;
      if (this.#arrayComponents > LOWERING_LIMITS.arrayComponents) {
        this.#refuse('arrayComponents', 'scalars in writable arrays with a computed index');
      }
      storage = arrayStorage(this, variable.type);
      this.variables.set(variable, storage);
      // A new array holds zeros already, unless a loop comes back to it.
      if (!initial && this.flow.loopDepth === 0) return;
    }
    write(this, whole(storage), values);
  }

  #refuse(limit: keyof typeof LOWERING_LIMITS, unit: string): never {
    fail(
      this.#position,
      `with its functions inlined, the shader passes the limit of ${LOWERING_LIMITS[limit]} ${unit}`,
    );
  }
}
