// What a triangle's corner can look like: base materials, and the groups of the Materials and Properties Extension.

import type { Wrap } from '../../core/backend/index.js';
import { LimitError } from '../../core/errors.js';
import { srgbToLinear } from '../../core/srgb.js';
import { fitsFloat32 } from '../float32.js';
import { NONE } from '../mesh/polygons.js';
import type { ModelTexture, Vec2 } from '../model.js';
import { indexOf, numberOf, numbersOf, wordsOf, type XmlAttributes } from './xml.js';

/** Linear, with straight alpha. */
export type Rgba = readonly number[];

export type PartTexture = Omit<ModelTexture, 'image'> & { id: number; path: string };

/** A colour, or a point of a texture. It is mixed over the layers below it by its alpha, unless it multiplies them. */
export type PropertyLayer = { multiplies?: boolean } & (
  | { color: Rgba; name?: string; isMaterial?: boolean; texture?: undefined }
  | { texture: PartTexture; uv: Vec2 }
);

type Group =
  | { type: 'basematerials' | 'colorgroup'; colors: number[]; names: (string | undefined)[] }
  | { type: 'texture2dgroup'; texture: number; uvs: number[] }
  | { type: 'compositematerials'; base: number; indices: number[]; shares: number[][] }
  | { type: 'multiproperties'; groups: number[]; methods: string[]; indices: number[][] };

const WRAPS = new Map<string | undefined, Wrap>([
  ['mirror', 'mirror'],
  ['clamp', 'clamp'],
  ['none', 'clamp'],
]);
/** Each layer costs every corner that uses it. */
const MAX_LAYERS = 16;

export class Properties {
  readonly #groups = new Map<number, Group>();
  readonly #textures = new Map<number, PartTexture>();
  #group: Group | undefined;

  open(name: string, attributes: XmlAttributes, parent: string): void {
    const group = this.#group;
    if (parent === 'resources') this.#addResource(name, attributes);
    else if (parent !== group?.type) return;
    else if (group.type === 'texture2dgroup') group.uvs.push(numberOf(attributes, 'u'), 1 - numberOf(attributes, 'v'));
    else if (group.type === 'compositematerials') group.shares.push(numbersOf(attributes, 'values'));
    else if (group.type === 'multiproperties') group.indices.push(numbersOf(attributes, 'pindices'));
    else {
      group.colors.push(parseColor(attributes.displaycolor ?? attributes.color));
      if (name === 'base') group.names.push(attributes.name);
    }
  }

  #addResource(type: string, attributes: XmlAttributes): void {
    this.#group = newGroup(type, attributes);
    if (this.#group) this.#groups.set(indexOf(attributes, 'id'), this.#group);
    if (type !== 'texture2d') return;
    const { path = '', tilestyleu, tilestylev, filter } = attributes;
    const id = indexOf(attributes, 'id');
    const [wrapS, wrapT] = [tilestyleu, tilestylev].map((style) => WRAPS.get(style) ?? 'repeat');
    this.#textures.set(id, { id, path, wrapS, wrapT, magFilter: filter === 'nearest' ? filter : undefined });
  }

  /** The lowest first. Undefined if the part lacks any of them. */
  layers(id: number, index: number): PropertyLayer[] | undefined {
    const group = this.#groups.get(id);
    if (group?.type !== 'multiproperties') {
      const layer = this.#layer(id, index);
      return layer && [layer];
    }
    const indices = group.indices[index];
    if (!indices || group.groups.length === 0) return undefined;
    const layers = group.groups.map((each, at) => this.#layer(each, indices[at] ?? 0));
    if (!layers.every((layer) => layer !== undefined)) return undefined;
    return layers.map((layer, at) => ({ ...layer, multiplies: group.methods[at - 1] === 'multiply' }));
  }

  #layer(id: number, index: number): PropertyLayer | undefined {
    const group = this.#groups.get(id);
    if (!group || group.type === 'multiproperties') return undefined;
    if (group.type === 'compositematerials') return this.#mixture(group, group.shares[index]);
    if (group.type !== 'texture2dgroup') {
      const color = toRgba(group.colors[index]);
      return color && { color, name: group.names[index], isMaterial: group.type === 'basematerials' };
    }
    const texture = this.#textures.get(group.texture);
    const uv = [group.uvs[2 * index], group.uvs[2 * index + 1]] as const;
    return texture && uv.every(fitsFloat32) ? { texture, uv } : undefined;
  }

  /** Shares that are all zero count as equal. */
  #mixture({ base, indices }: { base: number; indices: number[] }, shares?: number[]): PropertyLayer | undefined {
    const materials = this.#groups.get(base);
    if (materials?.type !== 'basematerials' || !shares || indices.length === 0) return undefined;
    const weights = indices.map((_, at) => Math.max(0, shares[at] ?? 0));
    const total = weights.reduce((sum, weight) => sum + weight);
    const color = [0, 0, 0, 0];
    for (const [at, index] of indices.entries()) {
      const material = toRgba(materials.colors[index]);
      if (!material) return undefined;
      const share = total > 0 ? weights[at] / total : 1 / indices.length;
      for (let channel = 0; channel < 4; channel++) color[channel] += share * material[channel];
    }
    return { color: color.map(Math.fround), isMaterial: true };
  }
}

function newGroup(type: string, attributes: XmlAttributes): Group | undefined {
  const layersOf = (name: string) => {
    const values = numbersOf(attributes, name);
    if (values.length <= MAX_LAYERS) return values;
    throw new LimitError(`a property combines ${values.length} others; the limit is ${MAX_LAYERS}`);
  };
  if (type === 'basematerials' || type === 'colorgroup') return { type, colors: [], names: [] };
  if (type === 'texture2dgroup') return { type, texture: indexOf(attributes, 'texid', NONE), uvs: [] };
  if (type === 'compositematerials') {
    return { type, base: indexOf(attributes, 'matid', NONE), indices: layersOf('matindices'), shares: [] };
  }
  if (type !== 'multiproperties') return undefined;
  return { type, groups: layersOf('pids'), methods: wordsOf(attributes.blendmethods), indices: [] };
}

/** From #RRGGBB or #RRGGBBAA to 0xRRGGBBAA, or NONE. */
function parseColor(text = ''): number {
  const digits = /^#?([\da-f]{6}|[\da-f]{8})$/i.exec(text.trim())?.[1];
  return digits ? Number(`0x${digits.padEnd(8, 'f')}`) : NONE;
}

function toRgba(packed = NONE): Rgba | undefined {
  const channel = (shift: number) => ((packed >>> shift) & 255) / 255;
  return packed === NONE ? undefined : [...[24, 16, 8].map(channel).map(srgbToLinear), channel(0)];
}
