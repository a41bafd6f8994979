import type { StageCode, Value } from '../../ir/types.js';
import { dependsOnlyOnOperands } from '../../passes/divergence.js';
import { valuesOf } from '../../passes/walk.js';
import { isZero, type Site } from './arithmetic.js';
import { Code, VECTOR_BYTES } from './code.js';
import { ROWS, type StackFrame } from './stack-frame.js';
import type { Storage } from './storage.js';

/** Each takes a local for the whole of a sweep. Further ones are computed where they stand. */
const MAX_INVARIANTS = 2000;
/** Further constants and uniforms are loaded where they are used, which is no slower than a spilled register. */
const MAX_HOISTED = 200;
/** In place of a slot: the value is pinned in its local. */
const IN_LOCAL = -1;

/** Gives a test for the values that stay the same throughout a draw. */
export function findInvariants(code: StageCode): (value: Value) => boolean {
  const computed = new Set<Value>();
  const isInvariant = (value: Value): boolean =>
    value.args.length === 0 ? dependsOnlyOnOperands(value, code) : computed.has(value);
  for (const value of valuesOf(code.body)) {
    if (computed.size === MAX_INVARIANTS) break;
    if (value.args.length > 0 && dependsOnlyOnOperands(value, code) && value.args.every(isInvariant))
      computed.add(value);
  }
  return isInvariant;
}

/** The code that runs before a sweep over the batch. It computes each invariant when the sweep first asks for it. */
export class Prologue {
  readonly code = new Code();
  readonly #frame: StackFrame;
  readonly #storage: Storage;
  readonly #site: Site;
  readonly #pins: boolean;
  readonly #locals = new Map<Value, number>();
  /** The private memory that values have been stored to. */
  readonly #slots = new Map<Value, number>();
  /** What has been added to the two maps under the open guards, or undefined outside any. */
  #guarded: [Map<Value, number>, Value][] | undefined;

  /** A sweep that branches needs `pins`: see `StackFrame.pin`. */
  constructor(frame: StackFrame, storage: Storage, pins: boolean) {
    this.#frame = frame;
    this.#storage = storage;
    this.#pins = pins;
    const push = (value: Value) => this.#pushInPrologue(value);
    this.#site = { code: this.code, frame, copy: 0, push, isUniform: () => true };
  }

  /** Puts an invariant on the stack in the sweep. */
  push(sweep: Site, value: Value, inLoop: boolean): Code {
    const { code } = this;
    const frame = this.#frame;
    const staysInPlace = this.#locals.size >= MAX_HOISTED || (this.#guarded && !inLoop);
    if (value.args.length === 0 && !this.#slots.has(value) && (isZero(value) || staysInPlace)) {
      this.#storage.writeValue(sweep, value);
      return sweep.code;
    }
    const local = this.#compute(value);
    const needsPin = this.#pins && ((value.op !== 'uniform' && value.op !== 'blockWord') || value.type === 'bool');
    if (!this.#guarded && !needsPin) return sweep.code.get(local);

    // Under a guard the value stays in memory, as a local would cost a move even when the guard fails.
    if (!this.#slots.has(value)) {
      const slot = this.#guarded ? frame.allocate(VECTOR_BYTES) : IN_LOCAL;
      this.#record(this.#slots, value, slot);
      if (slot === IN_LOCAL) frame.pin(code, local);
      else code.get(ROWS).plus(slot).get(local).memory('store');
    }
    const slot = this.#slots.get(value) as number;
    return slot === IN_LOCAL ? sweep.code.get(local) : sweep.code.get(ROWS).plus(slot).memory('load');
  }

  /** Puts on the stack an i32 that is not zero if the invariant is true. */
  pushCondition(code: Code, condition: Value): Code {
    return code.get(this.#compute(condition)).extractLane(0);
  }

  /** Mirrors a branch on an invariant, so that what `write` asks for is computed only if the sweep will go that way. */
  guard(condition: Value, expected: boolean, write: () => void): void {
    const outer = this.#guarded;
    this.pushCondition(this.code, condition);
    if (!expected) this.code.scalar('eqz');
    const added: [Map<Value, number>, Value][] = [];
    this.#guarded = added;
    this.code.nest('if', write);
    for (const [map, value] of added) map.delete(value);
    this.#guarded = outer;
  }

  #record(map: Map<Value, number>, value: Value, place: number): void {
    map.set(value, place);
    this.#guarded?.push([map, value]);
  }

  #pushInPrologue(value: Value): Code {
    const local = this.#locals.get(value);
    if (local !== undefined) return this.code.get(local);
    this.#storage.writeValue(this.#site, value);
    return this.code;
  }

  /** Gives the local that holds it. */
  #compute(wanted: Value): number {
    if (!this.#locals.has(wanted)) {
      const missing = new Set([wanted]);
      for (const { args } of missing) {
        for (const arg of args) if (arg.args.length > 0 && !this.#locals.has(arg)) missing.add(arg);
      }
      for (const value of [...missing].sort((a, b) => a.id - b.id)) {
        this.#storage.writeValue(this.#site, value);
        // The sweep is being written too, and would overwrite a local that it has used before.
        const local = this.#frame.freshVector();
        this.code.set(local);
        this.#record(this.#locals, value, local);
      }
    }
    return this.#locals.get(wanted) as number;
  }
}
