// The depths that each light sees. A map is drawn again only when its light or the meshes have changed.

import { mat4 } from 'gl-matrix';
import { CUBE_FACES } from '../../core/cube.js';
import type { Rasterizer, RenderTarget } from '../../index.js';
import { PerspectiveCamera } from '../camera.js';
import { DirectionalLight, type Light, SpotLight } from '../light.js';
import { ShaderMaterial } from '../materials/shader.js';
import {
  column,
  cross,
  DEGREE,
  inverse,
  type Matrix,
  multiply,
  newMatrix,
  normalized,
  scaled,
  translation,
  type Vec3,
} from '../math.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { Placed } from '../node.js';
import { drawDepths, seenFrom } from './depth-pass.js';
import { boxAround, type DepthRange, depthRange, GREATEST_RATIO } from './depth-range.js';
import type { MeshDrawer } from './mesh-drawer.js';
import { Snapshot } from './snapshot.js';

/** In texels: how far off the surface shadows.glsl looks. */
const NORMAL_OFFSET = 1.8;
const POLYGON_OFFSET = { factor: 1.5, units: 16 };
/** A wider cone would spread a flat map too thin, and gets a cube. */
const WIDEST_FLAT_CONE = 65;
const CLIP_TO_TEXTURE: Matrix = [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0.5, 0.5, 0.5, 1];

export interface ShadowMap {
  target: RenderTarget;
  cube: boolean;
  worldToMap: Matrix;
  /** See shadows.glsl. */
  fit: Vec3;
}

/** The meshes of a frame in world space, with a number that changes when they do. */
export interface Casters {
  meshes: PlacedMesh[];
  revision: number;
}

interface Lens {
  projection: Matrix;
  /** If there is one, the map holds depths times this, in place of what the projection gives. */
  linearScale?: number;
}

export class ShadowMaps {
  readonly #rasterizer: Rasterizer;
  readonly #meshDrawer: MeshDrawer;
  readonly #maps = new Map<Light, { map: ShadowMap; snapshot: Snapshot; used: boolean }>();

  constructor(rasterizer: Rasterizer, meshDrawer: MeshDrawer) {
    this.#rasterizer = rasterizer;
    this.#meshDrawer = meshDrawer;
  }

  /** `light` is in world space. */
  of(light: Placed<Light>, { meshes, revision }: Casters, size: number): ShadowMap {
    const { node, matrix } = light;
    const cone = node instanceof SpotLight ? node.outerAngle : 180;
    const cube = !(node instanceof DirectionalLight) && cone > WIDEST_FLAT_CONE;
    const width = cube ? Math.ceil(size / 2) : size;
    const known = this.#maps.get(node);
    const snapshot = known?.snapshot ?? new Snapshot();
    snapshot.noteAll([revision, cone, width, ...matrix]);
    if (!snapshot.takeChanged() && known) {
      known.used = true;
      return known.map;
    }

    this.#maps.delete(node);
    let target = known?.map.target;
    if (!target || known?.map.cube !== cube || target.width !== width) {
      target?.dispose();
      target = this.#rasterizer.createRenderTarget({ width, height: width, cube, depth: { filter: 'bilinear' } });
    }
    const map = cube ? this.#drawCube(target, column(matrix, 3), meshes) : this.#drawFlat(target, light, meshes);
    this.#maps.set(node, { map, snapshot, used: true });
    return map;
  }

  /** Frees the maps that have not been asked for since the last call. */
  sweep(): void {
    for (const [light, entry] of this.#maps) {
      if (!entry.used) {
        entry.map.target.dispose();
        this.#maps.delete(light);
      }
      entry.used = false;
    }
  }

  dispose(): void {
    for (const { map } of this.#maps.values()) map.target.dispose();
    this.#maps.clear();
  }

  #drawFlat(target: RenderTarget, { node, matrix }: Placed<Light>, meshes: PlacedMesh[]): ShadowMap {
    const back = normalized(column(matrix, 2));
    const right = normalized(cross(Math.abs(back[1]) < 0.99 ? [0, 1, 0] : [0, 0, 1], back));
    const view = inverse([...right, 0, ...cross(back, right), 0, ...back, 0, ...column(matrix, 3), 1]);
    const seen = seenFrom(view, meshes);
    const lens = node instanceof SpotLight ? coneAround(seen, node.outerAngle) : { projection: prismAround(seen) };
    const { projection, linearScale = 0 }: Lens = lens;
    this.#draw(target, 0, seen, lens);
    const texel = 2 / (Math.min(projection[0], projection[5]) * target.width);
    const worldToMap = multiply(CLIP_TO_TEXTURE, multiply(projection, view));
    return { target, cube: false, worldToMap, fit: [NORMAL_OFFSET * texel, linearScale, 0] };
  }

  #drawCube(target: RenderTarget, position: Vec3, meshes: PlacedMesh[]): ShadowMap {
    const worldToMap = translation(scaled(position, -1));
    const views = CUBE_FACES.map(({ out, x, y }) => inverse([...x, 0, ...y, 0, ...scaled(out, -1), 0, ...position, 1]));
    const faces = views.map((view) => seenFrom(view, meshes));
    const camera = new PerspectiveCamera({ fov: 90 });
    const ranges = faces.map((seen) => depthRange(seen, camera, 1));
    const near = Math.min(...ranges.map((range) => range.near));
    const far = Math.max(...ranges.map((range) => range.far));
    const lens = perspectiveLens(camera.fov, { near, far }, meshes);
    for (const [face, seen] of faces.entries()) this.#draw(target, face, seen, lens);
    const offset = (3 * NORMAL_OFFSET) / target.width;
    const fit: Vec3 = lens.linearScale
      ? [offset, lens.linearScale, 0]
      : [offset, far / (far - near), (-far * near) / (far - near)];
    return { target, cube: true, worldToMap, fit };
  }

  #draw(target: RenderTarget, face: number, meshes: PlacedMesh[], { projection, linearScale }: Lens): void {
    this.#rasterizer.clear({ target, face });
    const linear = linearScale ? { defines: { LINEAR_DEPTH: POLYGON_OFFSET.factor }, uniforms: { linearScale } } : {};
    drawDepths(this.#meshDrawer, meshes, projection, { target, face, polygonOffset: POLYGON_OFFSET }, linear);
  }
}

function coneAround(meshes: PlacedMesh[], outerAngle: number): Lens {
  const fov = 2 * outerAngle + 1;
  return perspectiveLens(fov, depthRange(meshes, new PerspectiveCamera({ fov }), 1), meshes);
}

/** A float keeps a linear depth at any ratio of scales, but it is slower to draw, and a custom shader would not write it. */
function perspectiveLens(fov: number, { near, far }: DepthRange, meshes: PlacedMesh[]): Lens {
  const linear = far > near * GREATEST_RATIO && !meshes.some(({ node }) => node.material instanceof ShaderMaterial);
  const projection = mat4.perspective(newMatrix(), fov * DEGREE, 1, near, linear ? Infinity : far) as number[];
  return { projection, linearScale: linear ? 1 / far : undefined };
}

function prismAround(meshes: PlacedMesh[]): Matrix {
  const { min, max } = boxAround(meshes);
  const room = 0.01 * Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]) || 1;
  const [left, bottom, back] = min.map((value) => value - room);
  const [right, top, front] = max.map((value) => value + room);
  return mat4.ortho(newMatrix(), left, right, bottom, top, -front, -back) as number[];
}
