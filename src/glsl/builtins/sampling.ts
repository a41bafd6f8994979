// From a texture call's arguments to the IR's texture operations.

import type { Maths } from '../ir/maths.js';
import type { Value } from '../ir/types.js';

export interface Lookup {
  sampler: number;
  /** u and v, or a cube's direction; already divided if the call is projective. */
  coordinates: Value[];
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
function projectOntoCube(m: Maths, direction: Value[]): FacePoint {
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

/** Width and height, as ints. */
export function levelSize(m: Maths, sampler: number, level: Value): Value[] {
  return (['textureWidth', 'textureHeight'] as const).map((op) =>
    m.intOp('imax', m.op('ushr', m.build.value(op, 'int', [], sampler), level), 1),
  );
}

export function channels(m: Maths, texel: Value): Value[] {
  return [0, 1, 2, 3].map((channel) => m.build.value('channel', 'float', [texel], channel));
}

function shifted(m: Maths, sampler: number, uv: Value[], offset: Value[], level: Value): Value[] {
  const size = levelSize(m, sampler, m.op('floatToInt', level));
  return uv.map((x, i) => m.add(x, m.div(m.op('intToFloat', offset[i]), m.op('intToFloat', size[i]))));
}

/** The four channels, or for a shadow sampler the share that is lit. */
export function sample(m: Maths, lookup: Lookup): Value[] {
  const { build } = m;
  const { sampler, coordinates, reference, offset } = lookup;
  const { face, uv, differentiate }: FacePoint =
    coordinates.length === 3
      ? projectOntoCube(m, coordinates)
      : { face: build.int(0), uv: coordinates, differentiate: (gradient) => gradient };
  if (reference) {
    const point = offset ? shifted(m, sampler, uv, offset, build.float(0)) : uv;
    return [build.value('sampleShadow', 'float', [...point, face, reference], sampler)];
  }

  let { level } = lookup;
  if (!level) {
    const gradients = lookup.gradients ?? (['dFdx', 'dFdy'] as const).map((op) => coordinates.map((x) => m.op(op, x)));
    const bias = lookup.bias ?? build.float(0);
    level = build.value('textureLevel', 'float', [...gradients.flatMap(differentiate), bias], sampler);
  }
  const colorAt = (point: Value[], at: Value): Value[] =>
    channels(m, build.value('sampleColor', 'texel', [...point, face, at], sampler));
  if (!offset) return colorAt(uv, level);

  // An offset counts texels of the level that is read, so each of the two blended levels needs its own coordinates.
  const last = m.op('intToFloat', m.intOp('isub', build.value('textureLevels', 'int', [], sampler), 1));
  const clamped = m.op('min', m.select(m.less(0, level), level, 0), last);
  const readsOneLevel = m.intOp('ine', build.value('textureMipmapNearest', 'int', [], sampler), 0);
  const chosen = m.select(readsOneLevel, m.op('abs', m.op('ceil', m.sub(clamped, 0.5))), clamped);
  const [finer, coarser] = [m.op('floor', chosen), m.op('ceil', chosen)];
  // Level 0 itself would be magnified, so a minified lookup reads it from a hair above.
  const filtered = (whole: Value): Value => m.select(m.less(0, level), m.op('max', whole, 2 ** -16), 0);
  const [fine, coarse] = [finer, coarser].map((whole) =>
    colorAt(shifted(m, sampler, uv, offset, whole), filtered(whole)),
  );
  return fine.map((channel, i) => m.add(channel, m.mul(m.sub(coarse[i], channel), m.sub(chosen, finer))));
}
