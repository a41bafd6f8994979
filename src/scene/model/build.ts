// Turns the plain data of a model file into a tree of nodes.

import { remember } from '../../core/remember.js';
import { oneOf } from '../../core/validate.js';
import type { Model, ModelCamera, ModelLight, ModelNode, ModelPrimitive, ModelSkin } from '../../formats/model.js';
import { type Camera, OrthographicCamera, PerspectiveCamera } from '../camera.js';
import { measureFileLights } from '../file-lights.js';
import { DirectionalLight, Light, PointLight, SpotLight } from '../light.js';
import { DEGREE, multiply, newMatrix, translation } from '../math.js';
import { elementCount, Mesh, modeOf, type Shape, type Skin } from '../mesh/mesh.js';
import { woundToMatchNormals } from '../mesh/normals.js';
import { SceneNode } from '../node.js';
import { Animator, type BuiltNode, type PoseOptions } from './animator.js';
import type { MaterialBuilder } from './materials.js';

export interface BuildOptions {
  /** The name of the root. */
  name?: string;
  /** The file's axis that is to point up. By default `y`. `auto` is z for STL and 3MF, and y for the other formats. */
  up?: 'y' | 'z' | 'auto';
}

export interface SceneModel {
  /** The model, in the file's own coordinates. */
  root: SceneNode;
  /** The file's axis that `root` turns upwards. */
  up: 'y' | 'z';
  /** Of all instances. */
  triangles: number;
  /** The file's own, in its order. They are nodes below `root`, as are the lights. */
  cameras: Camera[];
  lights: Light[];
  /** @internal What is wrong with each camera that is left out. */
  cameraFaults: string[];
  /** Durations are in seconds. */
  animations: { name: string; duration: number }[];
  /** The names of the file's scenes, of which `root` holds one. */
  scenes: string[];
  /** Sets the nodes as an animation has them at one time. What it does not move is at rest. */
  pose(options?: PoseOptions): void;
  /** Undoes `pose`. */
  rest(): void;
  /** @internal Runs synchronous work that may call `pose`, and then puts the present pose back. */
  keepingPose<T>(work: () => T): T;
}

/** From (x, y, z) to (x, z, -y). */
const Z_UP = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1];

/** The materials' images are empty until `materials` fills them. */
export function buildModel(
  model: Model,
  materials: MaterialBuilder,
  { name, up = 'y' }: BuildOptions = {},
): SceneModel {
  const axis = oneOf('up', up, ['y', 'z', 'auto']) === 'auto' ? (model.up ?? 'y') : (up as 'y' | 'z');
  const upright = axis === 'z' ? Z_UP : newMatrix();
  // The origin goes back on in float64, and cancels against the camera's position before anything is rounded.
  const root = new SceneNode({ name, matrix: multiply(upright, translation(model.origin)) });
  const built = buildNodes(model.nodes, root, materials);
  attachSkins(built);
  const cameras = attachCameras(built);
  measureFileLights(root);

  const { animations = [], scenes = [], cameraFaults = [] } = model;
  const animator = new Animator(animations, built);
  const nodes = [...root.traverse()];
  return {
    root,
    up: axis,
    triangles: nodes.reduce((sum, node) => sum + countTriangles(node), 0),
    cameras,
    cameraFaults,
    lights: nodes.filter((node) => node instanceof Light),
    animations: animations.map(({ name, duration }) => ({ name, duration })),
    scenes,
    pose: (options) => animator.pose(options),
    rest: () => animator.rest(),
    keepingPose: (work) => animator.keepingPose(work),
  };
}

