import { memoize } from '../../core/remember.js';
import type { ModelAnimation, ModelChannel, ModelNode } from '../model.js';
import type { GltfObject } from './object.js';
import type { GltfSource } from './source.js';
import { splitMatrix } from './transforms.js';

const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;
const VALUE_TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

/** All of a file's animations, with their channels that move one of `nodes`. */
export async function readAnimations(
  root: GltfObject,
  nodes: Map<GltfObject, ModelNode>,
  source: GltfSource,
): Promise<ModelAnimation[]> {
  const { accessors, budget, warnings } = source;
  const isOrdered = memoize((times: Float32Array) => times.every((time, i) => i === 0 || time >= times[i - 1]));

  function faultOf(times: Float32Array, values: Float32Array, needed: number): string | undefined {
    if (times.length === 0) return 'it has no keys';
    if (values.length < needed) return `it has ${values.length} numbers, but its ${times.length} keys need ${needed}`;
    if (!accessors.allFinite(times) || !accessors.allFinite(values)) return 'it has a number that is not finite';
    return isOrdered(times) ? undefined : 'its times are out of order';
  }

  async function readChannel(channel: GltfObject, animation: GltfObject): Promise<ModelChannel | undefined> {
    const target = channel.child('target');
    const object = target.optionalLink('node', 'nodes');
    const node = object && nodes.get(object);
    // Other paths belong to extensions.
    if (!node || !Object.hasOwn(VALUE_TYPES, target.text('path'))) return undefined;
    const path = target.text('path') as ModelChannel['path'];
    const size = { translation: 3, rotation: 4, scale: 3, weights: node.weights?.length }[path];
    if (!size) return undefined;
    budget.spend('gltfVertices', size, channel);

    const sampler = channel.link('sampler', 'samplers', animation);
    const interpolation = sampler.choice('interpolation', INTERPOLATIONS, 'LINEAR');
    const times = (await accessors.floats(sampler.link('input', 'accessors'), 'SCALAR')).values;
    const { values } = await accessors.floats(sampler.link('output', 'accessors'), VALUE_TYPES[path]);
    const needed = times.length * size * (interpolation === 'cubic' ? 3 : 1);
    const fault = faultOf(times, values, needed);
    if (fault) {
      warnings.add(`${channel.path} is left out: ${fault}`);
      return undefined;
    }
    if (node.matrix && path !== 'weights') Object.assign(node, splitMatrix(node.matrix));
    return { node, path, interpolation, times, values: values.subarray(0, needed) };
  }

  const animations: ModelAnimation[] = [];
  for (const animation of root.children('animations')) {
    const channels: ModelChannel[] = [];
    for (const object of animation.children('channels')) {
      const channel = await readChannel(object, animation);
      if (channel) channels.push(channel);
    }
    const duration = channels.reduce((longest, { times }) => Math.max(longest, times[times.length - 1]), 0);
    animations.push({ name: animation.name, duration, channels });
  }
  return animations;
}
