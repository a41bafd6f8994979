// The texture functions' overloads. The checker deals with 3D, array and integer samplers before it looks here.

import type { Value } from '../ir/types.js';
import { FLOAT, INT, type Type, vectorOf } from '../types.js';
import { channels, type Lookup, levelSize, sample } from './sampling.js';
import type { Builtin, Overloads } from './signature.js';

const VEC4 = vectorOf('float', 4);
const IVEC2 = vectorOf('int', 2);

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
    if (shape === 'Cube' && (projective || hasOffset || (shadow && hasLevel))) return undefined;

    const address = shape === 'Cube' ? 3 : 2;
    const pointSize = projective && point?.size === 4 ? 4 : address + Number(shadow) + Number(projective);
    const gradient = vectorOf('float', address);
    const parameters: Type[] = [sampler, vectorOf('float', pointSize)];
    if (hasLevel) parameters.push(FLOAT);
    if (hasGradients) parameters.push(gradient, gradient);
    const offsetAt = hasOffset ? parameters.push(IVEC2) - 1 : -1;
    const implicit = !hasLevel && !hasGradients;
    const hasBias = implicit && stage === 'fragment' && types.length > parameters.length;
    if (hasBias) parameters.push(FLOAT);
    if (!matches(types, parameters)) return undefined;

    return reading(shadow ? FLOAT : VEC4, hasOffset ? [offsetAt] : [], (m, args) => {
      const place = projective ? m.scale(args[1], m.div(1, args[1][pointSize - 1])) : args[1];
      const lookup: Lookup = { sampler: args[0][0].immediate, coordinates: place.slice(0, address) };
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

function fetching(hasOffset: boolean): Overloads {
  return (types) => {
    const [sampler] = types;
    if (sampler?.kind !== 'sampler' || sampler.shadow || sampler.shape === 'Cube') return undefined;
    if (!matches(types, hasOffset ? [sampler, IVEC2, INT, IVEC2] : [sampler, IVEC2, INT])) return undefined;
    return reading(VEC4, hasOffset ? [3] : [], (m, [[index], point, [level], offset]) => {
      const texel: Value[] = point.map((x, i) => m.intOp('iadd', x, offset?.[i] ?? 0));
      return channels(m, m.build.value('fetchTexel', 'texel', [...texel, level], index.immediate));
    });
  };
}

export const TEXTURE: Record<string, Overloads> = {
  texelFetch: fetching(false),
  texelFetchOffset: fetching(true),
  textureSize: (types) => {
    const [sampler] = types;
    if (sampler?.kind !== 'sampler' || !matches(types, [sampler, INT])) return undefined;
    return reading(IVEC2, [], (m, [[index], [level]]) => levelSize(m, index.immediate, level));
  },
};

for (const base of ['texture', 'textureProj']) {
  for (const suffix of ['', 'Offset', 'Lod', 'LodOffset', 'Grad', 'GradOffset']) {
    TEXTURE[base + suffix] = filtered(base + suffix);
  }
}
