import { mat4, quat } from 'gl-matrix';
import { ArgumentError } from '../core/errors.js';
import {
  checkNumbers,
  cross,
  DEGREE,
  type Matrix,
  multiply,
  type Numbers,
  newMatrix,
  normalized,
  subtract,
  type Vec3,
} from './math.js';

export interface NodeOptions {
  name?: string;
  position?: Numbers;
  rotation?: Numbers;
  scale?: Numbers;
  matrix?: Numbers;
  visible?: boolean;
}

/** A place in a tree of coordinate systems. Meshes, lights and cameras are nodes; a plain one groups others. */
export class SceneNode {
  name: string;
  position: Numbers;
  rotation: Numbers;
  scale: Numbers;
  /** Applied before scale, rotation and position: for what they cannot express, such as shear. */
  matrix: Numbers | undefined;
  /** If not, neither the node nor anything below it is drawn, framed or gives light. */
  visible: boolean;
  #parent: SceneNode | undefined;
  #children: SceneNode[] = [];

  constructor(options: NodeOptions = {}) {
    this.name = options.name ?? '';
    this.position = options.position ?? [0, 0, 0];
    this.rotation = options.rotation ?? [0, 0, 0, 1];
    this.scale = options.scale ?? [1, 1, 1];
    this.matrix = options.matrix;
    this.visible = options.visible ?? true;
  }

  get parent(): SceneNode | undefined {
    return this.#parent;
  }

  get children(): readonly SceneNode[] {
    return this.#children;
  }

