import { remember } from '../../core/remember.js';
import type { Rasterizer, Rect, RenderTarget } from '../../index.js';
import type { Environment } from '../environment/environment.js';
import { boundsOf } from '../framing.js';
import { ShaderMaterial } from '../materials/shader.js';
import type { Mesh } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { SceneNode } from '../node.js';
import { groundUnder } from './ground.js';
import { MeshDrawer } from './mesh-drawer.js';
import { Resources } from './resources.js';
import { type Casters, ShadowMaps } from './shadow-maps.js';
import { shrunkTo } from './size.js';
import { Snapshot } from './snapshot.js';
import { Surroundings } from './surroundings.js';

const CLOUD_PIXELS = 2 ** 25;

/** Something that a part of the renderer keeps between frames. */
export interface Kept {
  /** Lets go of these meshes, which have left the scene. */
  release?(meshes: Mesh[]): void;
  dispose(): void;
}

/** All that a renderer keeps from one frame to the next. */
export class RetainedState {
  readonly rasterizer: Rasterizer;
  readonly resources: Resources;
  readonly meshDrawer: MeshDrawer;
  readonly shadowMaps: ShadowMaps;
  readonly #kept = new Map<unknown, Kept>();
  #casters = { snapshot: new Snapshot(), revision: 0 };
  #surroundings: Surroundings | undefined;
  #ground: { mesh: PlacedMesh; revision: number } | undefined;
  #cloudTarget: RenderTarget | undefined;

  constructor(rasterizer: Rasterizer) {
    this.rasterizer = rasterizer;
    this.resources = new Resources(rasterizer);
    this.meshDrawer = new MeshDrawer(rasterizer, this.resources);
    this.shadowMaps = new ShadowMaps(rasterizer, this.meshDrawer);
  }

  /** This renderer's one instance of a class, which is made when it is first asked for. */
  keep<Instance extends Kept>(Class: new (retained: RetainedState) => Instance): Instance {
    return remember(this.#kept, Class, () => new Class(this)) as Instance;
  }

  /** `meshes` are in world space. */
  casters(meshes: PlacedMesh[]): Casters {
    const { snapshot } = this.#casters;
    const materials = new Set(meshes.map(({ node }) => node.material));
    for (const { node, shape, matrix } of meshes) {
      snapshot.noteAll([node.material, shape, shape.revision]);
      snapshot.noteAll(matrix);
    }
    for (const material of materials) snapshot.noteMaterial(material);
    // A custom shader may move its vertices with any uniform.
    if (snapshot.takeChanged() || [...materials].some((material) => material instanceof ShaderMaterial)) {
      this.#casters.revision++;
    }
    return { meshes, revision: this.#casters.revision };
  }

  /** Only the last environment's maps are kept. */
  surroundings({ image }: Environment): Surroundings {
    if (!this.#surroundings || this.#surroundings.image !== image) {
      const fresh = new Surroundings(this.rasterizer, image);
      this.#surroundings?.dispose();
      this.#surroundings = fresh;
    }
    return this.#surroundings;
  }

  ground(scene: SceneNode, { meshes, revision }: Casters): PlacedMesh | undefined {
    if (this.#ground?.revision !== revision) {
      if (this.#ground) this.resources.release([this.#ground.mesh.node]);
      this.#ground = undefined;
      const bounds = boundsOf(scene);
      if (bounds) this.#ground = { mesh: groundUnder(this.rasterizer, this.meshDrawer, meshes, bounds), revision };
    }
    return this.#ground?.mesh;
  }

  /** A cleared target of the picture's size, or of its shape if the picture is very large. */
  cloudTarget(picture: Rect): RenderTarget {
    const { width, height } = shrunkTo(CLOUD_PIXELS, picture);
    this.#cloudTarget ??= this.rasterizer.createRenderTarget({ width, height });
    const target = this.#cloudTarget;
    if (target.width !== width || target.height !== height) target.resize(width, height);
    this.rasterizer.clear({ target });
    return target;
  }

  release(meshes: Mesh[]): void {
    this.resources.release(meshes);
    this.#casters.snapshot = new Snapshot();
    for (const kept of this.#kept.values()) kept.release?.(meshes);
  }

  dispose(): void {
    for (const kept of this.#kept.values()) kept.dispose();
    for (const owner of [this.resources, this.shadowMaps, this.#surroundings, this.#cloudTarget]) owner?.dispose();
  }
}
