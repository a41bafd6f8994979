// Textures as shader functions see them.

import { type Direction, faceToward, projectOnFace } from '../../core/cube.js';
import type { JsSampler } from '../../core/js-shader.js';
import type { SamplerInfo } from '../../core/program.js';
import { invalid, isList } from '../../core/validate.js';
import type { CubeSampler, Sampler2D, ShadowSampler } from './types.js';

type Point = readonly number[];

/** If the point is one of the present fragment's varyings, its derivatives along x and y. */
export type SlopesOf = (point: Point) => Point[] | undefined;

export function wrapSampler(
  { name, type }: SamplerInfo,
  bound: JsSampler | undefined,
  slopesOf: SlopesOf,
): Sampler2D | CubeSampler | ShadowSampler {
  const sampler = bound as JsSampler;
  const { width, height } = sampler;
  const size = type === 'samplerCube' ? 3 : 2;

  function checkPoint(what: string, point: Point): Point {
    if (isList(point) && point.length === size && Array.from(point).every((x) => typeof x === 'number')) return point;
    throw invalid(`${what} for sampling "${name}"`, `${size} numbers`, point);
  }

  function checkNumber(what: string, value: number): number {
    if (typeof value !== 'number') throw invalid(`${what} for sampling "${name}"`, 'a number', value);
    return value;
  }

  const project = (point: Point): Point => (size === 3 ? projectOnFace(sampler.layer, point as Direction) : point);

  function aim(at: Point): void {
    checkPoint('the coordinates', at);
    sampler.layer = size === 3 ? faceToward(at as Direction) : 0;
    [sampler.u, sampler.v] = project(at);
  }

  /** How many texels a step from the point crosses. */
  function texelsAlong(at: Point, step: Point): number {
    const [u, v] = project(Array.from(at, (x, axis) => x + step[axis]));
    return Math.hypot((u - sampler.u) * width, (v - sampler.v) * height);
  }

  function color(level: number): [number, number, number, number] {
    sampler.level = level;
    sampler.sampleLevel(false);
    return [sampler.red, sampler.green, sampler.blue, sampler.alpha];
  }

  if (type === 'sampler2DShadow') {
    return {
      compare(at, reference) {
        aim(at);
        sampler.reference = checkNumber('the reference', reference);
        sampler.level = 0;
        sampler.sampleLevel(true);
        return sampler.red;
      },
    };
  }
  return {
    width,
    height,
    sample(at: Point, dFdx?: Point, dFdy?: Point) {
      aim(at);
      const steps =
        dFdx || dFdy ? [checkPoint('dFdx', dFdx as Point), checkPoint('dFdy', dFdy as Point)] : slopesOf(at);
      return color(steps ? Math.log2(Math.max(...steps.map((step) => texelsAlong(at, step)))) : 0);
    },
    sampleLevel(at: Point, level: number) {
      aim(at);
      return color(checkNumber('the level', level));
    },
  };
}
