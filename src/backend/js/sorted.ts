// Sorted draws. In place of being blended, their fragments are kept until the group ends. Then each sample's are put in
// order and blended from far to near: an A-buffer (Carpenter, 1984).

import {
  type BlendState,
  DEPTH_ROUNDING,
  type DrawState,
  type Framebuffer,
  KEPT_LAYERS,
  MAX_LAYERS,
  MERGED_SHARE,
  type SortedGroup,
  type Surface,
} from '../../core/backend/index.js';
import { allocate } from '../../core/validate.js';
import type { ColorWriter } from './blend.js';
import { Attachment } from './image.js';
import type { Plane } from './interpolate.js';
import { saturate } from './numbers.js';
import type { Span } from './span.js';
import { SAMPLE_PATTERNS } from './triangle.js';
import { PIXEL } from './vertex-record.js';

/** A fragment at one sample. */
export interface Layer {
  /** Which of its row's samples. */
  sample: number;
  distance: number;
  /** An earlier layer that is within this distance lies in the same plane. */
  slack: number;
  /** The red, green, blue and alpha that it adds, and the share that it hides of what is behind it. */
  color: number[];
  opacity: number;
}

/** A factor of 0 gives 0, even for an infinite colour. */
const scaled = (value: number, factor: number): number => (factor === 0 ? 0 : value * factor);

/** Porter and Duff's operator. */
const over = ({ color, opacity }: Layer, behind: number[], ceiling = Infinity): number[] =>
  color.map((added, channel) => Math.min(added + scaled(behind[channel], 1 - opacity), ceiling));

/** The layers of one row of pixels, in the order of drawing. A frame has too many to keep them as objects. */
class Row {
  static readonly #FIELDS = 8;
  count = 0;
  #numbers = new Float32Array(64 * Row.#FIELDS);

  add({ sample, distance, slack, color, opacity }: Layer): void {
    const at = Row.#FIELDS * this.count++;
    if (at === this.#numbers.length) {
      const larger = allocate('the layers of sorted draws', Float32Array, 2 * at);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[at] = sample;
    this.#numbers[at + 1] = distance;
    this.#numbers[at + 2] = opacity;
    this.#numbers[at + 7] = slack;
    for (let channel = 0; channel < 4; channel++) this.#numbers[at + 3 + channel] = color[channel];
  }

  /** Empties the row, and gives the layers of each sample that has any, from far to near. */
  takeSorted(): Layer[][] {
    const numbers = this.#numbers;
    const bySample: Layer[][] = [];
    for (let at = 0; at < Row.#FIELDS * this.count; at += Row.#FIELDS) {
      const sample = numbers[at];
      const color = [numbers[at + 3], numbers[at + 4], numbers[at + 5], numbers[at + 6]];
      bySample[sample] ??= [];
      const isCoplanar = ({ distance }: Layer) => Math.abs(distance - numbers[at + 1]) <= numbers[at + 7];
      const distance = bySample[sample].findLast(isCoplanar)?.distance ?? numbers[at + 1];
      bySample[sample].push({ sample, distance, slack: 0, opacity: numbers[at + 2], color });
    }
    this.count = 0;
    // The sort is stable, so ties stay in the order of drawing.
    return bySample.filter(Boolean).map((layers) => layers.sort((a, b) => b.distance - a.distance));
  }
}

/** A group as a draw sees it. */
export interface LayerSink extends SortedGroup {
  add(y: number, layer: Layer): void;
}

export class JsGroup implements LayerSink {
  readonly #buffer: Attachment;
  readonly #mostInRow: number;
  readonly #rows = new Map<number, Row>();

  constructor({ colors, width, samples }: Framebuffer) {
    this.#buffer = new Attachment(colors[0] as Surface);
    this.#mostInRow = MAX_LAYERS * width * samples;
  }

