import { ModelError } from '../../core/errors.js';
import { generateNormals } from '../mesh/normals.js';
import { PrimitiveBuilder } from '../mesh/primitive-builder.js';
import { recentre } from '../mesh/recentre.js';
import type { BlinnPhongMaterial, Model, ModelNode, ModelPrimitive } from '../model.js';
import type { SideFiles } from '../side-files.js';
import { isText, NOT_TEXT, toUtf8 } from '../text-scanner.js';
import type { Warnings } from '../warnings.js';
import { type ObjRun, readObjGeometry } from './geometry.js';
import { MaterialLoader } from './materials.js';

/** Each object costs a draw. Some exporters make one of every face; past this many, all are joined. */
const MAX_OBJECTS = 1000;
/** Linear, and just below the `Kd 0.8` that exporters write for a material that nobody has coloured. */
const PALE = 0.6;

/** Gives one node for each object, with one primitive for each material and kind of element. */
export async function parseObj(bytes: Uint8Array, name: string, files: SideFiles, warnings: Warnings): Promise<Model> {
  const text = toUtf8(bytes);
  if (!isText(text)) throw new ModelError(`this is not an OBJ model: ${NOT_TEXT}`);
  const { mesh, runs, libraries } = readObjGeometry(text, warnings);
  if (mesh.cornerPositions.length === 0) throw new ModelError('the model is empty: it has no vertices or faces');
  const origin = recentre(mesh.positions, mesh.cornerPositions);
  if (runs.some(({ mode }) => mode === 'triangles')) generateNormals(mesh);

  const materialNames = new Set(runs.map(({ material }) => material));
  const materials = await new MaterialLoader(files, warnings).load(libraries, materialNames, name);

  const builder = new PrimitiveBuilder(mesh);
  const objects = groupBy(runs, ({ object }) => object);
  const drawKey = ({ mode, textured, material }: ObjRun) => `${mode} ${textured} ${materials.get(material)?.name}`;
  const nodes: ModelNode[] = [];
  for (const [object, objectRuns] of objects.size > MAX_OBJECTS ? new Map([['', runs]]) : objects) {
    const primitives: ModelPrimitive[] = [];
    for (const drawRuns of groupBy(objectRuns, drawKey).values()) {
      const primitive = builder.build(drawRuns);
      if (primitive) primitives.push(withMaterial(primitive, materials.get(drawRuns[0].material)));
    }
    if (primitives.length > 0) nodes.push({ name: object, mesh: { name: object, primitives }, children: [] });
  }
  if (nodes.length === 0) {
    throw new ModelError('the model is empty: every element has no area, or a vertex that is not a finite number');
  }
  return { nodes, origin, warnings: warnings.list };
}

/**
 * A white surface shows by its shading, but lines and points without normals have none, and would vanish on a white
 * page. Those that the file gives no colour of their own are left to the default grey.
 */
function withMaterial(primitive: ModelPrimitive, material: BlinnPhongMaterial | undefined): ModelPrimitive {
  const { mode, normals, uvs, colors } = primitive;
  const isShaded = mode === 'triangles' || normals;
  if (isShaded || colors?.some((value) => value < 1)) return { ...primitive, material };
  const hasMap = uvs && (material?.colorMap || material?.opacityMap || material?.emissiveMap);
  const isPale =
    material?.opacity === 1 && material.color.every((value) => value >= PALE && value === material.color[0]);
  return { ...primitive, colors: undefined, material: isPale && !hasMap ? undefined : material };
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
