// The texture functions' overloads. Those of 3D, array and integer samplers exist only to be type-checked: the linker
// refuses a program that uses such a sampler.

import type { Value } from '../ir/types.js';
import { FLOAT, INT, type SamplerType, type Type, vectorOf } from '../types.js';
import { channels, type Lookup, levelSize, sample } from './sampling.js';
import type { Builtin, Overloads } from './signature.js';

/** How many coordinates are filtered over, and how many pick a texel. */
const dimensions = ({ shape }: SamplerType): number => (shape === '3D' || shape === 'Cube' ? 3 : 2);
const addressSize = ({ shape }: SamplerType): number => (shape === '2D' ? 2 : 3);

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
    const layeredShadow = shadow && shape === '2DArray';
    if (shape === 'Cube' && (projective || hasOffset || (shadow && hasLevel))) return undefined;
    if ((shape === '2DArray' && projective) || (layeredShadow && !hasGradients && name !== 'texture')) return undefined;

    const address = addressSize(sampler);
    const pointSize = projective && point?.size === 4 ? 4 : address + Number(shadow) + Number(projective);
    const gradient = vectorOf('float', dimensions(sampler));
    const parameters: Type[] = [sampler, vectorOf('float', pointSize)];
    if (hasLevel) parameters.push(FLOAT);
    if (hasGradients) parameters.push(gradient, gradient);
    const offsetAt = hasOffset ? parameters.push(vectorOf('int', gradient.size)) - 1 : -1;
    const implicit = !hasLevel && !hasGradients;
    const hasBias = implicit && stage === 'fragment' && !layeredShadow && types.length > parameters.length;
    if (hasBias) parameters.push(FLOAT);
    if (!matches(types, parameters)) return undefined;

    return reading(shadow ? FLOAT : vectorOf(sampler.scalar, 4), hasOffset ? [offsetAt] : [], (m, args) => {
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
    const parameters = [sampler, vectorOf('int', addressSize(sampler)), INT];
    if (hasOffset) parameters.push(vectorOf('int', dimensions(sampler)));
    if (!matches(types, parameters)) return undefined;
    return reading(vectorOf(sampler.scalar, 4), hasOffset ? [3] : [], (m, [[index], point, [level], offset]) => {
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
    const size = vectorOf('int', sampler.shape === 'Cube' ? 2 : addressSize(sampler));
    return reading(size, [], (m, [[index], [level]]) => levelSize(m, index.immediate, level));
  },
};

for (const base of ['texture', 'textureProj']) {
  for (const suffix of ['', 'Offset', 'Lod', 'LodOffset', 'Grad', 'GradOffset']) {
    TEXTURE[base + suffix] = filtered(base + suffix);
  }
}
