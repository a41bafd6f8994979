/** A texel of a cube map, whose faces are in the order +x, -x, +y, -y, +z, -z. */
export interface CubeTexel {
  face: number;
  x: number;
  y: number;
}

export type Direction = readonly [number, number, number];

/** For each face, the directions in which it looks, and in which its x and y grow. */
export const CUBE_FACES: readonly Record<'out' | 'x' | 'y', Direction>[] = [
  { out: [1, 0, 0], x: [0, 0, -1], y: [0, -1, 0] },
  { out: [-1, 0, 0], x: [0, 0, 1], y: [0, -1, 0] },
  { out: [0, 1, 0], x: [1, 0, 0], y: [0, 0, 1] },
  { out: [0, -1, 0], x: [1, 0, 0], y: [0, 0, -1] },
  { out: [0, 0, 1], x: [1, 0, 0], y: [0, -1, 0] },
  { out: [0, 0, -1], x: [-1, 0, 0], y: [0, -1, 0] },
];

const dot = (a: Direction, b: Direction): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** The face that a direction points at. */
export function faceToward(direction: Direction): number {
  const reaches = CUBE_FACES.map(({ out }) => dot(out, direction));
  return Math.max(0, reaches.indexOf(Math.max(...reaches)));
}

/** Where a direction meets the plane of a face: from 0 to 1 within it. */
export function projectOnFace(face: number, direction: Direction): [number, number] {
  const { out, x, y } = CUBE_FACES[face];
  const scale = 0.5 / dot(out, direction);
  return [0.5 + scale * dot(x, direction), 0.5 + scale * dot(y, direction)];
}

/**
 * The real texel that stands at (x, y) of a face, where either may be one step off it: -1 or `size`. Off a corner there
 * is none, and the one from the neighbour along x is given.
 */
export function texelAcrossSeam(face: number, x: number, y: number, size: number): CubeTexel {
  const offAlongX = x < 0 || x >= size;
  if (!offAlongX && y >= 0 && y < size) return { face, x, y };

  const from = CUBE_FACES[face];
  const last = size - 1;
  const crossed = offAlongX ? from.x : from.y;
  const side = (offAlongX ? x : y) < 0 ? -1 : 1;
  const seam = offAlongX ? from.y : from.x;
  const alongSeam = Math.max(0, Math.min(last, offAlongX ? y : x));

  let neighbour = 0;
  while (dot(CUBE_FACES[neighbour].out, crossed) !== side) neighbour++;

  // From the neighbour's middle, in half texels: as far as it goes towards the face we came from, and along the seam.
  const to = CUBE_FACES[neighbour];
  const across = 2 * alongSeam - last;
  return {
    face: neighbour,
    x: (last + last * dot(to.x, from.out) + across * dot(to.x, seam)) / 2,
    y: (last + last * dot(to.y, from.out) + across * dot(to.y, seam)) / 2,
  };
}

/**
 * The three texels that meet at a corner of the cube, for an (x, y) that is off a face both ways. Filtering takes their
 * mean there, which is the same from each face and so leaves no seam. Depths are not averaged: no surface is at the mean.
 */
export function texelsAtCorner(face: number, x: number, y: number, size: number): CubeTexel[] {
  const own = { face, x: x < 0 ? 0 : size - 1, y: y < 0 ? 0 : size - 1 };
  return [own, texelAcrossSeam(face, x, own.y, size), texelAcrossSeam(face, own.x, y, size)];
}

export function isOffCorner(x: number, y: number, size: number): boolean {
  return (x < 0 || x >= size) && (y < 0 || y >= size);
}
