import { vec3 } from 'gl-matrix';
import type { Shape } from 'rastra/scene';

const TAU = 2 * Math.PI;

/** The middle of a tube, at an angle of up to one turn. It must never run along the z axis. */
type Spine = (angle: number) => vec3;

interface TubeOptions {
  radius: number;
  rings: number;
  sides: number;
  /** Times that a texture repeats along the tube; it goes round it once. */
  repeats?: number;
}

/** How far along the spine each ring is, from 0 to 1. Rings bunch on inner turns, and a texture must not. */
function measureRings(spine: Spine, rings: number): number[] {
  const lengths = [0];
  for (let ring = 0; ring < rings; ring++) {
    lengths.push(lengths[ring] + vec3.distance(spine((TAU * ring) / rings), spine((TAU * (ring + 1)) / rings)));
  }
  return lengths.map((length) => length / lengths[rings]);
}

export function createTube(spine: Spine, { radius, rings, sides, repeats = 1 }: TubeOptions): Shape {
  const positions: number[] = [];
  const normals: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  const ringPlaces = measureRings(spine, rings);

  for (let ring = 0; ring <= rings; ring++) {
    const angle = (TAU * ring) / rings;
    const centre = spine(angle);
    const along = vec3.sub([], spine(angle + 1e-3), spine(angle - 1e-3));
    const across = vec3.normalize([], vec3.cross([], along, [0, 0, 1]));
    const up = vec3.normalize([], vec3.cross([], across, along));

    for (let side = 0; side <= sides; side++) {
      const v = side / sides;
      const normal = vec3.scale([], across, Math.cos(TAU * v));
      vec3.scaleAndAdd(normal, normal, up, Math.sin(TAU * v));
      positions.push(...vec3.scaleAndAdd([], centre, normal, radius));
      normals.push(...normal);
      uvs.push(ringPlaces[ring] * repeats, v);

      if (ring < rings && side < sides) {
        const here = ring * (sides + 1) + side;
        const next = here + sides + 1;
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
