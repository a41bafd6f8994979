// Works out how the kernel is to carry out a blend.

import type { BlendFactor, BlendFunction, BlendState } from '../../core/backend/index.js';
import { Blend, Blender, Factor } from './layout.generated.js';

export const BLENDER_WORDS = (Blender.BYTES + 2 * Factor.BYTES) / 4;
const NO_BYTE = 255;

const nameOf = ({ equation, source, destination }: BlendFunction) => `${equation} ${source} ${destination}`;
const OVER = 'add one one-minus-source-alpha';
const SUM = 'add one one';
/** By their function for colour. */
const USUAL_BLENDS: Record<string, { alpha: string; blend: number } | undefined> = {
  'add source-alpha one-minus-source-alpha': { alpha: OVER, blend: Blend.Alpha },
  [OVER]: { alpha: OVER, blend: Blend.Premultiplied },
  'add source-alpha one': { alpha: SUM, blend: Blend.Additive },
  [SUM]: { alpha: SUM, blend: Blend.Sum },
};

export class Blending {
  /** For packed colours: a formula, and the channels to use it on. A blend that keeps alpha may be usual for the others. */
  readonly blend: number;
  readonly channels: number;
  /** Whether colours can be blended as bytes. */
  readonly packs: boolean;
  readonly #state: BlendState;
  /** For floats, and for bytes. */
  readonly #blenders: Int32Array[] = [];

  static readonly #known = new WeakMap<BlendState, Blending>();

  static of(state: BlendState): Blending {
    let blending = Blending.#known.get(state);
    if (!blending) {
      blending = new Blending(state);
      Blending.#known.set(state, blending);
    }
    return blending;
  }

  private constructor(state: BlendState) {
    const { color, alpha } = state;
    this.#state = state;
    const keepsAlpha = nameOf(alpha) === 'add zero one';
    const usual = USUAL_BLENDS[nameOf(color)];
    this.blend = usual && (keepsAlpha || nameOf(alpha) === usual.alpha) ? usual.blend : Blend.General;
    if ([color, alpha].every((part) => nameOf(part) === 'add one zero')) this.blend = Blend.None;
    this.channels = keepsAlpha ? 7 : 15;
    this.packs = color.equation === alpha.equation && !/^m|saturate/.test(nameOf(color));
  }

  /** The words of a Blender and its Factors. */
  blender(forBytes: boolean): Int32Array {
    this.#blenders[Number(forBytes)] ??= createBlender(this.#state, forBytes);
    return this.#blenders[Number(forBytes)];
  }
}

function createBlender({ color, alpha, constant }: BlendState, forBytes: boolean): Int32Array {
  const words = new Int32Array(BLENDER_WORDS);
  const bytes = new Uint8Array(words.buffer);
  const constants = forBytes
    ? Uint8ClampedArray.from(constant, (value) => 255 * value)
    : new Uint8Array(Float32Array.from(constant).buffer);
  const one = forBytes ? Uint8Array.of(255) : new Uint8Array(Float32Array.of(1).buffer);
  const channelBytes = one.length;

  // A vector holds four colours of a byte a channel, or one of four bytes a channel.
  for (let byte = 0; byte < 16; byte++) {
    const channel = Math.floor(byte / channelBytes) % 4;
    const { equation, source, destination } = channel < 3 ? color : alpha;
    const flag = (field: number, isSet: boolean) => bytes.fill(isSet ? 255 : 0, 4 * field + byte, 4 * field + byte + 1);
    flag(Blender.subtractsSource, equation === 'reverse-subtract');
    flag(Blender.subtractsDestination, equation === 'subtract');
    flag(Blender.takesMin, equation === 'min');
    flag(Blender.takesMax, equation === 'max');

    for (const [index, name] of [source, destination].entries()) {
      const at = (Blender.BYTES + index * Factor.BYTES) / 4;
      const factor: BlendFactor = name === 'source-alpha-saturate' && channel === 3 ? 'one' : name;
      const plain = factor.replace('one-minus-', '');
      const picked = plain.endsWith('alpha') ? byte + (3 - channel) * channelBytes : byte;
      const isConstant = plain.startsWith('constant');
      bytes[4 * (at + Factor.fromSource) + byte] = /^source-\w+$/.test(plain) ? picked : NO_BYTE;
      bytes[4 * (at + Factor.fromDestination) + byte] = plain.startsWith('destination') ? picked : NO_BYTE;
      bytes[4 * (at + Factor.constant) + byte] = isConstant
        ? constants[picked % constants.length]
        : plain === 'one'
          ? one[byte % channelBytes]
          : 0;
      flag(at + Factor.saturates, factor === 'source-alpha-saturate');
      flag(at + Factor.inverts, plain !== factor);
    }
  }
  return words;
}
