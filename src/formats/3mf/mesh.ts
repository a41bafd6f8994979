// Turns an object's triangles into primitives: one for each texture, and one each for coloured and plain triangles.

import { ModelError } from '../../core/errors.js';
import { remember } from '../../core/remember.js';
import { type ElementRun, NONE } from '../mesh/polygons.js';
import { PrimitiveBuilder } from '../mesh/primitive-builder.js';
import { recentre } from '../mesh/recentre.js';
import type { ModelNode, ModelPrimitive } from '../model.js';
import type { Look, Palette } from './palette.js';
import type { PartObject } from './part.js';

/** `hidden` marks the triangles to leave out. The rest are shaded flat, as 3MF has no normals. */
export async function buildMesh(
  object: PartObject,
  palette: Palette,
  hidden?: Uint8Array,
): Promise<Pick<ModelNode, 'mesh' | 'meshOrigin'>> {
  const positions = object.positions.view();
  const corners = object.corners.view();
  const stray = corners.find((vertex) => 3 * vertex >= positions.length);
  if (stray !== undefined) {
    throw new ModelError(
      `object ${object.id}: a triangle has the vertex index ${stray}, but there are ${positions.length / 3} vertices`,
    );
  }
  const origin = recentre(positions, corners);
  const { runsByLook, ...paint } = paintTriangles(object, palette, hidden);
  const none = new Int32Array(0);
  const builder = new PrimitiveBuilder({
    ...paint,
    positions,
    colors: palette.colors.view(),
    uvs: palette.uvs.view(),
    normals: new Float32Array(0),
    starts: new Int32Array(corners.length / 3 + 1).map((_, triangle) => 3 * triangle),
    cornerPositions: corners,
    cornerNormals: none,
    smoothing: none,
  });
  const primitives: ModelPrimitive[] = [];
  for (const [look, runs] of runsByLook) {
    const primitive = builder.build(runs);
    if (primitive) primitives.push({ ...primitive, material: await look?.() });
  }
  if (primitives.length === 0) return {};
  return { mesh: { name: object.name, primitives }, meshOrigin: origin.some(Boolean) ? origin : undefined };
}

function paintTriangles({ corners, paints, group, index }: PartObject, palette: Palette, hidden?: Uint8Array) {
  const properties = paints.view();
  const usual = [group, index, index, index];
  const propertiesOf = (triangle: number) =>
    (properties[4 * triangle] ?? NONE) === NONE ? usual : properties.subarray(4 * triangle, 4 * triangle + 4);
  const first = propertiesOf(0);
  const count = corners.length / 3;
  let isUniform = true;
  for (let triangle = 0; isUniform && triangle < Math.min(count, properties.length / 4 + 1); triangle++) {
    isUniform = propertiesOf(triangle).every((value, at) => value === first[Math.min(at, 1)]);
  }
  // An object of one colour gets a material of that colour, and needs none at its vertices.
  const whole = isUniform ? palette.uniformLook(first[0], first[1]) : undefined;
  const isPainted = !whole && !(isUniform && first[0] === NONE);
  const [cornerColors, cornerUvs] = [0, 0].map(() => new Int32Array(isPainted ? corners.length : 0).fill(NONE));

  const runsByLook = new Map<Look | undefined, ElementRun[]>();
  for (let triangle = 0; triangle < count; triangle++) {
    if (hidden?.[triangle]) continue;
    const look = isPainted ? palette.paint(propertiesOf(triangle), cornerColors, cornerUvs, 3 * triangle) : whole;
    const runs = remember(runsByLook, look, () => []);
    const last = runs.at(-1);
    if (last?.end === triangle) last.end++;
    else runs.push({ mode: 'triangles', first: triangle, end: triangle + 1 });
  }
  return { runsByLook, cornerColors, cornerUvs };
}
