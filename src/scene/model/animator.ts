import { checkOptions, finite, flag } from '../../core/validate.js';
import { choose } from '../../formats/choose.js';
import type { ModelAnimation, ModelChannel, ModelNode } from '../../formats/model.js';
import type { Mesh } from '../mesh/mesh.js';
import type { SceneNode } from '../node.js';
import { sampleKeyframes } from './keyframes.js';

export interface PoseOptions {
  /** A name or an index. By default the first. */
  animation?: string | number;
  /** In seconds. By default 0. */
  time?: number;
  /** Whether the animation repeats. By default it stops at its ends. */
  loop?: boolean;
}

/** What was made of one node of the file: a node, and below it a mesh for each primitive. */
export interface BuiltNode {
  node: SceneNode;
  meshes: Mesh[];
}

const OPTIONS = new Set(['animation', 'time', 'loop']);
const PROPERTIES = { translation: 'position', rotation: 'rotation', scale: 'scale', weights: 'morphWeights' } as const;

/** Sets a model's nodes as one of its animations has them. */
export class Animator {
  readonly #animations: ModelAnimation[];
  readonly #built: ReadonlyMap<ModelNode, BuiltNode>;
  /** What the present pose has overwritten. */
  #replaced: { target: object; property: string; value: unknown }[] = [];

  constructor(animations: ModelAnimation[], built: ReadonlyMap<ModelNode, BuiltNode>) {
    this.#animations = animations;
    this.#built = built;
  }

  pose(options: PoseOptions = {}): void {
    checkOptions('pose', options, OPTIONS);
    const { animation = 0, time = 0, loop = false } = options;
    const { duration, channels } = choose('animation', this.#animations, animation);
    finite('time', time);
    const within = flag('loop', loop) && duration > 0 ? time - Math.floor(time / duration) * duration : time;
    this.rest();
    for (const channel of channels) this.#set(channel, sampleKeyframes(channel, within));
  }

  rest(): void {
    for (const { target, property, value } of this.#replaced.toReversed()) Reflect.set(target, property, value);
    this.#replaced = [];
  }

  /** Runs synchronous work that may set other poses. Then the present one is back, and `rest` still undoes it. */
  keepingPose<T>(work: () => T): T {
    const replaced = this.#replaced;
    const posed = replaced.map(({ target, property }) => ({ target, property, value: Reflect.get(target, property) }));
    try {
      return work();
    } finally {
      this.rest();
      for (const { target, property, value } of posed) Reflect.set(target, property, value);
      this.#replaced = replaced;
    }
  }

  #set({ node: source, path }: ModelChannel, value: number[]): void {
    const { node, meshes } = this.#built.get(source) as BuiltNode;
    const property = PROPERTIES[path];
    for (const target of path === 'weights' ? meshes : [node]) {
      this.#replaced.push({ target, property, value: Reflect.get(target, property) });
      Reflect.set(target, property, value);
    }
  }
}
