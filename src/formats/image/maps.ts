// MTL does not say what a bump, normal or opacity map holds, so its texels have to.

import type { Image } from '../../core/image.js';

/** Prime, so that the samples do not line up in columns. */
const SAMPLES = 4099;
/** In a height map, white lies this many texel widths above black. */
const HEIGHT_IN_TEXELS = 4;

/** Counts, among texels spread over the image and read as vectors, those that could be normals. */
function survey({ data }: Image): { colored: number; unit: number; outward: number; backward: number } {
  const counts = { colored: 0, unit: 0, outward: 0, backward: 0 };
  for (let sample = 0; sample < SAMPLES; sample++) {
    const offset = 4 * Math.floor((sample * data.length) / 4 / SAMPLES);
    const [x, y, z] = [0, 1, 2].map((channel) => data[offset + channel] / 127.5 - 1);
    // Greys are heights, or the background between a map's islands.
    if (Math.max(x, y, z) - Math.min(x, y, z) < 0.1) continue;
    counts.colored++;
    if (z > 0.5 && Math.abs(x) < 0.25 && Math.abs(y) < 0.25) counts.outward++;
    if (Math.abs(Math.hypot(x, y, z) - 1) > 0.1) continue;
    counts.unit++;
    if (z < -0.2) counts.backward++;
  }
  return counts;
}

/** Tells from its texels which space a normal map is in: in tangent space, none points into the surface. */
export function normalMapSpace(image: Image): 'tangent' | 'object' {
  const { unit, backward } = survey(image);
  return backward > 0.05 * unit ? 'object' : 'tangent';
}

/** Keeps a normal map as it is. Anything else holds heights, and becomes a normal map in tangent space. */
export function bumpToNormalMap(image: Image): Image {
  const { colored, unit, outward } = survey(image);
  const holdsNormals = colored > 0.05 * SAMPLES && (unit > 0.8 * colored || outward > 0.4 * colored);
  return holdsNormals ? image : heightsToNormals(image);
}

function heightsToNormals({ width, height, data }: Image): Image {
  const heightAt = (x: number, y: number) => {
    const offset = 4 * (((y + height) % height) * width + ((x + width) % width));
    return (HEIGHT_IN_TEXELS * brightness(data, offset)) / 255;
  };
  const normals = new Uint8ClampedArray(data.length).fill(255);
  for (let y = 0, offset = 0; y < height; y++) {
    for (let x = 0; x < width; x++, offset += 4) {
      const right = (heightAt(x - 1, y) - heightAt(x + 1, y)) / 2;
      const up = (heightAt(x, y + 1) - heightAt(x, y - 1)) / 2;
      const scale = 127.5 / Math.sqrt(right * right + up * up + 1);
      normals[offset] = 127.5 + scale * right;
      normals[offset + 1] = 127.5 + scale * up;
      normals[offset + 2] = 127.5 + scale;
    }
  }
  return { width, height, data: normals };
}

/** Makes an image grey, in place: from its alpha if it has any, and otherwise from its brightness. */
export function toOpacityMap(image: Image): Image {
  const { data } = image;
  let hasAlpha = false;
  for (let alpha = 3; alpha < data.length && !hasAlpha; alpha += 4) hasAlpha = data[alpha] < 255;
  for (let offset = 0; offset < data.length; offset += 4) {
    data[offset] = data[offset + 1] = data[offset + 2] = hasAlpha ? data[offset + 3] : brightness(data, offset);
    data[offset + 3] = 255;
  }
  return image;
}

function brightness(data: Uint8ClampedArray, offset: number): number {
  return (data[offset] + data[offset + 1] + data[offset + 2]) / 3;
}
