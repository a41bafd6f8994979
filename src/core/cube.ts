/** A texel of a cube map, whose faces are in the order +x, -x, +y, -y, +z, -z. */
export interface CubeTexel {
  face: number;
  x: number;
  y: number;
}

type Direction = readonly [number, number, number];

/** For each face, the directions in which it looks, and in which its x and y grow. */
const FACES: readonly Record<'out' | 'x' | 'y', Direction>[] = [
  { out: [1, 0, 0], x: [0, 0, -1], y: [0, -1, 0] },
  { out: [-1, 0, 0], x: [0, 0, 1], y: [0, -1, 0] },
  { out: [0, 1, 0], x: [1, 0, 0], y: [0, 0, 1] },
  { out: [0, -1, 0], x: [1, 0, 0], y: [0, 0, -1] },
  { out: [0, 0, 1], x: [1, 0, 0], y: [0, -1, 0] },
  { out: [0, 0, -1], x: [-1, 0, 0], y: [0, -1, 0] },
];

const dot = (a: Direction, b: Direction): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/**
 * The real texel that stands at (x, y) of a face, where either may be one step off it: -1 or `size`. Off a corner there
 * is none, and the one from the neighbour along x is given.
 */
export function texelAcrossSeam(face: number, x: number, y: number, size: number): CubeTexel {
  const offAlongX = x < 0 || x >= size;
  if (!offAlongX && y >= 0 && y < size) return { face, x, y };

  const from = FACES[face];
  const last = size - 1;
  const crossed = offAlongX ? from.x : from.y;
  const side = (offAlongX ? x : y) < 0 ? -1 : 1;
  const seam = offAlongX ? from.y : from.x;
  const alongSeam = Math.max(0, Math.min(last, offAlongX ? y : x));

  let neighbour = 0;
  while (dot(FACES[neighbour].out, crossed) !== side) neighbour++;

  // From the neighbour's middle, in half texels: as far as it goes towards the face we came from, and along the seam.
  const to = FACES[neighbour];
  const across = 2 * alongSeam - last;
  return {
    face: neighbour,
    x: (last + last * dot(to.x, from.out) + across * dot(to.x, seam)) / 2,
    y: (last + last * dot(to.y, from.out) + across * dot(to.y, seam)) / 2,
  };
}
