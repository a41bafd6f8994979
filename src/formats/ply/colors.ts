import { srgbToLinear } from '../../core/srgb.js';
import { whiteOfFloats } from '../mesh/color-range.js';
import type { Column, Table } from './table.js';

const LINEAR_BYTES = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
/** A Gaussian splat holds its colour as the weight of the constant spherical harmonic, about mid grey. */
const CONSTANT_HARMONIC = 0.5 / Math.sqrt(Math.PI);
/** An opacity of a tenth, as the logit that the file holds. */
const FAINT_SPLAT = Math.log(1 / 9);

/** Linear RGBA for each row, or empty. */
export function readColors(table: Table): Float32Array {
  const { count, red, green, blue, alpha } = table.packed && !table.red ? unpack(table, table.packed) : table;
  if (!red || !green || !blue) return new Float32Array(0);
  const colors = new Float32Array(4 * count).fill(1);
  const isSplat = red.name === 'f_dc_0';
  const white = whiteOf([red, green, blue]);
  for (const [channel, { values, type }] of [red, green, blue].entries()) {
    for (let row = 0; row < count; row++) {
      const value = type === 'int8' ? values[row] & 255 : values[row];
      if (isSplat) colors[4 * row + channel] = srgbToLinear(clamp(0.5 + CONSTANT_HARMONIC * value));
      else if (white === 255 && value === (value & 255)) colors[4 * row + channel] = LINEAR_BYTES[value];
      else colors[4 * row + channel] = srgbToLinear(clamp(value / white));
    }
  }
  // Programs that do not use alpha leave it at 0 or 1, even beside others' 255. Only a value in between shows intent.
  const opaque = alpha ? whiteOf([alpha]) : 1;
  if (alpha?.values.some((value) => value > 0 && value !== 1 && value < opaque)) {
    for (let row = 0; row < count; row++) colors[4 * row + 3] = clamp(alpha.values[row] / opaque);
  }
  return colors;
}

/** PCL and ROS keep a colour in one property, as 0xAARRGGBB. */
function unpack(table: Table, packed: Column): Table {
  const [blue, green, red, alpha] = [0, 8, 16, 24].map(
    (shift): Column => ({ ...packed, type: 'uint8', values: packed.values.map((bits) => (bits >> shift) & 255) }),
  );
  return { ...table, red, green, blue, alpha: packed.name === 'rgba' ? alpha : table.alpha };
}

/** Gives NaN for x to the splats that are all but invisible, which as solid points would hide the others. */
export function hideFaintSplats({ red, opacity }: Table, positions: Float64Array): void {
  if (red?.name !== 'f_dc_0' || !opacity?.values.some((value) => value >= FAINT_SPLAT)) return;
  for (const [row, value] of opacity.values.entries()) if (value < FAINT_SPLAT) positions[3 * row] = Number.NaN;
}

/** The type does not settle the range: floats may run to 255, and 16-bit integers may stop there. */
function whiteOf(columns: Column[]): number {
  const channels = columns.map(({ values }) => values);
  if (columns[0].type.startsWith('float')) return whiteOfFloats(channels);
  const isWide = !columns[0].type.endsWith('8') && channels.some((values) => values.some((value) => value >= 256));
  return isWide ? 65535 : 255;
}

/** To 0..1. What is not a number becomes 1. */
function clamp(value: number): number {
  return value < 1 ? Math.max(value, 0) : 1;
}

export function isOneColor(colors: Float32Array): boolean {
  return colors.every((value, i) => value === colors[i % 4]);
}
