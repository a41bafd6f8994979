// Sampling as section 3.8 of the OpenGL ES 3.0 specification defines it, with no thought of speed.

import { isOffCorner, texelAcrossSeam, texelsAtCorner } from '../../../../src/core/cube.js';
import { UNITS } from './support.js';

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const modulo = (value, size) => ((value % size) + size) % size;
const mirror = (value) => (value >= 0 ? value : -(1 + value));

const WRAPS = {
  repeat: modulo,
  clamp: (index, size) => clamp(index, 0, size - 1),
  mirror: (index, size) => size - 1 - mirror(modulo(index, 2 * size) - size),
};

const COMPARE = {
  never: () => false,
  less: (a, b) => a < b,
  equal: (a, b) => a === b,
  'less-equal': (a, b) => a <= b,
  greater: (a, b) => a > b,
  'not-equal': (a, b) => a !== b,
  'greater-equal': (a, b) => a >= b,
  always: () => true,
};

/** Of pairs of a weight and some channels. */
export const weightedSum = (terms) =>
  Array.from(terms[0][1], (_, i) => terms.reduce((sum, [weight, channels]) => sum + weight * channels[i], 0));

/** Pairs of a weight and an index, which is not yet wrapped. */
export function filterAlong(position, filter) {
  if (filter === 'nearest') return [[1, Math.floor(position)]];
  const first = Math.floor(position - 0.5);
  const weight = position - 0.5 - first;
  return [
    [1 - weight, first],
    [weight, first + 1],
  ];
}

export function texelValue({ format }, texels, x, y, layer) {
  const texel = texels.at(x, y, layer);
  return format.layout === 'float1' ? [texel[0], 0, 0, 1] : Array.from(texel, (value) => value / UNITS[format.layout]);
}

function sampleOneLevel(shape, texels, sampler, filter, { u, v, layer, reference }) {
  const { width, height, layers } = texels;
  const valueAt = (x, y, z) => {
    const value = texelValue(shape, texels, x, y, z);
    return reference === undefined ? value : [Number(COMPARE[sampler.compare](clamp(reference, 0, 1), value[0]))];
  };
  const wrappedValue = (x, y, z) => {
    if (shape.kind !== 'cube') return valueAt(WRAPS[sampler.wrapS](x, width), WRAPS[sampler.wrapT](y, height), z);
    if (filter === 'nearest') return valueAt(WRAPS.clamp(x, width), WRAPS.clamp(y, width), z);
    const isMean = isOffCorner(x, y, width) && shape.format.layout !== 'float1';
    const real = isMean ? texelsAtCorner(z, x, y, width) : [texelAcrossSeam(z, x, y, width)];
    return weightedSum(real.map((texel) => [1 / real.length, valueAt(texel.x, texel.y, texel.face)]));
  };
  const [s, t] = shape.kind === 'cube' ? [clamp(u, 0, 1), clamp(v, 0, 1)] : [u, v];
  const slices =
    shape.kind === '3d'
      ? filterAlong(layer * layers, filter).map(([weight, z]) => [weight, WRAPS[sampler.wrapR](z, layers)])
      : [[1, clamp(layer, 0, layers - 1)]];
  return weightedSum(
    slices.flatMap(([alongZ, z]) =>
      filterAlong(t * height, filter).flatMap(([alongY, y]) =>
        filterAlong(s * width, filter).map(([alongX, x]) => [alongX * alongY * alongZ, wrappedValue(x, y, z)]),
      ),
    ),
  );
}

/** `levels` has the texels of each of the image's levels. */
export function sample(shape, levels, { baseLevel, maxLevel, sampler }, point) {
  const at = (level, filter) =>
    sampleOneLevel(shape, levels[Math.min(baseLevel + level, maxLevel)], sampler, filter, point);
  const lambda = clamp(point.level, sampler.minLod, sampler.maxLod);
  if (lambda <= 0) return at(0, sampler.magnify);
  if (sampler.mipmap === 'nearest') return at(Math.ceil(lambda + 0.5) - 1, sampler.minify);
  return weightedSum(filterAlong(lambda + 0.5, 'linear').map(([weight, level]) => [weight, at(level, sampler.minify)]));
}
