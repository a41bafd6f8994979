import { ROW_BYTES } from '../../../core/shader-abi.js';
import type { Statement, Value } from '../../ir/types.js';
import { isTextureCall } from '../../passes/walk.js';
import type { Site } from './arithmetic.js';
import { type Code, VECTOR_BYTES } from './code.js';
import type { ShaderFunction } from './function.js';
import type { Prologue } from './invariants.js';
import { Lifetimes } from './lifetimes.js';
import { ROWS } from './stack-frame.js';

/** Computes a sweep's values and keeps track of where each is: in locals, in a row, or in the prologue's care. */
export class Values {
  /** Where instructions for each copy are written. */
  readonly sites: Site[];
  /** How many of the shader's loops are open. */
  loops = 0;
  readonly #shader: ShaderFunction;
  readonly #code: Code;
  readonly #lifetimes: Lifetimes;
  /** A local for each copy. A texel has that for each channel, one channel after another. */
  readonly #locals = new Map<Value, number[]>();
  /** The values that have been loaded from rows in the open scopes. */
  readonly #loaded: Value[] = [];

  constructor(shader: ShaderFunction, statements: Statement[], code: Code, prologue: Prologue) {
    const { frame, divergence } = shader;
    this.#shader = shader;
    this.#code = code;
    this.#lifetimes = new Lifetimes(statements);
    this.sites = frame.copies.map((copy) => {
      const site: Site = {
        code,
        frame,
        copy,
        push: (value) =>
          shader.isInvariant(value)
            ? prologue.push(site, value, this.loops > 0)
            : code.get(this.#localsOf(value)[copy]),
        isUniform: (value) => divergence.isUniform(value),
      };
      return site;
    });
  }

  push(value: Value, copy: number): Code {
    return this.sites[copy].push(value);
  }

  /** Invariants and rows are left until they are used. */
  isDeferred(value: Value): boolean {
    return this.#shader.isInvariant(value) || this.#shader.rows.of(value) !== undefined;
  }

  compute(value: Value): void {
    const code = this.#code;
    const { frame, divergence, storage, variables } = this.#shader;
    if (isTextureCall(value)) {
      this.#locals.set(value, this.#call(value));
      return;
    }
    const locals = frame.vectors(divergence.isUniform(value));
    for (const copy of frame.distinct(locals)) {
      if (value.op === 'load') code.get(variables[value.immediate][copy]);
      else if (value.op !== 'channel') storage.writeValue(this.sites[copy], value);
      else code.get(this.#localsOf(value.args[0])[value.immediate * frame.copies.length + copy]);
      code.set(locals[copy]);
      if (value.op !== 'load' && this.#lifetimes.isOnlyForLoops(value)) frame.pin(code, locals[copy]);
    }
    this.#locals.set(value, locals);
  }

  /** Frees the locals of the values that it was the last to use. */
  finish(statement: Statement): void {
    for (const value of this.#lifetimes.endingAt.get(statement) ?? []) this.#forget(value);
  }

  /** What `write` loads may not have been loaded when the code after it runs. */
  scoped(write: () => void): void {
    const start = this.#loaded.length;
    write();
    for (const value of this.#loaded.splice(start)) this.#forget(value);
  }

  #forget(value: Value): void {
    this.#shader.frame.release(this.#locals.get(value) ?? []);
    this.#locals.delete(value);
  }

  #localsOf(value: Value): number[] {
    let locals = this.#locals.get(value);
    if (!locals) {
      const { frame, divergence, rows } = this.#shader;
      const row = rows.of(value);
      if (!row) throw new Error(`value ${value.id} (${value.op}) is used outside its scope`);
      locals = frame.vectors(divergence.isUniform(value));
      for (const copy of frame.distinct(locals)) frame.loadRow(this.#code, row, copy).set(locals[copy]);
      this.#locals.set(value, locals);
      this.#loaded.push(value);
    }
    return locals;
  }

  #call(value: Value): number[] {
    const code = this.#code;
    const { frame, textures } = this.#shader;
    const offset = textures.writeImmediate(code, value, (operand, copy) => this.push(operand, copy));
    const read = this.#lifetimes.channels.get(value);
    return (value.type === 'texel' ? [0, 1, 2, 3] : [0]).flatMap((channel) => {
      const locals = frame.vectors();
      for (const copy of read && !read.has(channel) ? [] : frame.copies) {
        code.get(ROWS).plus(offset + channel * ROW_BYTES + copy * VECTOR_BYTES);
        code.memory('load').set(locals[copy]);
      }
      return locals;
    });
  }
}
