// Where to look from.

import { DEGREE, type Matrix, mirrors, type Vec3 } from './math.js';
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
    const normals = sampleFaces(mesh, samples);
    for (let at = 0; at < eyes.length; at++) shown[at] += areaSeen(normals, eyes[at], twoSided);
  }
  const most = Math.max(...shown);
  return CANDIDATES[shown.findIndex((area) => area >= most * ENOUGH)];
}

function areaSeen(normals: Float64Array, [x, y, z]: Vec3, twoSided: boolean): number {
  let sum = 0;
  for (let at = 0; at < normals.length; at += 3) {
    const facing = normals[at] * x + normals[at + 1] * y + normals[at + 2] * z;
    const area = twoSided ? Math.abs(facing) : facing;
    if (area > 0 && area < Infinity) sum += area;
  }
  return sum;
}

function towardsEye({ yaw, pitch }: ViewAngles): Vec3 {
  const level = Math.cos(pitch * DEGREE);
  return [level * Math.sin(yaw * DEGREE), Math.sin(pitch * DEGREE), level * Math.cos(yaw * DEGREE)];
}

/**
 * Normals of some of a mesh's triangles, each as long as the area that it stands for. Points and lines have none, so
 * triangles are spanned between their vertices.
 */
function sampleFaces({ shape, matrix }: PlacedMesh, samples: number): Float64Array {
  const { positions, indices } = shape;
  const isSurface = modeOf(shape) === 'triangles';
  const elements = elementCount(shape);
  const faces = isSurface ? elements / CORNERS.triangles : samples;
  const taken = Math.min(faces, samples);
  const weight = (mirrors(matrix) ? -faces : faces) / taken;
  const normals = new Float64Array(3 * taken);
  const corners = new Float64Array(9);
  // No vectors are made, as this runs once and mostly before the engine has optimised it.
  for (let sample = 0; sample < taken; sample++) {
    const face = taken === faces ? sample : pick(sample, 0, faces);
    for (let corner = 0; corner < 3; corner++) {
      const element = isSurface ? face * 3 + corner : pick(sample, corner, elements);
      place(corners, 3 * corner, matrix, positions, 3 * (indices ? indices[element] : element));
    }
    setNormal(normals, 3 * sample, corners, weight);
  }
  return normals;
}

const pick = (sample: number, stride: number, count: number) => Math.floor(((sample * STRIDES[stride]) % 1) * count);

/** Leaves out the translation, which no normal depends on. */
function place(points: Float64Array, to: number, matrix: Matrix, positions: Float32Array, from: number): void {
  const x = positions[from];
  const y = positions[from + 1];
  const z = positions[from + 2];
  for (let axis = 0; axis < 3; axis++)
    points[to + axis] = matrix[axis] * x + matrix[4 + axis] * y + matrix[8 + axis] * z;
}

function setNormal(normals: Float64Array, at: number, corners: Float64Array, scale: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const ahead = (corners[3 + u] - corners[u]) * (corners[6 + v] - corners[v]);
    normals[at + axis] = scale * (ahead - (corners[3 + v] - corners[v]) * (corners[6 + u] - corners[u]));
  }
}
