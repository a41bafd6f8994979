// Tells the kernel what a shader that is one lookup times a tint computes, so that it can shade sprites by itself.

import type { DrawCall } from '../../core/backend/index.js';
import type { TintedLookup as Lookup } from '../../core/program.js';
import type { Heap } from './heap.js';
import type { WasmView } from './images/index.js';
import { Draw, MapChoice, TintedLookup } from './layout.generated.js';

export function tintedLookupWords(lookup: Lookup | undefined): number {
  return lookup ? (TintedLookup.BYTES + lookup.choices.length * MapChoice.BYTES) / 4 : 0;
}

/** It comes after `writeShaderData`, and gives the next free word. */
export function writeTintedLookup(
  { ints, floats }: Heap,
  draw: number,
  first: number,
  call: DrawCall,
  { choices, selector, tints }: Lookup,
): number {
  const uniformsAt = ints[draw + Draw.uniforms] / 4;
  for (let channel = 0; channel < 4; channel++) {
    const { constant, uniforms, varying } = tints[channel];
    floats[first + TintedLookup.factors + channel] = constant;
    for (const word of uniforms) floats[first + TintedLookup.factors + channel] *= floats[uniformsAt + word];
    ints[first + TintedLookup.slots + channel] = varying;
  }
  ints[first + TintedLookup.selector] = selector;

  let at = first + TintedLookup.BYTES / 4;
  for (const { sampler, below } of choices) {
    const view = call.textures[sampler] as WasmView | undefined;
    floats[at + MapChoice.below] = below;
    ints[at + MapChoice.texture] = view?.suitsSprites ? view.address : 0;
    at += MapChoice.BYTES / 4;
  }
  ints[draw + Draw.tintedLookup] = 4 * first;
  return at;
}
