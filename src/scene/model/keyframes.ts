// The three interpolations of glTF.

import { quat } from 'gl-matrix';
import type { ModelChannel } from '../../formats/model.js';
import { unitQuaternion } from '../../formats/quaternion.js';

type Keyframes = Omit<ModelChannel, 'node'>;

/** A channel's value at a time. Before the first key and after the last, it holds still. */
export function sampleKeyframes({ path, interpolation, times, values }: Keyframes, time: number): number[] {
  const cubic = interpolation === 'cubic';
  const size = values.length / times.length / (cubic ? 3 : 1);
  const slot = (index: number) => Array.from(values.subarray(index * size, (index + 1) * size));
  const valueAt = (key: number) => slot(cubic ? key * 3 + 1 : key);
  const finish = (value: number[]) => (path === 'rotation' ? unitQuaternion(value) : value);

  // Keys are float32: a frame at 0.1 s must not fall just short of the key that was written as 0.1.
  const key = lastKeyBy(times, Math.fround(time));
  if (key < 0 || key === times.length - 1 || interpolation === 'step') return finish(valueAt(Math.max(key, 0)));
  const span = times[key + 1] - times[key];
  const t = Math.max(time - times[key], 0) / span;
  const [from, to] = [valueAt(key), valueAt(key + 1)];

  if (cubic) {
    const [leaving, arriving] = [slot(key * 3 + 2), slot(key * 3 + 3)];
    const ease = t * t * (3 - 2 * t);
    const bend = (at: number) => span * t * (1 - t) * ((1 - t) * leaving[at] - t * arriving[at]);
    return finish(from.map((value, at) => value + ease * (to[at] - value) + bend(at)));
  }
  if (path === 'rotation') return finish(quat.slerp([], finish(from), finish(to), t) as number[]);
  return from.map((value, at) => value + t * (to[at] - value));
}

/** The last key that is not after `time`, or -1. */
function lastKeyBy(times: Float32Array, time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
