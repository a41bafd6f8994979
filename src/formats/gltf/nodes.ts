// Builds the node tree of one scene, with all that hangs on it.

import { ModelError } from '../../core/errors.js';
import { memoize } from '../../core/remember.js';
import type { ModelNode, ModelSkin } from '../model.js';
import { readCamera, readLight } from './cameras-and-lights.js';
import { childrenOf } from './hierarchy.js';
import { MeshReader, readWeights } from './meshes.js';
import type { GltfObject } from './object.js';
import type { GltfSource } from './source.js';
import { IDENTITY, moveInstances, readInstances, readTransform, worldMatrixOf } from './transforms.js';

/** A posed node keeps its own positions, normals and tangents. */
const POSED_VERTEX_BYTES = 40;
const POSED_JOINT_BYTES = 128;

export class NodeReader {
  readonly roots: ModelNode[] = [];
  readonly cameraFaults: string[] = [];
  readonly nodes = new Map<GltfObject, ModelNode>();
  readonly #source: GltfSource;
  readonly #tops: Map<GltfObject, GltfObject>;
  readonly #meshes: MeshReader;
  readonly #lights = memoize((root: GltfObject) => root.child('extensions').child('KHR_lights_punctual'));
  /** By `KHR_node_visibility`, their own or an ancestor's. They keep their places, cameras and joints. */
  readonly #hidden = new Set<ModelNode>();
  #hasMesh = false;

  constructor(source: GltfSource, tops: Map<GltfObject, GltfObject>) {
    this.#source = source;
    this.#tops = tops;
    this.#meshes = new MeshReader(source);
  }

  async readScene(roots: readonly GltfObject[]): Promise<void> {
    for (const root of roots) this.#addTree(root);
    for (const [object, node] of [...this.nodes]) {
      const isShown = !this.#hidden.has(node);
      if (isShown && object.hasLink('mesh')) await this.#attachMesh(object, node);
      node.camera = this.#camera(object.optionalLink('camera', 'cameras'));
      if (!isShown) continue;
      const light = object.extension('KHR_lights_punctual')?.link('light', 'lights', this.#lights(object.root));
      node.light = light && readLight(light);
    }
  }

  /** For a file that has meshes but no nodes. */
  async readLooseMeshes(root: GltfObject): Promise<void> {
    for (const object of root.children('meshes')) {
      const node: ModelNode = { name: object.name, children: [] };
      this.roots.push(node);
      await this.#attachMesh(object, node, object);
    }
  }

  refuseEmpty(): void {
    if (this.#hasMesh) return;
    const hint = this.#hidden.size > 0 ? ' outside the nodes that KHR_node_visibility hides' : '';
    throw new ModelError(`the model is empty: its scene has no points, lines or triangles to draw${hint}`);
  }

  /** Adds bare nodes, down to any that are there already. */
  #addTree(top: GltfObject): void {
    const waiting = [{ object: top, siblings: this.roots, parent: IDENTITY, hidden: false }];
    for (const { object, siblings, parent, hidden: isBelowHidden } of waiting) {
      if (this.nodes.has(object)) continue;
      const node: ModelNode = { name: object.name, ...readTransform(object), children: [] };
      const world = worldMatrixOf(object, node, parent);
      this.nodes.set(object, node);
      siblings.push(node);
      const hidden = isBelowHidden || object.extension('KHR_node_visibility')?.json.visible === false;
      if (hidden) this.#hidden.add(node);
      for (const child of childrenOf(object))
        waiting.push({ object: child, siblings: node.children, parent: world, hidden });
    }
  }

  async #attachMesh(object: GltfObject, node: ModelNode, meshObject = object.link('mesh', 'meshes')): Promise<void> {
    const { budget } = this.#source;
    const use = await this.#meshes.read(meshObject);
    if (!use) return;
    const instances = await readInstances(object, this.#source);
    const copies = instances ? instances.length / 16 : 1;
    if (copies === 0) return;
    budget.spend('gltfDraws', copies * use.mesh.primitives.length, object);
    budget.spend('gltfVertices', copies * use.work, object);
    this.#hasMesh = true;

    const skinObject = object.optionalLink('skin', 'skins');
    const skin = skinObject && use.joints > 0 ? await this.#skin(skinObject) : undefined;
    if (skin && use.joints > skin.joints.length) {
      throw meshObject.error(
        `has joint index ${use.joints - 1}, but ${skinObject?.path} has ${skin.joints.length} joints`,
      );
    }
    const weights = use.weights.length > 0 ? readWeights(object, use.weights) : undefined;
    if (skin || weights) {
      budget.spend(
        'gltfBytes',
        use.vertices * POSED_VERTEX_BYTES + (skin?.joints.length ?? 0) * POSED_JOINT_BYTES,
        object,
      );
    }
    const moved = skin ? undefined : await this.#meshes.recentred(meshObject);
    if (moved && instances) moveInstances(instances, moved.centre);
    if (instances && !this.#source.accessors.allFinite(instances)) {
      throw object.error('has an instance whose transform is not finite');
    }
    Object.assign(node, { mesh: moved?.mesh ?? use.mesh, meshOrigin: moved?.centre, instances, skin, weights });
  }

  readonly #skin = memoize(async (skin: GltfObject): Promise<ModelSkin> => {
    const joints = skin.links('joints', 'nodes').map((joint) => {
      // Some exporters leave the skeleton out of the scene.
      if (!this.nodes.has(joint)) this.#addTree(this.#tops.get(joint) as GltfObject);
      if (!this.nodes.has(joint)) this.#addTree(joint);
      return this.nodes.get(joint) as ModelNode;
    });
    const accessor = skin.optionalLink('inverseBindMatrices', 'accessors');
    if (!accessor) {
      const identities = this.#source.budget.allocate(Float32Array, 16 * joints.length, skin);
      for (let i = 0; i < joints.length; i++) identities.set(IDENTITY, 16 * i);
      return { joints, inverseBindMatrices: identities };
    }
    const matrices = await this.#source.accessors.finite(accessor, 'MAT4', joints.length);
    if (matrices.length < 16 * joints.length) {
      throw skin.error(`has ${joints.length} joints, but ${matrices.length / 16} inverse bind matrices`);
    }
    return { joints, inverseBindMatrices: matrices };
  });

  /** A camera that cannot be used does not stop the model. */
  readonly #camera = memoize((camera: GltfObject | undefined) => {
    try {
      return camera && readCamera(camera);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.cameraFaults.push(error.message);
      this.#source.warnings.add(`a camera is left out: ${error.message}`);
      return undefined;
    }
  });
}
