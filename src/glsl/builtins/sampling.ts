// From a texture call's arguments to the IR's texture operations.

import type { Maths } from '../ir/maths.js';
import type { TextureFact, Value } from '../ir/types.js';
import { LEAST_LOD } from '../rules.js';
import type { SamplerType } from '../types.js';

export interface Sampler {
  index: number;
  type: SamplerType;
}

export interface Lookup {
  sampler: Sampler;
  /** u and v, with w in a volume, or a cube's direction; already divided if the call is projective. */
  coordinates: Value[];
  /** Of an array, not yet rounded. */
  layer?: Value;
  /** For a shadow sampler. */
  reference?: Value;
  /** If neither this nor `gradients` is given, the coordinates' own derivatives pick the level. */
  level?: Value;
  /** The derivatives of the coordinates along x and along y. */
  gradients?: Value[][];
  bias?: Value;
  /** In texels. */
  offset?: Value[];
}

/** A point on a face, and what turns a derivative of the coordinates into one of that point. */
interface FacePoint {
  face: Value;
  uv: Value[];
  differentiate(gradient: Value[]): Value[];
}

/**
 * The direction's longest axis picks the face. Derivatives come from the direction, by the quotient rule: differences
 * of u and v would jump where neighbouring pixels see different faces.
 */
export function projectOntoCube(m: Maths, direction: Value[]): FacePoint {
  const [lengthX, lengthY, lengthZ] = direction.map((x) => m.op('abs', x));
  const alongX = m.less(m.op('max', lengthY, lengthZ), lengthX);
  const alongY = m.op('and', m.op('not', alongX), m.less(lengthZ, lengthY));
  const major = ([x, y, z]: Value[]): Value => m.select(alongX, x, m.select(alongY, y, z));
  const negative = m.less(major(direction), 0);
  const sign = m.select(negative, -1, 1);
  const inFaceAxes = ([x, y, z]: Value[]): Value[] => [
    m.select(alongY, x, m.mul(m.select(alongX, m.op('neg', z), x), sign)),
    m.select(alongY, m.mul(z, sign), m.op('neg', y)),
  ];
  const nearness = m.div(sign, major(direction));
  const fromMiddle = m.scale(inFaceAxes(direction), nearness);
  const positiveFace = m.intOp('select', alongX, 0, m.intOp('select', alongY, 2, 4));
  return {
    face: m.op('iadd', positiveFace, m.intOp('select', negative, 1, 0)),
    uv: fromMiddle.map((x) => m.add(m.mul(x, 0.5), 0.5)),
    differentiate: (gradient) => {
      const outwards = m.mul(major(gradient), sign);
      return inFaceAxes(gradient).map((x, i) => m.mul(m.sub(x, m.mul(fromMiddle[i], outwards)), m.mul(nearness, 0.5)));
    },
  };
}

function fact(m: Maths, { index }: Sampler, op: TextureFact, type: Value['type'] = 'int'): Value {
  return m.build.value(op, type, [], index);
}

/** Width, height, and the layers of an array or a volume, as ints. */
export function levelSize(m: Maths, sampler: Sampler, level: Value): Value[] {
  const halved = (op: TextureFact): Value => m.intOp('imax', m.op('ushr', fact(m, sampler, op), level), 1);
  const size = [halved('textureWidth'), halved('textureHeight')];
  if (sampler.type.shape === '3D') size.push(halved('textureLayers'));
  if (sampler.type.shape === '2DArray') size.push(fact(m, sampler, 'textureLayers'));
  return size;
}

/** Compared as unsigned, a negative number is too large. */
export function hasTexel(m: Maths, sampler: Sampler, place: Value[], level: Value): Value {
  const hasLevel = m.op('ult', level, fact(m, sampler, 'textureLevels'));
  return levelSize(m, sampler, level).reduce((all, size, i) => m.op('and', all, m.op('ult', place[i], size)), hasLevel);
}

export const isIncomplete = (m: Maths, sampler: Sampler): Value =>
  m.less(fact(m, sampler, 'textureMaxLod', 'float'), LEAST_LOD);

/** Calls a texture function. Gives the four channels, or for a shadow sampler the share that is lit. */
export function readTexel(
  { build }: Maths,
  { index, type }: Sampler,
  op: 'sampleLevel' | 'sampleGradients' | 'fetchTexel',
  args: Value[],
): Value[] {
  const texel = build.value(op, 'texel', args, index);
  const scalar = type.scalar === 'float' ? 'float' : 'int';
  return (type.shadow ? [0] : [0, 1, 2, 3]).map((channel) => build.value('channel', scalar, [texel], channel));
}

