// Where to look from.

import { vec3 } from 'gl-matrix';
import { cross, DEGREE, mirrors, scaled, subtract, transformPoint, type Vec3 } from './math.js';
import { CORNERS, elementCount, modeOf } from './mesh/mesh.js';
import type { PlacedMesh } from './mesh/placed-mesh.js';

export interface ViewAngles {
  yaw: number;
  pitch: number;
}

/** A model's front is its +z side, and `right` is the +x side. */
export const NAMED_VIEWS = {
  front: { yaw: 0, pitch: 0 },
  back: { yaw: 180, pitch: 0 },
  left: { yaw: -90, pitch: 0 },
  right: { yaw: 90, pitch: 0 },
  top: { yaw: 0, pitch: 90 },
  bottom: { yaw: 0, pitch: -90 },
  iso: { yaw: 45, pitch: Math.atan(Math.SQRT1_2) / DEGREE },
} as const satisfies Record<string, ViewAngles>;

export type ViewName = keyof typeof NAMED_VIEWS;

export const THREE_QUARTERS: ViewAngles = { yaw: 35, pitch: 28 };

/** Three-quarter views, the most usual first. */
const CANDIDATES = [28, -28].flatMap((pitch) =>
  [35, -35, 145, -145, 55, -55, 125, -125].map((yaw) => ({ yaw, pitch })),
);
/** A view is good enough if it shows this share of what the best one shows. */
const ENOUGH = 0.5;
/** Triangles to look at in all, and at least in each mesh. */
const [SAMPLES, LEAST_SAMPLES] = [8192, 12];
/** Multiples of these fall evenly between 0 and 1, in step with no pattern in a mesh. */
const STRIDES = [(Math.sqrt(5) - 1) / 2, Math.SQRT2 - 1, Math.sqrt(3) - 1];

/** The usual three-quarter view, unless it would show a flat scene edge-on, or only faces that are culled. */
export function chooseView(meshes: PlacedMesh[]): ViewAngles {
  const surfaces = meshes.filter(({ shape }) => modeOf(shape) === 'triangles');
  const judged = surfaces.length > 0 ? surfaces : meshes;
  const samples = Math.max(LEAST_SAMPLES, Math.ceil(SAMPLES / judged.length));
  const eyes = CANDIDATES.map(towardsEye);
  const shown = new Float64Array(eyes.length);
  // Copies of one shape beyond the first few thousand tell nothing new.
  const step = Math.ceil(judged.length / SAMPLES);
  for (const [index, mesh] of judged.entries()) {
    if (index % step !== 0 && judged[index - 1].shape === mesh.shape) continue;
    const twoSided = surfaces.length === 0 || mesh.node.material.doubleSided;
    for (const normal of sampleFaces(mesh, samples)) {
      for (let at = 0; at < eyes.length; at++) {
        const area = vec3.dot(normal, eyes[at]);
        if (Number.isFinite(area) && (twoSided || area > 0)) shown[at] += Math.abs(area);
      }
    }
  }
  const most = Math.max(...shown);
  return CANDIDATES[shown.findIndex((area) => area >= most * ENOUGH)];
}

function towardsEye({ yaw, pitch }: ViewAngles): Vec3 {
  const level = Math.cos(pitch * DEGREE);
  return [level * Math.sin(yaw * DEGREE), Math.sin(pitch * DEGREE), level * Math.cos(yaw * DEGREE)];
}

/**
 * Normals of some of a mesh's triangles, each as long as the area that it stands for. Points and lines have none, so
 * triangles are spanned between their vertices.
 */
function* sampleFaces({ shape, matrix }: PlacedMesh, samples: number): Generator<Vec3> {
  const { positions, indices } = shape;
  const isSurface = modeOf(shape) === 'triangles';
  const elements = elementCount(shape);
  const faces = isSurface ? elements / CORNERS.triangles : samples;
  const taken = Math.min(faces, samples);
  const weight = (mirrors(matrix) ? -faces : faces) / taken;
  for (let sample = 0; sample < taken; sample++) {
    const pick = (count: number, stride: number) => Math.floor(((sample * stride) % 1) * count);
    const face = taken === faces ? sample : pick(faces, STRIDES[0]);
    const [a, b, c] = STRIDES.map((stride, corner) => {
      const element = isSurface ? face * 3 + corner : pick(elements, stride);
      const at = (indices ? indices[element] : element) * 3;
      return transformPoint(matrix, [positions[at], positions[at + 1], positions[at + 2]]);
    });
    yield scaled(cross(subtract(b, a), subtract(c, a)), weight);
  }
}
