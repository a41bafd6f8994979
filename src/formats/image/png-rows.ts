// From a row of a PNG, inflated, to RGBA.

const [NONE, SUB, UP, AVERAGE, PAETH] = [0, 1, 2, 3, 4];

/** Undoes the filter that the row's first byte names. A byte's left neighbour lies `step` bytes before it. */
export function unfilter(row: Uint8Array, above: Uint8Array, step: number): void {
  const filter = row[0];
  if (filter === NONE) return;
  if (filter > PAETH) throw new Error(`its data is damaged: a row has filter ${filter}`);
  const undo = filter === SUB ? undoSub : filter === UP ? undoUp : filter === AVERAGE ? undoAverage : undoPaeth;
  // One channel at a time, so that the left neighbours stay in registers.
  for (let first = 1; first <= step; first++) undo(row, above, first, step);
}

function undoSub(row: Uint8Array, _above: Uint8Array, first: number, step: number): void {
  for (let i = first, left = 0; i < row.length; i += step) row[i] = left = (row[i] + left) & 255;
}

function undoUp(row: Uint8Array, above: Uint8Array, first: number, step: number): void {
  for (let i = first; i < row.length; i += step) row[i] += above[i];
}

function undoAverage(row: Uint8Array, above: Uint8Array, first: number, step: number): void {
  for (let i = first, left = 0; i < row.length; i += step) row[i] = left = (row[i] + ((left + above[i]) >> 1)) & 255;
}

/** Predicts by the neighbour nearest to left + up - corner. Masks choose it, since branches would follow the noise. */
function undoPaeth(row: Uint8Array, above: Uint8Array, first: number, step: number): void {
  for (let i = first, left = 0, corner = 0; i < row.length; i += step) {
    const up = above[i];
    const fromLeft = Math.abs(up - corner);
    const fromUp = Math.abs(left - corner);
    const fromCorner = Math.abs(left + up - corner - corner);
    const upOrCorner = up ^ ((up ^ corner) & ((fromCorner - fromUp) >> 31));
    const notLeft = ((fromUp - fromLeft) | (fromCorner - fromLeft)) >> 31;
    row[i] = left = (row[i] + (left ^ ((left ^ upOrCorner) & notLeft))) & 255;
    corner = up;
  }
}

const [GREY, RGB, INDEXED, GREY_ALPHA, RGBA] = [0, 2, 3, 4, 6];
const COLOR_TYPES: Record<number, { channels: number; depths: number[] }> = {
  [GREY]: { channels: 1, depths: [1, 2, 4, 8, 16] },
  [RGB]: { channels: 3, depths: [8, 16] },
  [INDEXED]: { channels: 1, depths: [1, 2, 4, 8] },
  [GREY_ALPHA]: { channels: 2, depths: [8, 16] },
  [RGBA]: { channels: 4, depths: [8, 16] },
};

export class PixelFormat {
  /** Of one pixel. */
  readonly bits: number;
  readonly #depth: number;
  readonly #channels: number;
  /** RGBA for each value of a pixel that is one sample of at most 8 bits. */
  readonly #table: Uint8Array | undefined;
  /** The bytes of the pixel that stands for transparency, where there is no table and no alpha. */
  readonly #key: Uint8Array | undefined;

  /** `palette` and `transparency` are the PLTE and tRNS chunks. */
  constructor(colorType: number, depth: number, palette?: Uint8Array, transparency?: Uint8Array) {
    const type = COLOR_TYPES[colorType];
    if (!type?.depths.includes(depth)) throw new Error(`no PNG has colour type ${colorType} at ${depth} bits`);
    this.bits = type.channels * depth;
    this.#depth = depth;
    this.#channels = type.channels;
    if (colorType === INDEXED) {
      if (!palette) throw new Error('its palette is missing');
      const colorAt = (index: number) => [0, 1, 2].map((channel) => palette[3 * index + channel] ?? 0);
      this.#table = tabulate((index) => [...colorAt(index), transparency?.[index] ?? 255]);
    } else if (this.bits <= 8) {
      const scale = 255 / (2 ** depth - 1);
      this.#table = tabulate((grey) => [...Array(3).fill(grey * scale), grey === transparency?.[1] ? 0 : 255]);
    } else if (colorType === GREY || colorType === RGB) {
      // The chunk gives two bytes to a sample of any depth.
      const key = transparency?.filter((_, i) => depth === 16 || i % 2 === 1);
      if (key && 8 * key.length === this.bits) this.#key = key;
    }
  }

  /** Gives `count` pixels, in `rgba` unless the row is RGBA already. Of 16 bits, the high 8 are kept. */
  toRgba(row: Uint8Array, count: number, rgba: Uint8Array): Uint8Array {
    if (this.#channels === 4 && this.#depth === 8) return row;
    if (this.#table) lookUp(row, count, this.#depth, this.#table, rgba);
    else copyChannels(row, count, this.#channels, this.#depth / 8, rgba);
    if (this.#key) clearKeyed(row, count, this.#key, rgba);
    return rgba;
  }
}

function tabulate(colorOf: (value: number) => number[]): Uint8Array {
  return Uint8Array.from(Array.from({ length: 256 }, (_, value) => colorOf(value)).flat());
}

function lookUp(row: Uint8Array, count: number, depth: number, table: Uint8Array, rgba: Uint8Array): void {
  const [colors, pixels] = [new Int32Array(table.buffer), new Int32Array(rgba.buffer)];
  const mask = (1 << depth) - 1;
  for (let x = 0, bit = 0; x < count; x++, bit += depth) {
    pixels[x] = colors[(row[bit >> 3] >> (8 - depth - (bit & 7))) & mask];
  }
}

function copyChannels(row: Uint8Array, count: number, channels: number, sampleBytes: number, rgba: Uint8Array): void {
  const green = channels < 3 ? 0 : sampleBytes;
  const alpha = channels % 2 === 0 ? (channels - 1) * sampleBytes : 0;
  const pixels = new Int32Array(rgba.buffer);
  for (let x = 0, at = 0; x < count; x++, at += channels * sampleBytes) {
    pixels[x] =
      row[at] | (row[at + green] << 8) | (row[at + 2 * green] << 16) | ((alpha ? row[at + alpha] : 255) << 24);
  }
}

function clearKeyed(row: Uint8Array, count: number, key: Uint8Array, rgba: Uint8Array): void {
  for (let x = 0; x < count; x++) {
    let same = 0;
    while (same < key.length && row[x * key.length + same] === key[same]) same++;
    if (same === key.length) rgba[4 * x + 3] = 0;
  }
}
