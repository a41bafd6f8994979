import { expect, test } from 'vitest';
import { ROW_FRAG_DEPTH, ROW_KEPT, ROW_VARYINGS } from '../../src/core/shader-abi.js';
import { optimiseProgram } from '../../src/glsl/passes/index.js';
import { interpret } from './support/interpret.js';
import { randomIr } from './support/random-ir.js';
import { FAKE_TEXTURES, WasmShader } from './support/wasm-shader.js';

const SEEDS = Number(process.env.RASTRA_SEEDS ?? 400);

function runOne(code, uniforms, varying) {
  const outputs = interpret(code, ({ op, immediate }, operands) => {
    if (op === 'varying') return varying(immediate);
    if (op.startsWith('uniform')) return uniforms[immediate + (operands[0] ?? 0)];
    return FAKE_TEXTURES[op](immediate, operands);
  });
  return outputs?.depth0 ?? 'discarded';
}

test('random programs mean the same after the passes, and as WebAssembly', () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const lowered = randomIr(seed);
    const program = optimiseProgram(lowered);
    const shader = new WasmShader(program);
    const oldSlots = program.varyings.map((component) => lowered.varyings.indexOf(component));

    for (const vectors of [1, 4, 5]) {
      const uniforms = [0, 1, 2, 3].map((word) => ((seed * 7 + vectors * 3) >> word) % 7);
      const lanes = [...Array(4 * vectors).keys()];
      // The lanes of the first vector agree, so that whole branches are skipped too.
      const input = (lane, slot) =>
        ((Math.imul(Math.max(lane, 3) + seed, 0x9e3779b1 + slot * 0x1234567) >> 20) % 50) | 0;
      const expected = lanes.map((lane) => runOne(lowered.fragment, uniforms, (slot) => input(lane, slot)));
      const optimised = lanes.map((lane) => runOne(program.fragment, uniforms, (slot) => input(lane, oldSlots[slot])));
      expect(optimised, `passes, seed ${seed}`).toEqual(expected);

      shader.uniformInts.set(uniforms);
      for (const [slot, old] of oldSlots.entries())
        shader.ints(ROW_VARYINGS + slot).set(lanes.map((lane) => input(lane, old)));
      expect(shader.run('fragment', vectors), `budget, seed ${seed}`).toBe(0);
      const isKept = (lane) => !program.interface.features.discards || shader.ints(ROW_KEPT)[lane] === -1;
      const emitted = lanes.map((lane) => (isKept(lane) ? shader.floats(ROW_FRAG_DEPTH)[lane] : 'discarded'));
      expect(emitted, `emitter, seed ${seed}`).toEqual(expected);
    }
  }
});
