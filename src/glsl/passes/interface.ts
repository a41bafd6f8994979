// What the optimised stages still read and write, for the pipeline and the back ends.

import type { AttributeInfo, BlockInfo, ProgramFeatures, SamplerInfo, UniformInfo } from '../../core/program.js';
import { BLOCK_WORDS, type Op, type OutputName, type StageCode, type Value } from '../ir/types.js';
import { valuesBeyondLevels } from './derivatives.js';
import { isGradient } from './varyings.js';
import { contains, isDerivative, readsSampler, valuesOf } from './walk.js';

/** Keeps the attributes that are read, and changes the values in place to use their new slots. */
export function packAttributes(all: AttributeInfo[], values: Value[]) {
  const reads = values.filter(({ op }) => op === 'attribute');
  const readSlots = new Set(reads.map(({ immediate }) => immediate));
  const attributes: AttributeInfo[] = [];
  const oldSlots: number[] = [];
  for (const attribute of all) {
    const slots = Array.from({ length: attribute.columns * attribute.rows }, (_, i) => attribute.firstSlot + i);
    if (!slots.some((slot) => readSlots.has(slot))) continue;
    attributes.push({ ...attribute, firstSlot: oldSlots.length });
    oldSlots.push(...slots);
  }
  for (const read of reads) read.immediate = oldSlots.indexOf(read.immediate);
  return { attributes, attributeSlots: oldSlots.length };
}

/** In place, as the reflection refers to the same objects. */
export function markUsedUniforms(uniforms: UniformInfo[], values: Value[]): void {
  const wordsOf = (wanted: Op) => new Set(values.filter(({ op }) => op === wanted).map(({ immediate }) => immediate));
  const reaches = (words: Set<number>, { firstWord, elements, columns, rows }: UniformInfo): boolean => {
    for (let i = 0; i < elements * columns * rows; i++) if (words.has(firstWord + i)) return true;
    return false;
  };
  // A computed index into an array of structs reaches the same member of every element.
  const member = ({ name }: UniformInfo): string => name.replace(/\[\d+\]/g, '');
  const indexedWords = wordsOf('uniformAt');
  const indexed = new Set(uniforms.filter((uniform) => reaches(indexedWords, uniform)).map(member));
  const words = wordsOf('uniform');
  for (const uniform of uniforms) uniform.used = reaches(words, uniform) || indexed.has(member(uniform));
}

export function markUsedSamplers(samplers: SamplerInfo[], values: Value[]): void {
  for (const sampler of samplers) sampler.used = false;
  for (const value of values) {
    if (readsSampler(value)) samplers[value.immediate].used = true;
  }
}

export function markUsedBlocks(blocks: BlockInfo[], values: Value[]): void {
  for (const { op, immediate } of values) {
    if (op === 'blockWord' || op === 'blockWordAt') blocks[Math.floor(immediate / BLOCK_WORDS)].used = true;
  }
}

export function featuresOf(vertex: StageCode, fragment: StageCode): ProgramFeatures {
  const values = [...valuesOf(vertex.body), ...valuesOf(fragment.body)];
  const reads = (wanted: Op) => values.some(({ op }) => op === wanted);
  const writes = ({ body }: StageCode, name: OutputName) =>
    body.some((statement) => statement.kind === 'output' && statement.name === name);
  const fragCoords = values.filter(({ op }) => op === 'fragCoord');
  return {
    readsVertexId: reads('vertexId'),
    readsInstanceId: reads('instanceId'),
    writesPointSize: writes(vertex, 'pointSize'),
    loops: [vertex, fragment].some(({ body }) => contains(body, ({ kind }) => kind === 'loop')),
    readsFragCoordXy: fragCoords.some(({ immediate }) => immediate < 2),
    readsFragCoordZw: fragCoords.some(({ immediate }) => immediate >= 2),
    readsFrontFacing: reads('frontFacing'),
    writesDepth: writes(fragment, 'depth'),
    discards: contains(fragment.body, ({ kind }) => kind === 'discard'),
    needsQuads: values.some(isDerivative),
    gradientsOnlyPickLevels: ![...valuesBeyondLevels(fragment)].some(isGradient),
  };
}
