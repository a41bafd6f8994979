// Fills the one-texel border around each face with what a sample beyond the edge should see.

import type { TextureDescriptor } from '../../core/backend/index.js';
import { type CubeTexel, texelAcrossSeam, texelsAtCorner } from '../../core/cube.js';
import type { TexelLayout } from './texel-layout.js';

/** For the four channels of a colour texel, by its size in words. */
const CHANNEL_ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Float32Array } as const;

export function fillBorders(words: Int32Array, layout: TexelLayout, texture: TextureDescriptor, level: number): void {
  if (texture.faces === 6) {
    for (let face = 0; face < 6; face++) fillCubeBorder(words, layout, texture.format !== 'depth', level, face);
    return;
  }
  // One step outside, mirroring is clamping.
  const { width, height } = layout.levels[level];
  const columnAt = (x: number): number[] => [layout.wordAt(level, 0, x, 0), layout.wordAt(level, 0, x, height - 1)];
  const [before, after] = texture.wrapS === 'repeat' ? [width - 1, 0] : [0, width - 1];
  copyTexels(words, layout.texelWords, columnAt(before), columnAt(-1), height);
  copyTexels(words, layout.texelWords, columnAt(after), columnAt(width), height);

  const rowAt = (y: number): number => layout.wordAt(level, 0, -1, y);
  const [above, below] = texture.wrapT === 'repeat' ? [height - 1, 0] : [0, height - 1];
  words.copyWithin(rowAt(-1), rowAt(above), rowAt(above + 1));
  words.copyWithin(rowAt(height), rowAt(below), rowAt(below + 1));
}

function fillCubeBorder(
  words: Int32Array,
  layout: TexelLayout,
  mixesCorners: boolean,
  level: number,
  face: number,
): void {
  const size = layout.levels[level].width;
  const last = size - 1;
  const wordAcross = (x: number, y: number): number => {
    const beyond = texelAcrossSeam(face, x, y, size);
    return layout.wordAt(level, beyond.face, beyond.x, beyond.y);
  };
  /** A straight run of the border is a straight run in the neighbouring face too. */
  const copyRun = (x: number, y: number, endX: number, endY: number): void => {
    const to = [layout.wordAt(level, face, x, y), layout.wordAt(level, face, endX, endY)];
    copyTexels(words, layout.texelWords, [wordAcross(x, y), wordAcross(endX, endY)], to, size);
  };

  for (const off of [-1, size]) {
    copyRun(off, 0, off, last);
    copyRun(0, off, last, off);
    for (const y of [-1, size]) {
      if (mixesCorners) fillCubeCorner(words, layout, level, { face, x: off, y });
      else words[layout.wordAt(level, face, off, y)] = words[wordAcross(off, y)];
    }
  }
}

/** `from` and `to` each hold where the first and the last of `count` evenly spaced texels lie. */
function copyTexels(words: Int32Array, texelWords: number, from: number[], to: number[], count: number): void {
  const fromStep = (from[1] - from[0]) / (count - 1) || 0;
  const toStep = (to[1] - to[0]) / (count - 1) || 0;
  for (let texel = 0, source = from[0], target = to[0]; texel < count; texel++, source += fromStep, target += toStep) {
    for (let word = 0; word < texelWords; word++) words[target + word] = words[source + word];
  }
}

/** The mean of the three texels that meet there. */
function fillCubeCorner(words: Int32Array, layout: TexelLayout, level: number, corner: CubeTexel): void {
  const Channels = CHANNEL_ARRAYS[layout.texelWords];
  const channelsAt = ({ face, x, y }: CubeTexel) =>
    new Channels(words.buffer as ArrayBuffer, words.byteOffset + 4 * layout.wordAt(level, face, x, y), 4);
  const [a, b, c] = texelsAtCorner(corner.face, corner.x, corner.y, layout.levels[level].width).map(channelsAt);
  const mean = channelsAt(corner);
  const rounding = mean instanceof Float32Array ? 0 : 0.5;
  for (let i = 0; i < 4; i++) mean[i] = (a[i] + b[i] + c[i]) / 3 + rounding;
}
