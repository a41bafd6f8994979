import { ModelError } from '../../core/errors.js';
import { quote } from '../../core/quote.js';
import { generateNormals } from '../mesh/normals.js';
import { plainMaterial } from '../mesh/plain-material.js';
import { PrimitiveBuilder } from '../mesh/primitive-builder.js';
import { recentre } from '../mesh/recentre.js';
import type { Model, ModelMaterial, ModelNode, ModelPrimitive } from '../model.js';
import type { SideFiles } from '../side-files.js';
import { isText, NOT_TEXT, toUtf8 } from '../text-scanner.js';
import type { Warnings } from '../warnings.js';
import { withOneSidedRuns } from './back-faces.js';
import { joinColorMaterials } from './face-colors.js';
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
  const loader = new MaterialLoader(files, warnings);
  const libraries = new Set<string>();
  const geometry = readObjGeometry(text, libraries, warnings);
  await loader.addLibraries(libraries, name);
  const { mesh } = geometry;
  if (mesh.cornerPositions.length === 0) throw new ModelError('the model is empty: it has no vertices or faces');
  const origin = recentre(mesh.positions, mesh.cornerPositions);
  if (geometry.runs.some(({ mode }) => mode === 'triangles')) generateNormals(mesh);

  const materialKeys = new Set(geometry.runs.map(({ material }) => material));
  const materials = await loader.load(materialKeys, mesh.cornerColors.length > 0);
  const sidesMayDiffer = materials.size > 0 || mesh.cornerColors.length > 0;
  const runs = sidesMayDiffer ? withOneSidedRuns(mesh, geometry.runs) : geometry.runs;
  warnOfUnmappedTextures(runs, materials, warnings);
  joinColorMaterials(mesh, runs, materials);

  const builder = new PrimitiveBuilder(mesh);
  const objects = groupBy(runs, ({ object }) => object);
  const numbers = new Map<ModelMaterial | undefined, number>([...materials.values()].map((each, at) => [each, at]));
  const drawKey = ({ mode, textured, oneSided, material }: ObjRun) =>
    `${mode} ${textured} ${oneSided} ${numbers.get(materials.get(material))}`;
  const nodes: ModelNode[] = [];
  for (const [object, objectRuns] of objects.size > MAX_OBJECTS ? new Map([['', runs]]) : objects) {
    const primitives: ModelPrimitive[] = [];
    for (const drawRuns of groupBy(objectRuns, drawKey).values()) {
      const built = builder.build(drawRuns);
      const primitive = built && withMaterial(built, materials.get(drawRuns[0].material));
      if (primitive) primitives.push(drawRuns[0].oneSided ? frontOf(primitive) : primitive);
    }
    if (primitives.length > 0) nodes.push({ name: object, mesh: { name: object, primitives }, children: [] });
  }
  if (nodes.length === 0) {
    throw new ModelError('the model is empty: every element has no area, or a vertex that is not a finite number');
  }
  return { nodes, origin, warnings: warnings.list };
}

function warnOfUnmappedTextures(runs: ObjRun[], materials: Map<string, ModelMaterial>, warnings: Warnings): void {
  const mapped = new Set(runs.filter(({ textured }) => textured).map(({ material }) => material));
  for (const [name, { colorMap }] of materials) {
    if (!colorMap || mapped.has(name)) continue;
    warnings.add(
      `texture ${quote(colorMap.image.name)} is left out: the faces that use it have no texture coordinates`,
    );
  }
}

function frontOf(primitive: ModelPrimitive): ModelPrimitive {
  const { material = plainMaterial({ color: primitive.colors ? [1, 1, 1] : [PALE, PALE, PALE], isDefault: true }) } =
    primitive;
  return { ...primitive, material: { ...material, doubleSided: false } };
}

/**
 * A white surface shows by its shading, but lines and points without normals have none, and would vanish on a white
 * page. Those that the file gives no colour of their own are left to the default grey.
 */
function withMaterial(primitive: ModelPrimitive, material: ModelMaterial | undefined): ModelPrimitive {
  const { mode, normals, uvs, colors } = primitive;
  // Colours beside a texture are a coarse copy of it, not a tint.
  if (uvs && material?.colorMap) return { ...primitive, colors: undefined, material };
  const isShaded = mode === 'triangles' || normals;
  if (isShaded || colors?.some((value) => value < 1)) return { ...primitive, material };
  const hasMap = uvs && (material?.opacityMap || material?.emissiveMap);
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
