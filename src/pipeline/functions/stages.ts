// Calls a user's functions from the back end. Every call gets new objects, so that what was logged stays as it was.

import { ArgumentError } from '../../core/errors.js';
import {
  type FragmentIo,
  type ShaderEnvironment,
  type StageMaker,
  VERTEX_OUTPUT,
  type VertexIo,
  WEIGHTS,
} from '../../core/js-shader.js';
import type { ProgramInterface, Shape } from '../../core/program.js';
import { checkObject, checkOptions, invalid, isList, show } from '../../core/validate.js';
import { type SlopesOf, wrapSampler } from './samplers.js';
import type { FragmentInputs, FragmentResult, ShaderFunctions, VertexInputs } from './types.js';

export interface Varying {
  name: string;
  type: string;
  rows: number;
  /** Its first slot. */
  start: number;
}

const VERTEX_RESULTS = new Set(['position', 'pointSize', 'varyings']);
const FRAGMENT_RESULTS = new Set(['color', 'depth']);

export function vertexStage(
  shader: ShaderFunctions['vertex'],
  layout: ProgramInterface,
  varyings: Varying[],
): StageMaker<VertexIo> {
  return (environment, io) => {
    const readAttribute = wordReader(io.attributes);
    const outputs = new Float32Array(io.outputs.buffer);
    let uniforms: VertexInputs['uniforms'];
    return {
      prepare() {
        uniforms = readUniforms(layout, environment, () => undefined);
      },
      run() {
        const attributes = byName(layout.attributes, (attribute) => readAttribute(attribute, attribute.firstSlot));
        const result = shader({
          attributes,
          uniforms,
          vertexId: io.vertexId,
          instanceId: io.instanceId,
        } as VertexInputs);
        if (isList(result) || !result) throw invalid("the vertex function's result", '{ position, varyings }', result);
        checkOptions("the vertex function's result", result, VERTEX_RESULTS);
        const { position, pointSize = 1, varyings: given = {} } = result;
        store("the vertex function's position", position, 4, outputs, VERTEX_OUTPUT.position);
        store("the vertex function's pointSize", pointSize, 1, outputs, VERTEX_OUTPUT.pointSize);
        checkObject("the vertex function's varyings", given);
        for (const { name, rows, start } of varyings) {
          store(`the vertex function's varying "${name}"`, given[name], rows, outputs, VERTEX_OUTPUT.varying + start);
        }
        const stray = Object.keys(given).find((name) => !varyings.some((varying) => varying.name === name));
        if (stray)
          throw new ArgumentError(`the vertex function returned ${show(stray)}, which "varyings" does not declare`);
      },
    };
  };
}

export function fragmentStage(
  shader: ShaderFunctions['fragment'],
  layout: ProgramInterface,
  varyings: Varying[],
): StageMaker<FragmentIo> {
  const { flatStart, pointCoord } = layout.varyings;
  return (environment, io) => {
    const { triangle, weights } = io;
    const flats = new Float32Array(triangle.flats.buffer);
    const change = (slot: number, pair: number): number =>
      slot >= flatStart
        ? 0
        : weights[pair] * triangle.varyings[3 * slot + 1] + weights[pair + 1] * triangle.varyings[3 * slot + 2];
    const valueAt = (slot: number): number =>
      slot >= flatStart ? flats[slot] : triangle.varyings[3 * slot] + change(slot, WEIGHTS.centre);
    const gather = (read: (slot: number) => number) =>
      byName(varyings, ({ start, rows }) => collect(start, rows, read));

    let uniforms: FragmentInputs['uniforms'];
    let inputs: FragmentInputs;
    const slopesOf: SlopesOf = (point) => {
      const varying = varyings.find(({ name }) => inputs.varyings[name] === point);
      return varying && ([inputs.dFdx[varying.name], inputs.dFdy[varying.name]] as (readonly number[])[]);
    };
    return {
      prepare() {
        uniforms = readUniforms(layout, environment, slopesOf);
      },
      run() {
        inputs = {
          varyings: gather(valueAt),
          dFdx: gather((slot) => change(slot, WEIGHTS.rightwards)),
          dFdy: gather((slot) => change(slot, WEIGHTS.upwards)),
          uniforms,
          fragCoord: [io.fragCoord[0], io.fragCoord[1], io.fragCoord[2], io.fragCoord[3]],
          frontFacing: triangle.frontFacing,
          pointCoord: [valueAt(pointCoord), valueAt(pointCoord + 1)],
        } as FragmentInputs;
        if (io.trace) {
          for (const [site, { start, rows }] of varyings.entries()) {
            for (let row = 0; row < rows; row++) io.trace(site, valueAt(start + row));
          }
        }
        takeFragment(shader(inputs), io, layout.features.writesDepth);
      },
    };
  };
}

function takeFragment(result: FragmentResult, io: FragmentIo, writesDepth: boolean): void {
  io.discarded = result === 'discard';
  io.depth = io.fragCoord[2];
  if (result === 'discard') return;
  if (isList(result)) {
    store("the fragment function's colour", result, 4, io.colors, 0);
    return;
  }
  if (result?.color === undefined) {
    throw invalid("the fragment function's result", '[r, g, b, a], { color, depth } or "discard"', result);
  }
  checkOptions("the fragment function's result", result, FRAGMENT_RESULTS);
  store("the fragment function's colour", result.color, 4, io.colors, 0);
  if (result.depth === undefined) return;
  if (!writesDepth) throw new ArgumentError('the fragment function returned a depth, so it needs writesDepth: true');
  if (typeof result.depth !== 'number') throw invalid("the fragment function's depth", 'a number', result.depth);
  io.depth = result.depth;
}

/** Checks and copies a number, or a list of `size` numbers. */
function store(what: string, value: unknown, size: number, words: Float32Array | Float64Array, start: number): void {
  const numbers = size === 1 ? [value] : isList(value) && value.length === size ? Array.from(value) : [undefined];
  if (!numbers.every((number) => typeof number === 'number')) {
    throw invalid(what, size === 1 ? 'a number' : `${size} numbers`, value);
  }
  words.set(numbers, start);
}

function readUniforms(
  layout: ProgramInterface,
  { uniforms, samplers }: ShaderEnvironment,
  slopesOf: SlopesOf,
): VertexInputs['uniforms'] {
  const read = wordReader(uniforms);
  return Object.freeze({
    ...byName(layout.uniforms, (uniform) => Object.freeze(read(uniform, uniform.firstWord))),
    ...byName(layout.samplers, (info, index) => wrapSampler(info, samplers[index], slopesOf)),
  }) as VertexInputs['uniforms'];
}

function wordReader(ints: Int32Array): (shape: Shape, start: number) => unknown {
  const floats = new Float32Array(ints.buffer);
  return ({ base, columns, rows }, start) => {
    if (base === 'float') return collect(start, columns * rows, (word) => floats[word]);
    return base === 'bool' ? ints[start] !== 0 : base === 'uint' ? ints[start] >>> 0 : ints[start];
  };
}

/** A number, or an array if there are several. */
function collect(start: number, size: number, read: (index: number) => number): number | number[] {
  if (size === 1) return read(start);
  const numbers = [];
  for (let i = 0; i < size; i++) numbers.push(read(start + i));
  return numbers;
}

function byName<Item extends { name: string }>(items: Item[], read: (item: Item, index: number) => unknown) {
  const values: Record<string, unknown> = {};
  for (let index = 0; index < items.length; index++) values[items[index].name] = read(items[index], index);
  return values;
}