export function sample(m: Maths, lookup: Lookup): Value[] {
  const { build } = m;
  const zero = build.float(0);
  const { sampler, coordinates, layer, offset, reference = zero, bias = zero } = lookup;
  const { shape, shadow } = sampler.type;
  const { face, uv, differentiate }: FacePoint =
    shape === 'Cube'
      ? projectOntoCube(m, coordinates)
      : {
          face: layer ? m.op('floatToInt', m.add(layer, 0.5)) : build.int(0),
          uv: coordinates,
          differentiate: (gradient) => gradient,
        };
  const place = ([u, v, w = face]: Value[]): Value[] => [u, v, w, reference];

  let { level, gradients } = lookup;
  if (!level && !gradients && shadow)
    level = m.add(build.value('shadowLevel', 'float', coordinates, sampler.index), bias);
  if (!level) {
    gradients ??= (['dFdx', 'dFdy'] as const).map((op) => coordinates.map((x) => m.op(op, x)));
    const steps = gradients.map(differentiate);
    if (!offset && shape !== '3D')
      return readTexel(m, sampler, 'sampleGradients', [...place(uv), ...steps.flat(), bias]);
    const inVolume = steps.flatMap(([du, dv, dw = zero]) => [du, dv, dw]);
    level = build.value('textureLevel', 'float', [...inVolume, bias], sampler.index);
  }
  const sampleAt = (point: Value[], at: Value) => readTexel(m, sampler, 'sampleLevel', [...place(point), at]);
  if (!offset) return sampleAt(uv, level);

  const readShifted = (whole: Value, at: Value): Value[] => {
    const size = levelSize(m, sampler, m.op('floatToInt', whole));
    const shifted = uv.map((x, i) => m.add(x, m.div(m.op('intToFloat', offset[i]), m.op('intToFloat', size[i]))));
    return sampleAt(shifted, at);
  };
  const blend = () => blendLevels(m, sampler, level, readShifted);
  if (!shadow) return blend();
  // Few shadow maps have mipmaps, and a filter makes many lookups in them.
  return replacedIf(m, m.intOp('ine', fact(m, sampler, 'textureLevels'), 1), readShifted(zero, level), blend);
}

/** `usual`, or what `compute` gives if the condition holds. */
function replacedIf({ build }: Maths, condition: Value, usual: Value[], compute: () => Value[]): Value[] {
  const results = usual.map(() => build.variable('float'));
  const store = (channels: Value[]): void => {
    for (const [i, channel] of channels.entries()) build.store(results[i], channel);
  };
  store(usual);
  build.branch(condition, () => store(compute()));
  return results.map((variable) => build.load(variable));
}

/**
 * An offset counts texels of the level that is read, so each of two blended levels needs a lookup of its own. `read` is
 * given a level's number, and a level of detail that selects it.
 */
function blendLevels(m: Maths, sampler: Sampler, asked: Value, read: (whole: Value, at: Value) => Value[]): Value[] {
  const above = (x: Value, least: Value | number): Value => m.select(m.less(least, x), x, least);
  const [minLod, maxLod] = (['textureMinLod', 'textureMaxLod'] as const).map((op) => fact(m, sampler, op, 'float'));
  const level = m.op('min', above(asked, minLod), maxLod);
  const last = m.op('intToFloat', m.intOp('isub', fact(m, sampler, 'textureLevels'), 1));
  const clamped = m.op('min', above(level, 0), last);
  const readsOneLevel = fact(m, sampler, 'textureMipmapNearest', 'bool');
  const chosen = m.select(readsOneLevel, m.op('abs', m.op('ceil', m.sub(clamped, 0.5))), clamped);
  // Level 0 itself would be magnified, so a minified lookup reads it from a hair above.
  const readLevel = (whole: Value) => read(whole, m.select(m.less(0, level), m.op('max', whole, 2 ** -16), 0));
  const finer = m.op('floor', chosen);
  const fine = readLevel(finer);
  if (sampler.type.scalar !== 'float') return fine;

  return replacedIf(m, m.op('and', m.less(0, last), m.op('not', readsOneLevel)), fine, () => {
    const coarser = m.op('ceil', chosen);
    // The sampler clamps both lookups again, so they may be less than a level apart.
    const [from, to] = [m.op('max', finer, minLod), m.op('min', coarser, maxLod)];
    const share = m.select(m.less(from, to), m.div(m.sub(chosen, from), m.sub(to, from)), 0);
    return readLevel(coarser).map((coarse, i) => m.add(fine[i], m.mul(m.sub(coarse, fine[i]), share)));
  });
}
