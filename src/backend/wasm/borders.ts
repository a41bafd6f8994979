// Fills the one-texel border around each face with what a sample beyond the edge should see.

import type { TextureDescriptor, Wrap } from '../../core/backend.js';
import { type CubeTexel, isOffCorner, texelAcrossSeam, texelsAtCorner } from '../../core/cube.js';
import type { TexelLayout } from './texel-layout.js';

/** For the four channels of a colour texel, by its size in words. */
const CHANNEL_ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Float32Array } as const;

export function fillBorders(words: Int32Array, layout: TexelLayout, texture: TextureDescriptor, level: number): void {
  const { width, height } = layout.levels[level];
  const isCube = texture.faces === 6;

  function fill(face: number, x: number, y: number): void {
    if (isCube && texture.format !== 'depth' && isOffCorner(x, y, width)) {
      fillCubeCorner(words, layout, level, { face, x, y });
      return;
    }
    const beyond = isCube
      ? texelAcrossSeam(face, x, y, width)
      : { face, x: wrapIndex(x, width, texture.wrapS), y: wrapIndex(y, height, texture.wrapT) };
    const source = layout.wordAt(level, beyond.face, beyond.x, beyond.y);
    const destination = layout.wordAt(level, face, x, y);
    for (let word = 0; word < layout.texelWords; word++) words[destination + word] = words[source + word];
  }

  for (let face = 0; face < texture.faces; face++) {
    for (let x = -1; x <= width; x++) {
      fill(face, x, -1);
      fill(face, x, height);
    }
    for (let y = 0; y < height; y++) {
      fill(face, -1, y);
      fill(face, width, y);
    }
  }
}

/** For an index at most one step outside, where mirroring is clamping. */
function wrapIndex(index: number, size: number, wrap: Wrap): number {
  return wrap === 'repeat' ? (index + size) % size : Math.max(0, Math.min(index, size - 1));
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
