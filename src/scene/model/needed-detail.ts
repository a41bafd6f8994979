// A picture of a whole model seldom reads the largest mipmap levels of its maps, and a JPEG file is decoded sooner without
// them. This finds the level that the sampler would choose for each triangle, before any image is decoded.

import type { Image, Size } from '../../core/image.js';
import { memoize, remember } from '../../core/remember.js';
import { MAX_HALVINGS } from '../../formats/image/pixels.js';
import type { Camera } from '../camera.js';
import { samplingOf, type TextureMap } from '../materials/material.js';
import { mapsOf } from '../materials/surface.js';
import { type Matrix, multiply } from '../math.js';
import { elementCount, modeOf, type Shape } from '../mesh/mesh.js';
import { placeMeshes } from '../mesh/placed-mesh.js';
import { placeVisible, type SceneNode } from '../node.js';

/** How many of the largest levels of an image, which is of this size, can be left out. */
export type SpareLevels = (image: Image, size: Size) => number;

/**
 * The levels that the pixels may lack, as a root mean square. One level of a detailed map differs from the next by about
 * 33 dB, so a quarter of that leaves the picture within 45 dB.
 */
const TOLERANCE = 1 / 4;
/** The pixels that may lack a whole level, as on slivers. Any more could be a label, which a mean would pass over. */
const SPECK = 16;

/** A shape that shows an image in one view. */
interface Use {
  shape: Shape;
  toClip: Matrix;
  map: TextureMap;
  /** The same for uses that differ only in their images, as a material's maps mostly do. */
  key: string;
}

/** Areas are in pixels. Entry n of a list is for the image without its n largest levels. */
interface Tally {
  area: number;
  /** The sum of the square of the part of a level that each pixel would lack. */
  losses: Float64Array;
  /** The area that would lack a whole level or more. */
  blurred: Float64Array;
}

/** For pictures of `frame` pixels, one through each camera, of the scene in its present pose. */
export function spareLevels(scene: SceneNode, cameras: readonly Camera[], frame: Size): SpareLevels {
  const views = cameras.map((camera) => ({ byImage: usesOf(scene, camera, frame), known: new Map<string, number>() }));
  return (image, size) => {
    const spare = views.map(({ byImage, known }) => {
      const uses = byImage.get(image) ?? [];
      return remember(known, [size.width, size.height, uses.map(({ key }) => key)].join(), () =>
        spareIn(uses, size, frame),
      );
    });
    return Math.min(MAX_HALVINGS, ...spare);
  };
}

function usesOf(scene: SceneNode, camera: Camera, { width, height }: Size): Map<Image, Use[]> {
  const view = camera.viewMatrix();
  // The depth range has no bearing on x, y and w.
  const projection = camera.projectionMatrix(width / height, 1, 2);
  const slotsOf = memoize(mapsOf);
  const mappingOf = memoize((map: TextureMap) => JSON.stringify([map.uvSet, map.transform, samplingOf(map)]));
  const uses = new Map<Image, Use[]>();
  for (const [index, { node, shape, matrix }] of placeMeshes(placeVisible(scene, view), view).entries()) {
    const toClip = multiply(projection, matrix);
    for (const { map } of slotsOf(node.material)) {
      remember(uses, map.image, () => []).push({ shape, toClip, map, key: index + mappingOf(map) });
    }
  }
  return uses;
}

function spareIn(uses: Use[], size: Size, frame: Size): number {
  const tally = { area: 0, losses: new Float64Array(MAX_HALVINGS + 1), blurred: new Float64Array(MAX_HALVINGS + 1) };
  for (const use of uses) {
    const { minFilter, mipFilter } = samplingOf(use.map);
    if (minFilter === 'nearest' || mipFilter === 'none' || modeOf(use.shape) !== 'triangles') return 0;
    addTriangles(tally, use, size, frame);
  }
  // Hidden triangles count towards the loss, but must not thin it out.
  const allowed = TOLERANCE ** 2 * Math.min(tally.area, frame.width * frame.height);
  return tally.losses.findLastIndex(
    (loss, levels) => levels === 0 || (loss <= allowed && tally.blurred[levels] <= SPECK),
  );
}

