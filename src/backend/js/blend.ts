// What a fragment's colour does to the picture: OpenGL ES 3.0, section 4.1.7.

import type { BlendEquation, BlendFactor, BlendState, DrawState, Framebuffer } from '../../core/backend/index.js';
import { ByteWriter } from './blend-bytes.js';
import { Attachment } from './image.js';
import { saturate } from './numbers.js';
import type { JsProgram } from './program.js';
import type { Span } from './span.js';

/** Writes one of the shader's outputs to the samples that are left in a span's masks. */
export interface ColorWriter {
  /** Whether it reads the span's `packedColors` in place of its `colors`. */
  readonly packs: boolean;
  write(span: Span): void;
}

/** One for each colour that the shader gives, the framebuffer has and the masks let be written. */
export function colorWriters(
  { blend, colorMasks, alphaToCoverage }: DrawState,
  { outputs }: JsProgram,
  { colors }: Framebuffer,
): ColorWriter[] {
  const writers: ColorWriter[] = [];
  for (let location = 0; location < outputs.length; location++) {
    const surface = colors[location];
    if (!surface || !outputs[location]) continue;
    const buffer = new Attachment(surface);
    const mask = (colorMasks >> (4 * location)) & buffer.level.channelMask;
    if (mask === 0) continue;
    const packs = outputs.length === 1 && !alphaToCoverage && ByteWriter.suits(buffer, blend);
    writers.push(packs ? new ByteWriter(buffer, mask, blend) : new Blender(buffer, location, mask, blend));
  }
  return writers;
}

const ALPHA = 3;

type Factor = (channel: number, source: Float64Array, destination: Float64Array, constant: readonly number[]) => number;

const FACTORS: Record<BlendFactor, Factor> = {
  zero: () => 0,
  one: () => 1,
  'source-color': (channel, source) => source[channel],
  'one-minus-source-color': (channel, source) => 1 - source[channel],
  'source-alpha': (_, source) => source[ALPHA],
  'one-minus-source-alpha': (_, source) => 1 - source[ALPHA],
  'destination-color': (channel, _, destination) => destination[channel],
  'one-minus-destination-color': (channel, _, destination) => 1 - destination[channel],
  'destination-alpha': (_, __, destination) => destination[ALPHA],
  'one-minus-destination-alpha': (_, __, destination) => 1 - destination[ALPHA],
  'constant-color': (channel, _, __, constant) => constant[channel],
  'one-minus-constant-color': (channel, _, __, constant) => 1 - constant[channel],
  'constant-alpha': (_, __, ___, constant) => constant[ALPHA],
  'one-minus-constant-alpha': (_, __, ___, constant) => 1 - constant[ALPHA],
  'source-alpha-saturate': (channel, source, destination) =>
    channel === ALPHA ? 1 : Math.min(source[ALPHA], 1 - destination[ALPHA]),
};

type Equation = (source: number, sourceFactor: number, destination: number, destinationFactor: number) => number;

const EQUATIONS: Record<BlendEquation, Equation> = {
  add: (s, sFactor, d, dFactor) => s * sFactor + d * dFactor,
  subtract: (s, sFactor, d, dFactor) => s * sFactor - d * dFactor,
  'reverse-subtract': (s, sFactor, d, dFactor) => d * dFactor - s * sFactor,
  min: (s, _, d) => Math.min(s, d),
  max: (s, _, d) => Math.max(s, d),
};

const source = new Float64Array(4);
const destination = new Float64Array(4);
const result = new Float64Array(4);

/** Any blend, into any format. */
class Blender implements ColorWriter {
  readonly packs = false;
  readonly #buffer: Attachment;
  readonly #location: number;
  readonly #mask: number;
  readonly #constant: readonly number[] = [];
  /** By channel; undefined if the colour is not blended. */
  readonly #functions: { equation: Equation; ofSource: Factor; ofDestination: Factor }[] | undefined;

  constructor(buffer: Attachment, location: number, mask: number, blend: BlendState | undefined) {
    this.#buffer = buffer;
    this.#location = location;
    this.#mask = mask;
    if (!blend || buffer.level.format.layout === 'word4') return;
    this.#constant = buffer.level.one > 1 ? blend.constant.map(saturate) : blend.constant;
    this.#functions = [blend.color, blend.color, blend.color, blend.alpha].map((names) => ({
      equation: EQUATIONS[names.equation],
      ofSource: FACTORS[names.source],
      ofDestination: FACTORS[names.destination],
    }));
  }

  write({ y, start, end, masks, colors, colorsPerPixel }: Span): void {
    const { level } = this.#buffer;
    const { samples, one } = level;
    for (let x = start, first = this.#buffer.sampleAt(start, y); x < end; x++, first += samples) {
      if (masks[x] === 0) continue;
      for (let channel = 0; channel < 4; channel++) {
        const value = colors[x * colorsPerPixel + 4 * this.#location + channel];
        source[channel] = one > 1 ? saturate(value) : value;
      }
      for (let sample = 0; sample < samples; sample++)
        if (masks[x] & (1 << sample)) level.store(first + sample, this.#blendWith(first + sample), one, this.#mask);
    }
  }

  #blendWith(sample: number): Float64Array {
    if (!this.#functions) return source;
    const { data, one } = this.#buffer.level;
    for (let channel = 0; channel < 4; channel++) destination[channel] = data[4 * sample + channel] / one;
    for (let channel = 0; channel < 4; channel++) {
      const { equation, ofSource, ofDestination } = this.#functions[channel];
      result[channel] = equation(
        source[channel],
        ofSource(channel, source, destination, this.#constant),
        destination[channel],
        ofDestination(channel, source, destination, this.#constant),
      );
    }
    return result;
  }
}
