import { vec3 } from 'gl-matrix';
import type { Shape } from 'rastra/scene';

const TAU = 2 * Math.PI;
const RINGS = 288;
const SIDES = 36;
const TUBE_RADIUS = 0.2;
/** Times that the texture repeats along the tube; it goes round it once. Keeps texels about square. */
const REPEATS = 8;

/** The middle of the tube, which winds twice round the z axis and three times through the ring as `u` goes from 0 to 1. */
function spine(u: number): vec3 {
  const around = 2 * TAU * u;
  const through = 3 * TAU * u;
  const radius = 0.62 + 0.3 * Math.cos(through);
  return [radius * Math.sin(around), radius * Math.cos(around), 0.32 * Math.sin(through)];
}

/** How far along the spine each ring is, from 0 to 1. Rings bunch on the inner turns, and the texture must not. */
function measureRings(): number[] {
  const lengths = [0];
  for (let ring = 0; ring < RINGS; ring++) {
    lengths.push(lengths[ring] + vec3.distance(spine(ring / RINGS), spine((ring + 1) / RINGS)));
  }
  return lengths.map((length) => length / lengths[RINGS]);
}

/** A trefoil knot of radius about 1, round the origin and facing +z. */
export function createKnot(): Shape {
  const positions: number[] = [];
  const normals: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  const ringPlaces = measureRings();

  for (let ring = 0; ring <= RINGS; ring++) {
    const u = ring / RINGS;
    const centre = spine(u);
    const along = vec3.sub([], spine(u + 1e-4), spine(u - 1e-4));
    const across = vec3.normalize([], vec3.cross([], along, [0, 0, 1]));
    const up = vec3.normalize([], vec3.cross([], across, along));

    for (let side = 0; side <= SIDES; side++) {
      const v = side / SIDES;
      const normal = vec3.scale([], across, Math.cos(TAU * v));
      vec3.scaleAndAdd(normal, normal, up, Math.sin(TAU * v));
      positions.push(...vec3.scaleAndAdd([], centre, normal, TUBE_RADIUS));
      normals.push(...normal);
      uvs.push(ringPlaces[ring] * REPEATS, v);

      if (ring < RINGS && side < SIDES) {
        const here = ring * (SIDES + 1) + side;
        const next = here + SIDES + 1;
        indices.push(here, next, next + 1, here, next + 1, here + 1);
      }
    }
  }
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  };
}
