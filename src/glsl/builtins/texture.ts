// The texture functions' overloads.

import { FLOAT, INT, type SamplerType, type Type, vectorOf } from '../types.js';
import { hasTexel, isIncomplete, type Lookup, levelSize, readTexel, sample } from './sampling.js';
import type { Builtin, Overloads } from './signature.js';

const resultOf = ({ scalar, shadow }: SamplerType): Type => vectorOf(scalar, shadow ? 1 : 4);
/** What names a texel or gives a size. */
const texelVector = ({ shape }: SamplerType): Type => vectorOf('int', shape === '3D' || shape === '2DArray' ? 3 : 2);
/** The coordinates that have derivatives and offsets: all but an array's layer. */
const dimensionsOf = ({ shape }: SamplerType): number => (shape === '3D' || shape === 'Cube' ? 3 : 2);

function matches(types: readonly Type[], parameters: Type[]): boolean {
  return types.length === parameters.length && parameters.every((parameter, i) => parameter === types[i]);
}

function reading(returnType: Type, constantParameters: number[], lower: Builtin['lower']): Builtin {
  return { returnType, outParameters: [], constantParameters, foldable: false, lower };
}

/** `texture`, followed by any of `Proj`, `Lod` or `Grad`, and `Offset`, which say what its parameters are. */
function filtered(name: string): Overloads {
  const [projective, hasLevel, hasGradients, hasOffset] = ['Proj', 'Lod', 'Grad', 'Offset'].map((part) =>
    name.includes(part),
  );
  return (types, stage) => {
    const [sampler, point] = types;
    if (sampler?.kind !== 'sampler') return undefined;
    const { shape, shadow } = sampler;
    const isArray = shape === '2DArray';
    if (shape === 'Cube' && (projective || hasOffset || (shadow && hasLevel))) return undefined;
    if (isArray && (projective || (shadow && !hasGradients && (hasLevel || hasOffset)))) return undefined;

    const dimensions = dimensionsOf(sampler);
    const address = dimensions + Number(isArray);
    const pointSize = projective && point?.size === 4 ? 4 : address + Number(shadow) + Number(projective);
    const gradient = vectorOf('float', dimensions);
    const parameters: Type[] = [sampler, vectorOf('float', pointSize)];
    if (hasLevel) parameters.push(FLOAT);
    if (hasGradients) parameters.push(gradient, gradient);
    const offsetAt = hasOffset ? parameters.push(vectorOf('int', dimensions)) - 1 : -1;
    const implicit = !hasLevel && !hasGradients;
    const hasBias = implicit && stage === 'fragment' && !(isArray && shadow) && types.length > parameters.length;
    if (hasBias) parameters.push(FLOAT);
    if (!matches(types, parameters)) return undefined;

    return reading(resultOf(sampler), hasOffset ? [offsetAt] : [], (m, args) => {
      const place = projective ? m.scale(args[1], m.div(1, args[1][pointSize - 1])) : args[1];
      const lookup: Lookup = {
        sampler: { index: args[0][0].immediate, type: sampler },
        coordinates: place.slice(0, dimensions),
      };
      if (isArray) lookup.layer = place[2];
      if (shadow) lookup.reference = place[address];
      if (hasLevel) lookup.level = args[2][0];
      if (implicit && stage === 'vertex') lookup.level = m.build.float(0);
      if (hasGradients) lookup.gradients = args.slice(2, 4);
      if (hasOffset) lookup.offset = args[offsetAt];
      if (hasBias) lookup.bias = args[args.length - 1][0];
      return sample(m, lookup);
    });
  };
}

/** Outside the texture or its levels the place is clamped, but WebGL asks for zeros, unless the texture is incomplete. */
function fetching(hasOffset: boolean): Overloads {
  return (types, _stage, isWebgl) => {
    const [sampler] = types;
    if (sampler?.kind !== 'sampler' || sampler.shadow || sampler.shape === 'Cube') return undefined;
    const parameters = [sampler, texelVector(sampler), INT];
    if (hasOffset) parameters.push(vectorOf('int', dimensionsOf(sampler)));
    if (!matches(types, parameters)) return undefined;
    return reading(resultOf(sampler), hasOffset ? [3] : [], (m, [[index], point, [level], offset]) => {
      const source = { index: index.immediate, type: sampler };
      const place = point.map((x, i) => m.intOp('iadd', x, offset?.[i] ?? 0));
      const [x, y, layer = m.build.int(0)] = place;
      const texel = readTexel(m, source, 'fetchTexel', [x, y, layer, level]);
      if (!isWebgl) return texel;
      const keeps = m.op('or', hasTexel(m, source, place, level), isIncomplete(m, source));
      return texel.map((value) =>
        m.op('select', keeps, value, sampler.scalar === 'float' ? m.build.float(0) : m.build.int(0)),
      );
    });
  };
}

export const TEXTURE: Record<string, Overloads> = {
  texelFetch: fetching(false),
  texelFetchOffset: fetching(true),
  textureSize: (types) => {
    const [sampler] = types;
    if (sampler?.kind !== 'sampler' || !matches(types, [sampler, INT])) return undefined;
    return reading(texelVector(sampler), [], (m, [[index], [level]]) =>
      levelSize(m, { index: index.immediate, type: sampler }, level),
    );
  },
};

for (const base of ['texture', 'textureProj']) {
  for (const suffix of ['', 'Offset', 'Lod', 'LodOffset', 'Grad', 'GradOffset']) {
    TEXTURE[base + suffix] = filtered(base + suffix);
  }
}