  /** Adds children, taking each from its former parent. */
  add(...nodes: SceneNode[]): this {
    for (const node of nodes) {
      checkNode('a child', node);
      if (node.#holds(this)) throw new ArgumentError(`node "${node.name}" cannot be added below itself`);
      node.#parent?.remove(node);
      node.#parent = this;
      this.#children.push(node);
    }
    return this;
  }

  #holds(other: SceneNode): boolean {
    // A leaf needs no walk to the root, so a deep tree is built in linear time.
    if (this.#children.length === 0) return other === this;
    for (let above: SceneNode | undefined = other; above; above = above.#parent) if (above === this) return true;
    return false;
  }

  remove(node: SceneNode): this {
    if (node.#parent === this) {
      this.#children.splice(this.#children.indexOf(node), 1);
      node.#parent = undefined;
    }
    return this;
  }

  /** This node and all below it, visible or not, parents first. */
  *traverse(): Generator<SceneNode> {
    const waiting: SceneNode[] = [this];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      yield node;
      for (const child of node.#children.toReversed()) waiting.push(child);
    }
  }

  /** The first node of that name in `traverse`. */
  find(name: string): SceneNode | undefined {
    for (const node of this.traverse()) if (node.name === name) return node;
    return undefined;
  }

  /** A copy of the node and all below it, with no parent. Shapes and materials are shared. */
  clone(): this {
    const copies = new Map<SceneNode, SceneNode>();
    for (const node of this.traverse()) {
      const copy = node.#copy();
      copies.get(node.#parent as SceneNode)?.add(copy);
      copies.set(node, copy);
    }
    for (const copy of copies.values()) copy.followCopies?.(copies);
    return copies.get(this) as this;
  }

  /** @internal For a clone that refers to other nodes: turns from those that were cloned with it to their copies. */
  followCopies?(copies: Map<SceneNode, SceneNode>): void;

  /** Every option of a node is also a property of it. */
  #copy(): SceneNode {
    const fields = Object.entries(this).map(([key, value]) => {
      const isList = Array.isArray(value) || ArrayBuffer.isView(value);
      return [key, isList ? (value as number[]).slice() : value];
    });
    const options = Object.fromEntries(fields);
    return Object.assign(new (this.constructor as typeof SceneNode)(options), options);
  }

  /** Turns the node further, counter-clockwise about an axis in its parent's coordinates. */
  rotate(axis: Numbers, degrees: number): this {
    checkNumbers('the axis and angle of a rotation', [...axis, degrees], 4);
    const turn = quat.setAxisAngle([0, 0, 0, 1], normalized(axis), degrees * DEGREE);
    this.rotation = quat.normalize(turn, quat.multiply(turn, turn, this.rotation)) as [number, number, number, number];
    return this;
  }

  /** Points the node's -z axis, along which cameras look and lights shine, at a point in its parent's coordinates. */
  lookAt(target: Numbers, up: Numbers = [0, 1, 0]): this {
    checkNumbers('position', this.position, 3);
    checkNumbers('target', target, 3);
    checkNumbers('up', up, 3);
    const back = normalized(subtract(this.position, target));
    if (!back.some(Boolean)) throw new ArgumentError(`cannot look at [${target}] from the same point`);
    // Looking along `up` leaves the roll open. Take the one reached by tilting from the front: +x stays on the right.
    const sides: Vec3[] = [cross(normalized(up), back), cross(cross(back, [1, 0, 0]), back), [0, 0, -back[0]]];
    const right = normalized(sides.find((side) => Math.hypot(...side) > 1e-9) as Vec3);
    this.rotation = quat.fromMat3([0, 0, 0, 1], [...right, ...cross(back, right), ...back]) as [
      number,
      number,
      number,
      number,
    ];
    return this;
  }

  /** From the node's coordinates to its parent's. */
  localMatrix(): Matrix {
    const label = `of node "${this.name}"`;
    checkNumbers(`the position ${label}`, this.position, 3);
    checkNumbers(`the rotation ${label}`, this.rotation, 4);
    checkNumbers(`the scale ${label}`, this.scale, 3);
    const placed = mat4.fromRotationTranslationScale(newMatrix(), this.rotation, this.position, this.scale) as number[];
    if (!this.matrix) return placed;
    checkNumbers(`the matrix ${label}`, this.matrix, 16);
    return multiply(placed, this.matrix);
  }

  /** From the node's coordinates to the world's. */
  worldMatrix(): Matrix {
    let matrix = this.localMatrix();
    for (let above = this.#parent; above; above = above.#parent) matrix = multiply(above.localMatrix(), matrix);
    return matrix;
  }
}

export function checkNode(what: string, node: SceneNode): void {
  if (node instanceof SceneNode) return;
  const hint = (node as { root?: unknown })?.root ? ': pass the root of a loaded model' : `, not ${node}`;
  throw new ArgumentError(`${what} must be a SceneNode${hint}`);
}

/** A node, with the matrix from its coordinates to those that the work is done in. */
export interface Placed<Node extends SceneNode = SceneNode> {
  node: Node;
  matrix: Matrix;
}

/** The visible nodes of a tree, parents first. `view` leads from the world to the coordinates wanted. */
export function placeVisible(root: SceneNode, view: Matrix): Placed[] {
  const placed: Placed[] = [];
  const waiting = root.visible ? [{ node: root, matrix: multiply(view, root.worldMatrix()) }] : [];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    placed.push(next);
    for (const node of next.node.children.toReversed()) {
      if (node.visible) waiting.push({ node, matrix: multiply(next.matrix, node.localMatrix()) });
    }
  }
  return placed;
}

/** The world matrices of many nodes at one moment. Each node is visited once, however many lie below it. */
export class WorldMatrices {
  #known = new Map<SceneNode, Matrix>();

  of(node: SceneNode): Matrix {
    const unknown: SceneNode[] = [];
    let above: SceneNode | undefined = node;
    for (; above && !this.#known.has(above); above = above.parent) unknown.push(above);
    let matrix = (above && this.#known.get(above)) ?? newMatrix();
    for (const below of unknown.reverse()) {
      matrix = multiply(matrix, below.localMatrix());
      this.#known.set(below, matrix);
    }
    return matrix;
  }
}