function buildNodes(sources: ModelNode[], root: SceneNode, materials: MaterialBuilder): Map<ModelNode, BuiltNode> {
  const built = new Map<ModelNode, BuiltNode>();
  const parts = new Map<ModelPrimitive, Pick<Mesh, 'shape' | 'material'>>();
  const waiting = sources.map((source) => ({ source, parent: root }));
  for (const { source, parent } of waiting) {
    const {
      name,
      matrix,
      translation: position,
      rotation,
      scale,
      mesh,
      meshOrigin,
      weights,
      instances,
      light,
    } = source;
    const node = new SceneNode(matrix ? { name, matrix } : { name, position, rotation, scale });
    parent.add(node);
    const meshes = (mesh?.primitives ?? []).map((primitive) => {
      const part = remember(parts, primitive, () => ({
        shape: toShape(primitive),
        material: materials.build(primitive),
      }));
      return new Mesh({
        name: mesh?.name,
        ...part,
        position: meshOrigin,
        morphWeights: weights && [...weights],
        instances,
      });
    });
    for (const child of meshes) node.add(child);
    if (light) node.add(toLight(light));
    built.set(source, { node, meshes });
    for (const child of source.children) waiting.push({ source: child, parent: node });
  }
  return built;
}

function toShape({ material, influences = [], targets, ...arrays }: ModelPrimitive): Shape {
  const shape = { ...arrays, ...interleave(influences), morphTargets: targets };
  const anyWinding = !material || (material.anyWinding && material.doubleSided);
  return shape.mode === 'triangles' && anyWinding ? woundToMatchNormals(shape) : shape;
}

/** Joins sets of four influences a vertex into one longer set. */
function interleave(sets: NonNullable<ModelPrimitive['influences']>): Pick<Shape, 'joints' | 'weights'> {
  if (sets.length < 2) return sets[0] ?? {};
  const joints = new Uint16Array(sets.length * sets[0].joints.length);
  const weights = new Float32Array(joints.length);
  for (const [index, set] of sets.entries()) {
    for (let from = 0; from < set.joints.length; from++) {
      const to = ((from >> 2) * sets.length + index) * 4 + (from & 3);
      joints[to] = set.joints[from];
      weights[to] = set.weights[from];
    }
  }
  return { joints, weights };
}

function attachSkins(built: Map<ModelNode, BuiltNode>): void {
  const skins = new Map<ModelSkin, Skin>();
  for (const [{ skin: source }, { meshes }] of built) {
    if (!source) continue;
    const skin = remember(skins, source, () => ({
      joints: source.joints.map((joint) => (built.get(joint) as BuiltNode).node),
      inverseBindMatrices: source.inverseBindMatrices,
    }));
    for (const mesh of meshes) mesh.skin = skin;
  }
}

function attachCameras(built: Map<ModelNode, BuiltNode>): Camera[] {
  const holders = [...built].flatMap(([{ camera }, { node }]) => (camera ? [{ source: camera, node }] : []));
  holders.sort((a, b) => a.source.index - b.source.index);
  return holders.map(({ source, node }) => {
    const camera = toCamera(source, source.name || node.name);
    node.add(camera);
    return camera;
  });
}

function toCamera(source: ModelCamera, name: string): Camera {
  const shared = { name, near: source.near, far: source.far };
  if (source.type === 'perspective') {
    return new PerspectiveCamera({ ...shared, fov: source.yfov / DEGREE, aspect: source.aspectRatio });
  }
  const [width, height] = [2 * Math.abs(source.xmag), 2 * Math.abs(source.ymag)];
  return new OrthographicCamera({ ...shared, height, aspect: width / height || undefined });
}

function toLight({ name, type, color, intensity, range, innerConeAngle, outerConeAngle }: ModelLight): Light {
  // A white matte surface sends back 1/π of the light that falls on it; the scene's unit has that factor built in.
  const shared = { name, color, intensity: intensity / Math.PI };
  if (type === 'directional') return new DirectionalLight(shared);
  if (type === 'point') return new PointLight({ ...shared, range });
  const innerAngle = Math.min(innerConeAngle, outerConeAngle) / DEGREE;
  return new SpotLight({ ...shared, range, innerAngle, outerAngle: outerConeAngle / DEGREE });
}

function countTriangles(node: SceneNode): number {
  if (!(node instanceof Mesh) || modeOf(node.shape) !== 'triangles') return 0;
  return (elementCount(node.shape) / 3) * (node.instances ? node.instances.length / 16 : 1);
}
