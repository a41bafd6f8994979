// A section cuts the shapes themselves, so shadows, occlusion and edges need know nothing of it.

import { remember } from '../../core/remember.js';
import { leavesMark } from '../hull.js';
import { type Body, bodiesOf, memoizeByShapes } from '../mesh/bodies.js';
import type { Shape } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { capOf, type PlacedContours } from '../section/cap.js';
import { clipShape } from '../section/clip.js';
import { type Contour, contoursOf } from '../section/contours.js';
import type { SectionSettings } from '../section/options.js';
import { CuttingPlane } from '../section/plane.js';
import { isFace } from './face-offset.js';
import type { Settings } from './options.js';

/** What a plane leaves of a body. */
interface Cut {
  /** For each of its shapes, unless nothing is left. */
  shapes: (Shape | undefined)[];
  contours: Contour[];
}

/** The cuts of some shapes in the last frame that had them, by plane. Each instance has its own. */
const lastCuts = memoizeByShapes(() => ({ byPlane: new Map<string, Cut>() }));
/** The last cap that a cut was the first part of, and all that it was made from. */
const lastCaps = new WeakMap<Contour[], { inputs: unknown[]; cap: PlacedMesh | undefined }>();

/** What the frame's section plane leaves of meshes in world space, with the cap that closes them. */
export function cutMeshes(meshes: PlacedMesh[], { section }: Settings): PlacedMesh[] {
  if (!section) return meshes;
  const visible = meshes.filter(leavesMark);
  const marks = visible.filter((mesh) => !isFace(mesh));
  const bodies = [
    ...bodiesOf(visible),
    ...marks.map((mesh): Body => ({ matrix: mesh.matrix, meshes: [mesh], shapes: [mesh.shape] })),
  ];

  const remains = new Map<PlacedMesh, Shape | undefined>();
  const crossed: PlacedContours[] = [];
  const used = new Map<ReturnType<typeof lastCuts>, Map<string, Cut>>();
  for (const body of bodies) {
    const { matrix, shapes } = body;
    const plane = new CuttingPlane(section.point, section.normal, matrix, shapes);
    const last = lastCuts(shapes);
    const byPlane = remember(used, last, () => new Map());
    const cut = remember(byPlane, plane.key, () => last.byPlane.get(plane.key) ?? cutBody(body, plane));
    for (const [index, mesh] of body.meshes.entries()) remains.set(mesh, cut.shapes[index]);
    if (cut.contours.length > 0) crossed.push({ contours: cut.contours, matrix });
  }
  for (const [last, byPlane] of used) last.byPlane = byPlane;

  const cap = crossed.length > 0 && rememberedCap(crossed, section);
  const kept = visible.flatMap((mesh) => {
    const shape = remains.get(mesh);
    return shape ? [{ ...mesh, shape }] : [];
  });
  return cap ? [...kept, { ...cap, id: meshes.length + 1 }] : kept;
}

function cutBody({ meshes, shapes }: Body, plane: CuttingPlane): Cut {
  const sides = shapes.map((shape) => plane.sideOf(shape));
  const left = shapes.map((shape, index) => {
    if (sides[index] !== 'across') return sides[index] === 'below' ? shape : undefined;
    const clipped = clipShape(shape, plane);
    return clipped.positions.length > 0 ? clipped : undefined;
  });
  return { shapes: left, contours: isFace(meshes[0]) && sides.includes('across') ? contoursOf(shapes, plane) : [] };
}

/** The same mesh for as long as nothing moves, so that shadow maps and uploads hold. */
function rememberedCap(cuts: PlacedContours[], section: SectionSettings): PlacedMesh | undefined {
  const inputs = [
    ...section.normal,
    ...section.color,
    ...cuts.flatMap(({ contours, matrix }) => [contours, ...matrix]),
  ];
  let last = lastCaps.get(cuts[0].contours);
  if (last?.inputs.length !== inputs.length || last.inputs.some((input, at) => input !== inputs[at])) {
    last = { inputs, cap: capOf(cuts, section) };
    lastCaps.set(cuts[0].contours, last);
  }
  return last.cap;
}
