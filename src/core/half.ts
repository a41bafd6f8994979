// Floats with five bits of exponent: 16-bit halves, and the unsigned 11- and 10-bit ones of packed colours.

const BIAS = 15;
const SPECIAL = 31;

/** The value of a float's bits, without a sign. */
export function fromSmallFloat(bits: number, mantissaBits: number): number {
  const exponent = bits >> mantissaBits;
  const fraction = (bits & ((1 << mantissaBits) - 1)) / (1 << mantissaBits);
  if (exponent === SPECIAL) return fraction ? NaN : Infinity;
  return exponent ? (1 + fraction) * 2 ** (exponent - BIAS) : fraction * 2 ** (1 - BIAS);
}

export function fromHalf(bits: number): number {
  const size = fromSmallFloat(bits & 0x7fff, 10);
  return bits & 0x8000 ? -size : size;
}

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** The bits of the half that is nearest to a 32-bit float, with ties going to the even one. */
export function toHalf(value: number): number {
  float[0] = value;
  const sign = (floatBits[0] >>> 16) & 0x8000;
  const size = floatBits[0] & 0x7fffffff;
  if (size > 0x7f800000) return 0x7e00;
  if (size < 0x38800000) {
    // Below 2⁻¹⁴ the steps are 2⁻²⁴, which is also the step of floats from 0.5 up.
    float[0] = Math.abs(float[0]) + 0.5;
    return sign | (floatBits[0] - 0x3f000000);
  }
  const rounded = (size - 0x38000000 + 0xfff + ((size >> 13) & 1)) >> 13;
  return sign | Math.min(rounded, 0x7c00);
}

let halfValues: Float32Array | undefined;

/** The value of every half, by its bits. */
export function halfTable(): Float32Array {
  halfValues ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits));
  return halfValues;
}

export function roundToHalf(value: number): number {
  return halfTable()[toHalf(value)];
}
