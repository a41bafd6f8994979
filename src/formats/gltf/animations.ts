import type { ModelAnimation, ModelChannel, ModelNode } from '../model.js';
import { once, type Part } from './part.js';
import type { Source } from './source.js';
import { splitMatrix } from './transforms.js';

const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;
const VALUE_TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

/** All of a file's animations, with their channels that move one of `nodes`. */
export async function readAnimations(
  root: Part,
  nodes: Map<Part, ModelNode>,
  source: Source,
): Promise<ModelAnimation[]> {
  const { accessors, budget } = source;
  const readTimes = once(async (accessor: Part) => {
    const times = await accessors.finite(accessor, 'SCALAR');
    const back = times.findIndex((time, i) => time < times[i - 1]);
    if (back > 0) throw accessor.error(`has times out of order: ${times[back]} follows ${times[back - 1]}`);
    return times;
  });

  async function readChannel(channel: Part, animation: Part): Promise<ModelChannel | undefined> {
    const target = channel.child('target');
    const part = target.optionalLink('node', 'nodes');
    const node = part && nodes.get(part);
    // Other paths belong to extensions.
    if (!node || !Object.hasOwn(VALUE_TYPES, target.text('path'))) return undefined;
    const path = target.text('path') as ModelChannel['path'];
    const size = { translation: 3, rotation: 4, scale: 3, weights: node.weights?.length }[path];
    if (!size) return undefined;
    budget.spend('gltfVertices', size, channel);

    const sampler = channel.link('sampler', 'samplers', animation);
    const interpolation = sampler.choice('interpolation', INTERPOLATIONS, 'LINEAR');
    const times = await readTimes(sampler.link('input', 'accessors'));
    const values = await accessors.finite(sampler.link('output', 'accessors'), VALUE_TYPES[path]);
    const needed = times.length * size * (interpolation === 'cubic' ? 3 : 1);
    if (values.length < needed) {
      throw sampler.error(`has ${values.length} numbers of output, but its ${times.length} keys need ${needed}`);
    }
    if (times.length === 0) return undefined;
    if (node.matrix && path !== 'weights') Object.assign(node, splitMatrix(node.matrix));
    return { node, path, interpolation, times, values: values.subarray(0, needed) };
  }

  const animations: ModelAnimation[] = [];
  for (const animation of root.children('animations')) {
    const channels: ModelChannel[] = [];
    for (const part of animation.children('channels')) {
      const channel = await readChannel(part, animation);
      if (channel) channels.push(channel);
    }
    const duration = channels.reduce((longest, { times }) => Math.max(longest, times[times.length - 1]), 0);
    animations.push({ name: animation.name, duration, channels });
  }
  return animations;
}
