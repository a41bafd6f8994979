import { LimitError, ModelError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/quote.js';
import { memoize } from '../../core/remember.js';
import { allowance } from '../allowance.js';
import type { ZipEntry } from '../archive/directory.js';
import type { Zip } from '../archive/zip.js';
import type { Model, ModelMaterial, ModelMesh, ModelNode } from '../model.js';
import type { SideFiles } from '../side-files.js';
import type { Warnings } from '../warnings.js';
import { buildMesh } from './mesh.js';
import { Palette } from './palette.js';
import { ModelPart, type PartObject, type Placement } from './part.js';
import { helperTriangles, isHelper, type ObjectSettings, readSettings, type Volume } from './slicers.js';
import { readXml } from './xml.js';

/** An object, read once however often it is placed. The costs are those of one copy with all its components. */
interface Assembly {
  node: Omit<ModelNode, 'children'>;
  children: Placed[];
  /** For the meshes below it that have none. SolidWorks colours a part so, although the standard forbids it. */
  material?: ModelMaterial;
  depth: number;
  draws: number;
  vertices: number;
}

interface Placed {
  assembly: Assembly;
  name?: string;
  matrix?: number[];
}

const MAX_DEPTH = 256;

/** Gives a node for each build item and each component, in millimetres. Only the parts that these name are unpacked. */
export async function parse3mf(zip: Zip, fileBytes: number, files: SideFiles, warnings: Warnings): Promise<Model> {
  const items = await new Assembler(zip, fileBytes, files, warnings).readBuild();
  const { draws, vertices } = costOf(items);
  if (vertices === 0) {
    const isSliced = zip.entries.some(({ path }) => /\.gcode$/i.test(path));
    const reason = isSliced
      ? 'it holds only G-code; save the project in the slicer instead'
      : 'its build has no triangles';
    throw new ModelError(`the model is empty: ${reason}`);
  }
  checkCost(draws, 'copies of objects to draw', LIMITS.gltfDraws, fileBytes);
  checkCost(vertices, 'vertices to draw', LIMITS.gltfVertices, fileBytes);
  return { nodes: toNodes(items), origin: [0, 0, 0], up: 'z', warnings: warnings.list };
}

function checkCost(need: number, unit: string, limit: Parameters<typeof allowance>[0], fileBytes: number): void {
  const most = allowance(limit, fileBytes);
  if (need > most)
    throw new LimitError(`the model has more than ${most} ${unit}, the limit for a file of ${fileBytes} bytes`);
}

function toNodes(items: Placed[]): ModelNode[] {
  const painted = memoize((mesh: ModelMesh) =>
    memoize((material: ModelMaterial) => ({
      ...mesh,
      primitives: mesh.primitives.map((primitive) => (primitive.material ? primitive : { ...primitive, material })),
    })),
  );
  const toNode = (
    { assembly: { node, children, material }, name, matrix }: Placed,
    above?: ModelMaterial,
  ): ModelNode => ({
    ...node,
    name: name ?? node.name,
    matrix,
    mesh: node.mesh && above ? painted(node.mesh)(above) : node.mesh,
    children: children.map((child) => toNode(child, material ?? above)),
  });
  return items.map((item) => toNode(item));
}

function costOf(placed: Placed[]): Pick<Assembly, 'depth' | 'draws' | 'vertices'> {
  const cost = { depth: 0, draws: 0, vertices: 0 };
  for (const { assembly } of placed) {
    cost.depth = Math.max(cost.depth, assembly.depth);
    cost.draws += assembly.draws;
    cost.vertices += assembly.vertices;
  }
  return cost;
}

class Assembler {
  readonly #zip: Zip;
  readonly #files: SideFiles;
  readonly #warnings: Warnings;
  readonly #countObject: () => void;
  readonly #root: ZipEntry;
  readonly #settings: Map<number, ObjectSettings>;
  /** Undefined while an object's components are being read. */
  readonly #assemblies = new Map<PartObject, Assembly | undefined>();

  constructor(zip: Zip, fileBytes: number, files: SideFiles, warnings: Warnings) {
    let objects = 0;
    this.#countObject = () => checkCost(++objects, 'objects, items and components', LIMITS.gltfDraws, fileBytes);
    this.#zip = zip;
    this.#files = files;
    this.#warnings = warnings;
    this.#root = rootPart(zip);
    this.#settings = readSettings(zip);
  }

  readBuild(): Promise<Placed[]> {
    return this.#placeAll(this.#read(this.#root).part.items, this.#root, [], 0);
  }

  readonly #read = memoize((entry: ZipEntry) => {
    const part = new ModelPart(this.#warnings, this.#countObject);
    readXml(this.#zip, entry, part);
    return { part, palette: new Palette(part.properties, this.#files, this.#warnings) };
  });

  async #placeAll(placements: Placement[], from: ZipEntry, volumes: Volume[], depth: number): Promise<Placed[]> {
    const volumesById = new Map(volumes.map((volume) => [volume.id, volume]));
    const placed: Placed[] = [];
    for (const [at, { id, path, matrix }] of placements.entries()) {
      // One mesh may be placed twice, as a solid and as a modifier.
      const volume = volumes[at]?.id === id ? volumes[at] : volumesById.get(id);
      if (volume && isHelper(volume, this.#warnings)) continue;
      const entry = path ? this.#zip.index.find(path) : from;
      if (!entry) throw new ModelError(`the part ${quote(path as string)} is missing`);
      const object = this.#read(entry).part.objects.get(id);
      if (!object) throw new ModelError(`${quote(entry.path)} has no object ${id}`);
      if (object.isHelper) continue;
      const assembly = this.#assemblies.get(object) ?? (await this.#assemble(object, entry, depth));
      if (depth + assembly.depth > MAX_DEPTH) throw tooDeep();
      if (assembly.vertices > 0) placed.push({ assembly, name: volume?.name, matrix });
    }
    return placed;
  }

  async #assemble(object: PartObject, entry: ZipEntry, depth: number): Promise<Assembly> {
    if (this.#assemblies.has(object))
      throw new ModelError(`the components form a cycle: object ${object.id} contains itself`);
    if (depth === MAX_DEPTH) throw tooDeep();
    this.#assemblies.set(object, undefined);
    const settings = entry === this.#root ? this.#settings.get(object.id) : undefined;
    const { name = object.name, volumes = [] } = settings ?? {};
    const hidden = helperTriangles(volumes, object.corners.length / 3, this.#warnings);
    const { palette } = this.#read(entry);
    const own = await buildMesh(object, palette, hidden);
    const children = await this.#placeAll(object.components, entry, volumes, depth + 1);
    const primitives = own.mesh?.primitives ?? [];
    const below = costOf(children);
    const assembly = {
      node: { name, ...own },
      children,
      material: children.length > 0 ? await palette.uniformLook(object.group, object.index)?.() : undefined,
      depth: below.depth + 1,
      draws: below.draws + Math.max(1, primitives.length),
      vertices: primitives.reduce((sum, { indices }) => sum + (indices?.length ?? 0), below.vertices),
    };
    this.#assemblies.set(object, assembly);
    return assembly;
  }
}

const tooDeep = () => new LimitError(`components lie more than ${MAX_DEPTH} deep in one another`);

/** The package's relationships name it. Where they are missing or wrong, it has its usual name or is the only one. */
function rootPart(zip: Zip): ZipEntry {
  let root: ZipEntry | undefined;
  const relationships = zip.index.at('_rels/.rels');
  if (relationships) {
    readXml(zip, relationships, {
      open(_, { Type = '', Target = '' }) {
        if (Type.endsWith('/3dmodel')) root ??= zip.index.find(Target);
      },
    });
  }
  const parts = zip.entries.filter(({ path }) => /\.model$/i.test(path));
  root ??= parts.find(({ path }) => /(^|\/)3dmodel\.model$/i.test(path)) ?? (parts.length === 1 ? parts[0] : undefined);
  if (!root) throw new ModelError('the 3MF package has no model part, such as "3D/3dmodel.model"');
  return root;
}