  add(y: number, layer: Layer): void {
    const row = this.#rows.get(y) ?? new Row();
    if (row.count === 0) this.#rows.set(y, row);
    row.add(layer);
    if (row.count === this.#mostInRow) for (const kept of row.takeSorted().flatMap(thin)) row.add(kept);
  }

  finish(): void {
    const { level } = this.#buffer;
    const { data, one } = level;
    const ceiling = one > 1 ? 1 : Infinity;
    for (const [y, row] of this.#rows) {
      for (const layers of row.takeSorted()) {
        const at = this.#buffer.sampleAt(0, y) + layers[0].sample;
        let color = [0, 1, 2, 3].map((channel) => data[4 * at + channel] / one);
        for (const layer of layers) color = over(layer, color, ceiling);
        level.store(at, color, one);
      }
    }
    this.dispose();
  }

  dispose(): void {
    this.#rows.clear();
  }
}

/** Makes a sample's layers fewer, by the rule of core/backend/sorted.ts. */
function thin(layers: Layer[]): Layer[] {
  if (layers.length <= KEPT_LAYERS) return layers;
  // A layer's weight is how much it shows through those in front of it.
  const weights = layers.map(({ color }) => color.reduce((sum, value) => sum + Math.abs(value), 0));
  for (let n = layers.length - 1, visible = 1; n >= 0; visible *= 1 - layers[n--].opacity)
    weights[n] *= Math.abs(visible);
  const limit = MERGED_SHARE * weights.reduce((sum, weight) => sum + weight);

  const kept: Layer[] = [];
  let weight = 0;
  for (const [n, near] of layers.entries()) {
    const far = kept.at(-1);
    weight += weights[n];
    if (!far || weight > limit) {
      kept.push(near);
      weight = weights[n];
      continue;
    }
    const share = weights[n] / weight;
    far.distance = share < 1 ? far.distance + share * (near.distance - far.distance) : near.distance;
    far.color = over(near, far.color);
    far.opacity = near.opacity + far.opacity * (1 - near.opacity);
  }
  return kept;
}

/** Hands a draw's fragments to its group. */
export class LayerWriter implements ColorWriter {
  readonly packs = false;
  readonly #group: LayerSink;
  readonly #buffer: Attachment;
  readonly #blend: BlendState;
  readonly #plane: Plane | undefined;
  /** A greater depth is farther, unless the depth test prefers it. */
  readonly #away: number;

  /** Without a plane, the depths are those that the shader gives. */
  constructor({ group, blend, depthCompare }: DrawState, { colors }: Framebuffer, plane: Plane | undefined) {
    this.#group = group as LayerSink;
    this.#buffer = new Attachment(colors[0] as Surface);
    this.#blend = blend as BlendState;
    this.#plane = plane;
    this.#away = depthCompare.startsWith('greater') ? -1 : 1;
  }

  write({ y, start, end, masks, depths, colors, colorsPerPixel }: Span): void {
    const { samples, one } = this.#buffer.level;
    const { source, destination } = this.#blend.color;
    const pattern = SAMPLE_PATTERNS[samples];
    const slack = DEPTH_ROUNDING + (this.#plane ? Math.abs(this.#plane.perX) + Math.abs(this.#plane.perY) : 0);
    for (let x = start; x < end; x++) {
      if (masks[x] === 0) continue;
      const color = [0, 1, 2, 3].map((channel) => colors[x * colorsPerPixel + channel]);
      if (one > 1) for (let channel = 0; channel < 4; channel++) color[channel] = saturate(color[channel]);
      if (source === 'source-alpha')
        for (let channel = 0; channel < 3; channel++) color[channel] = scaled(color[channel], color[3]);
      const opacity = destination === 'one' ? 0 : color[3];
      for (let sample = 0; sample < samples; sample++) {
        if ((masks[x] & (1 << sample)) === 0) continue;
        const depth = this.#plane?.at(x * PIXEL + pattern.x[sample], y * PIXEL + pattern.y[sample]) ?? depths[x];
        this.#group.add(y, {
          sample: x * samples + sample,
          distance: this.#away * saturate(depth),
          slack,
          color,
          opacity,
        });
      }
    }
  }
}
