// Fills the one-texel border around each face with what a sample beyond the edge should see.

import type { TextureDescriptor } from '../../core/backend.js';
import { type CubeTexel, isOffCorner, texelAcrossSeam, texelsAtCorner } from '../../core/cube.js';
import type { TexelLayout } from './texel-layout.js';

/** For the four channels of a colour texel, by its size in words. */
const CHANNEL_ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Float32Array } as const;

export function fillBorders(words: Int32Array, layout: TexelLayout, texture: TextureDescriptor, level: number): void {
  if (texture.faces === 6) {
    for (let face = 0; face < 6; face++) fillCubeBorder(words, layout, texture.format !== 'depth', level, face);
    return;
  }
  // One step outside, mirroring is clamping.
  const { width, height, pitch } = layout.levels[level];
  const { texelWords } = layout;
  const rowWords = pitch * texelWords;
  const lastColumn = (width - 1) * texelWords;
  const [beforeFirst, afterLast] = texture.wrapS === 'repeat' ? [lastColumn, 0] : [0, lastColumn];
  const first = layout.wordAt(level, 0, 0, 0);
  for (let row = first; row < first + height * rowWords; row += rowWords) {
    for (let word = row; word < row + texelWords; word++) {
      words[word - texelWords] = words[word + beforeFirst];
      words[word + lastColumn + texelWords] = words[word + afterLast];
    }
  }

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
  function fill(x: number, y: number): void {
    if (mixesCorners && isOffCorner(x, y, size)) {
      fillCubeCorner(words, layout, level, { face, x, y });
      return;
    }
    const beyond = texelAcrossSeam(face, x, y, size);
    const source = layout.wordAt(level, beyond.face, beyond.x, beyond.y);
    const destination = layout.wordAt(level, face, x, y);
    for (let word = 0; word < layout.texelWords; word++) words[destination + word] = words[source + word];
  }

  for (let along = -1; along <= size; along++) {
    fill(along, -1);
    fill(along, size);
    fill(-1, along);
    fill(size, along);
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