function addTriangles(tally: Tally, { shape, toClip, map }: Use, size: Size, frame: Size): void {
  const { indices } = shape;
  const uvs = (map.uvSet ? shape.uvs1 : shape.uvs) ?? new Float32Array();
  const { xs, ys, ws, sides } = project(shape.positions, toClip, frame);
  const { anisotropy } = samplingOf(map);
  const { scale = [1, 1], rotation = 0 } = map.transform ?? {};
  // A map that is turned may lie either way round.
  const [width, height] = rotation ? Array(2).fill(Math.min(size.width, size.height)) : [size.width, size.height];
  const [alongU, alongV] = [scale[0] * width, scale[1] * height];

  for (let at = 0, end = elementCount(shape); at < end; at += 3) {
    const a = indices ? indices[at] : at;
    const b = indices ? indices[at + 1] : at + 1;
    const c = indices ? indices[at + 2] : at + 2;
    if (sides[a] & sides[b] & sides[c]) continue;
    if ((sides[a] | sides[b] | sides[c]) & BEHIND) {
      tally.blurred.fill(Infinity);
      return;
    }
    const x1 = xs[b] - xs[a];
    const y1 = ys[b] - ys[a];
    const x2 = xs[c] - xs[a];
    const y2 = ys[c] - ys[a];
    const twiceArea = Math.abs(x1 * y2 - x2 * y1);
    if (twiceArea === 0) continue;
    const u1 = alongU * (uvs[2 * b] - uvs[2 * a]);
    const v1 = alongV * (uvs[2 * b + 1] - uvs[2 * a + 1]);
    const u2 = alongU * (uvs[2 * c] - uvs[2 * a]);
    const v2 = alongV * (uvs[2 * c + 1] - uvs[2 * a + 1]);
    const acrossX = Math.sqrt((u1 * y2 - u2 * y1) ** 2 + (v1 * y2 - v2 * y1) ** 2);
    const acrossY = Math.sqrt((u2 * x1 - u1 * x2) ** 2 + (v2 * x1 - v1 * x2) ** 2);
    // Texels a pixel: the mean for the triangle, which perspective lowers at its nearest corner.
    const mean = Math.max(Math.min(acrossX, acrossY), Math.max(acrossX, acrossY) / anisotropy) / twiceArea;
    const step = (mean * Math.min(ws[a], ws[b], ws[c])) / Math.max(ws[a], ws[b], ws[c]);
    tally.area += twiceArea / 2;
    if (step >= 2 ** MAX_HALVINGS) continue;
    const level = Math.log2(step);
    for (let levels = MAX_HALVINGS; levels > Math.max(level, 0); levels--) {
      if (levels - level >= 1) tally.blurred[levels] += twiceArea / 2;
      else tally.losses[levels] += ((levels - level) ** 2 * twiceArea) / 2;
    }
  }
}

const [LEFT, RIGHT, BELOW, ABOVE, BEHIND] = [1, 2, 4, 8, 16];

/** Each vertex in pixels, its w, and the sides of the view that it lies beyond. */
function project(positions: Float32Array, m: Matrix, { width, height }: Size) {
  const count = positions.length / 3;
  const [xs, ys, ws] = [0, 1, 2].map(() => new Float32Array(count));
  const sides = new Uint8Array(count);
  for (let vertex = 0, at = 0; vertex < count; vertex++, at += 3) {
    const x = m[0] * positions[at] + m[4] * positions[at + 1] + m[8] * positions[at + 2] + m[12];
    const y = m[1] * positions[at] + m[5] * positions[at + 1] + m[9] * positions[at + 2] + m[13];
    const w = m[3] * positions[at] + m[7] * positions[at + 1] + m[11] * positions[at + 2] + m[15];
    xs[vertex] = (x / w) * (width / 2);
    ys[vertex] = (y / w) * (height / 2);
    ws[vertex] = w;
    sides[vertex] =
      (x < -w ? LEFT : 0) | (x > w ? RIGHT : 0) | (y < -w ? BELOW : 0) | (y > w ? ABOVE : 0) | (w > 0 ? 0 : BEHIND);
  }
  return { xs, ys, ws, sides };
}
