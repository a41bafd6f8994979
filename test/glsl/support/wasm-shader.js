// Runs an emitted module with no kernel: a plain memory, and stand-ins for the texture functions.

import * as abi from '../../../src/core/shader-abi.js';
import { emitWasm } from '../../../src/glsl/emit/wasm/index.js';
import { compileProgram } from '../../../src/glsl/index.js';

const TEXTURES = 1024;
const TEXTURE_BYTES = 64;
const BLOCKS = 2 ** 18 + 4096;
const BLOCK_BYTES = 4096;
const UNIFORMS = 4096;
const ROWS = 2 ** 19;
const ATTRIBUTES = ROWS + abi.ROW_COUNT * abi.ROW_BYTES;
const ROW_WORDS = abi.ROW_BYTES / 4;
const memory = new WebAssembly.Memory({ initial: 32, maximum: abi.MEMORY_MAX_PAGES, shared: true });
const floats = new Float32Array(memory.buffer);
const ints = new Int32Array(memory.buffer);

/** Made-up texture functions in which every operand shows, and which keep whole numbers whole. */
export const FAKE_TEXTURES = {
  textureLevel: (sampler, steps) => steps.reduce((sum, step, i) => sum + (i + 1) * step, sampler),
  sampleLevel: (sampler, [u, v, layer, reference, level]) => [u + sampler + 4 * reference, v + layer, level, u - v],
  sampleGradients: (sampler, operands) =>
    FAKE_TEXTURES.sampleLevel(sampler, [...operands.slice(0, 4), FAKE_TEXTURES.textureLevel(0, operands.slice(4))]),
  fetchTexel: (sampler, [x, y, layer, level]) => [x + sampler, y + layer, level, x - y],
};
const CHANNELS = { [abi.FORM_RGBA]: 4, [abi.FORM_RGB]: 3, [abi.FORM_RED]: 1 };
const INT_OPERANDS = { textureLevel: [], sampleLevel: [2], sampleGradients: [2], fetchTexel: [0, 1, 2, 3] };

const HEADER = '#version 300 es\nprecision highp float;\nprecision highp int;\n';

export function compilePair(vertex, fragment, options) {
  return compileProgram({ vertex: HEADER + vertex, fragment: HEADER + fragment }, options);
}

/** A fragment shader that writes `color`, with a vertex shader that only declares its inputs. */
export function compileFragment(declarations, main) {
  const outputs = declarations.match(/(flat |centroid )?\bin [^;]*;/g) ?? [];
  return compilePair(
    `${outputs.join(' ').replace(/\bin\b/g, 'out')} void main() { gl_Position = vec4(0); }`,
    `${declarations} out vec4 color; void main() { color = vec4(0); ${main} }`,
  );
}

export class WasmShader {
  /** `[function name, sampler, vector count]` for each texture call of the last run. */
  calls = [];

  constructor(program) {
    this.program = program;
    const env = { memory };
    for (const name in FAKE_TEXTURES) env[name] = (...args) => this.textureCall(name, args);
    this.exports = new WebAssembly.Instance(new WebAssembly.Module(emitWasm(program)), { env }).exports;
    // Whatever a shader does not write itself is rubbish.
    ints.fill(0x7f7f7f7f);
    const { uniformWords, samplers, blocks } = program.interface;
    ints.fill(0, UNIFORMS / 4, UNIFORMS / 4 + uniformWords);
    for (const sampler of samplers.keys()) {
      const address = TEXTURES + sampler * TEXTURE_BYTES;
      ints.set([8, 4, 1, 1, 0, 0, 0, 0], address / 4);
      ints[(address + abi.TEXTURE_CAN_PACK) / 4] = 0;
      ints[UNIFORMS / 4 + uniformWords + sampler] = address;
    }
    const firstBlock = UNIFORMS / 4 + uniformWords + samplers.length;
    this.blocks = blocks.map(({ byteLength }, block) => {
      ints[firstBlock + block] = BLOCKS + block * BLOCK_BYTES;
      return new Float32Array(memory.buffer, ints[firstBlock + block], byteLength / 4);
    });
    this.drawWords = floats.subarray(firstBlock + blocks.length).subarray(0, abi.DRAW_WORDS);
    this.drawWords.set([1, 0, 1]);
    this.uniformInts = ints.subarray(UNIFORMS / 4);
    this.uniformFloats = floats.subarray(UNIFORMS / 4);
  }

  /** The words that describe a sampler's texture. */
  texture(sampler) {
    return ints.subarray((TEXTURES + sampler * TEXTURE_BYTES) / 4);
  }

  floats(row) {
    return floats.subarray(ROWS / 4 + row * ROW_WORDS).subarray(0, ROW_WORDS);
  }

  ints(row) {
    return ints.subarray(ROWS / 4 + row * ROW_WORDS).subarray(0, ROW_WORDS);
  }

  /** The row of a varying component, such as `uv.x`. */
  rowOf(name) {
    return abi.ROW_VARYINGS + this.program.varyings.findIndex((component) => component?.name === name);
  }

  setAttribute(slot, values) {
    const address = ATTRIBUTES + slot * abi.ROW_BYTES;
    this.ints(abi.ROW_ATTRIBUTE_ADDRESSES)[slot] = address;
    (values instanceof Int32Array ? ints : floats).set(values, address / 4);
  }

  run(stage, vectors) {
    this.calls = [];
    return this.exports[stage](UNIFORMS, ROWS, vectors);
  }

  /** A copy of all the memory around the rows. */
  outside() {
    return Buffer.concat([Buffer.from(memory.buffer, 0, ROWS), Buffer.from(memory.buffer, ATTRIBUTES)]);
  }

  textureCall(name, [texture, ...addresses]) {
    const form = name.startsWith('sample') ? addresses.pop() : abi.FORM_RGBA;
    const [result, vectors] = addresses.splice(-2);
    const sampler = (texture - TEXTURES) / TEXTURE_BYTES;
    this.calls.push([name, sampler, vectors]);
    for (let lane = 0; lane < 4 * vectors; lane++) {
      const view = (operand) => (INT_OPERANDS[name].includes(operand) ? ints : floats);
      const operands = addresses.map((address, operand) => (address ? view(operand)[address / 4 + lane] : 0));
      if (name === 'sampleGradients' && !addresses[4]) {
        const at = (operand, other) => floats[addresses[operand] / 4 + other];
        for (const axis of [0, 1]) {
          operands[4 + axis] = Math.fround(at(axis, lane | 1) - at(axis, lane & ~1));
          operands[6 + axis] = Math.fround(at(axis, lane & ~2) - at(axis, lane | 2));
        }
      }
      for (const [channel, value] of [FAKE_TEXTURES[name](sampler, operands)].flat().entries()) {
        floats[result / 4 + channel * ROW_WORDS + lane] = channel < CHANNELS[form] ? value : NaN;
      }
    }
  }
}
