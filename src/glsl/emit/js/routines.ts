// Deals a stage's statements out to JavaScript functions. What depends only on uniforms goes to one that runs once per
// draw. V8 does not optimise a function of more than 60 KB of bytecode, and a coroutine allocates every number that it
// holds across a pause, so from long stages and coroutines whole runs of statements move to functions of their own.

import type { Op, Statement, Value } from '../../ir/types.js';

/** Statements in one function, at up to 40 bytes of bytecode each. */
const CAPACITY = 1200;
/** A shorter run is not worth a call. */
const SHORTEST_SUBROUTINE = 6;

export interface Routine {
  name: string;
  /** Whether one run of the shader can call it more than once. */
  repeats: boolean;
}

/** A run of statements in a function of its own, which is called where the first of them stood. */
export interface Subroutine extends Routine {
  body: Statement[];
}

export const PREPARE: Routine = { name: 'prepare', repeats: false };
export const MAIN: Routine = { name: 'run', repeats: false };

/** Operations whose result can differ within a draw although their operands do not. */
const VARYING = new Set<Op>([
  'attribute',
  'varying',
  'gradientX',
  'gradientY',
  'fragCoord',
  'frontFacing',
  'vertexId',
  'instanceId',
  'load',
  'loadAt',
  'dFdx',
  'dFdy',
]);

export const isDerivative = (statement: Statement | undefined): statement is Value =>
  statement?.kind === 'value' && (statement.op === 'dFdx' || statement.op === 'dFdy');

export function listsIn(statement: Statement): Statement[][] {
  if (statement.kind === 'if') return [statement.whenTrue, statement.whenFalse];
  return statement.kind === 'block' || statement.kind === 'loop' ? [statement.body] : [];
}

interface Summary {
  size: number;
  /** The labels around it that it exits. */
  exits: number[];
  discards: boolean;
  pauses: boolean;
}

export class Routines {
  /** The values that PREPARE computes, in order. */
  readonly hoisted = new Set<Value>();
  /** By their first statement. */
  readonly subroutines = new Map<Statement, Subroutine>();
  readonly #summaries = new Map<Statement, Summary>();
  readonly #coroutine: boolean;

  constructor(body: Statement[], coroutine: boolean) {
    this.#coroutine = coroutine;
    this.#hoist(body);
    const size = body.reduce((sum, statement) => sum + this.#summarise(statement).size, 0);
    if (coroutine || size > CAPACITY) this.#split(body, false);
  }

  /** Whether there is a derivative in it. */
  pauses(statement: Statement): boolean {
    return this.#summarise(statement).pauses;
  }

  /** No operation traps, so it is safe to take one out of a branch. */
  #hoist(list: Statement[]): void {
    for (const statement of list) {
      if (statement.kind !== 'value') for (const nested of listsIn(statement)) this.#hoist(nested);
      else if (
        !VARYING.has(statement.op) &&
        statement.args.every((arg) => arg.op === 'constant' || this.hoisted.has(arg))
      )
        this.hoisted.add(statement);
    }
  }

  #summarise(statement: Statement): Summary {
    let summary = this.#summaries.get(statement);
    if (summary) return summary;
    const nested = listsIn(statement).flatMap((list) => list.map((inner) => this.#summarise(inner)));
    const label = 'label' in statement ? statement.label : undefined;
    summary = {
      size: nested.reduce((sum, { size }) => sum + size, this.hoisted.has(statement as Value) ? 0 : 1),
      exits:
        statement.kind === 'exit'
          ? [statement.label]
          : [...new Set(nested.flatMap(({ exits }) => exits))].filter((exit) => exit !== label),
      discards: statement.kind === 'discard' || nested.some(({ discards }) => discards),
      pauses: isDerivative(statement) || nested.some(({ pauses }) => pauses),
    };
    this.#summaries.set(statement, summary);
    return summary;
  }

  #split(list: Statement[], repeats: boolean): void {
    let body: Statement[] = [];
    let bodySize = 0;
    const endPart = (): void => {
      if (bodySize >= SHORTEST_SUBROUTINE)
        this.subroutines.set(body[0], { name: `part${this.subroutines.size}`, repeats, body });
      body = [];
      bodySize = 0;
    };

    for (const statement of list) {
      const { size, exits, discards, pauses } = this.#summarise(statement);
      const movable = size <= CAPACITY && exits.length === 0 && !pauses && (this.#coroutine || !discards);
      if (!movable || bodySize + size > CAPACITY) endPart();
      if (movable) {
        body.push(statement);
        bodySize += size;
      } else {
        for (const nested of listsIn(statement)) this.#split(nested, repeats || statement.kind === 'loop');
      }
    }
    endPart();
  }
}
