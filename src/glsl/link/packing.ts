// WebGL refuses a program whose variables do not fit the limits by the rules of GLSL ES 1.00, Appendix A, section 7, so
// that what links on one GPU links on all.

import type { CheckedShader, Variable } from '../check/tree.js';
import { elementOf, lengthOf, type Type } from '../types.js';
import { forEachLeaf, shapeOf } from './describe.js';
import { linkError } from './matching.js';

/** Whether basic types and arrays of them fit a grid of so many rows and four columns. */
export function fitsVectors(types: Type[], vectors: number): boolean {
  /** By width: how many rows each variable takes. */
  const heights: number[][] = [[], [], [], [], []];
  for (const type of types) {
    const { columns, rows } = shapeOf(type);
    const side = Math.max(columns, rows);
    const width = columns === 1 ? rows : side === 2 ? 4 : side;
    heights[width].push((columns === 1 ? 1 : side) * lengthOf(type));
  }
  const total = (list: number[]): number => list.reduce((sum, height) => sum + height, 0);
  const tallestFirst = (width: number): number[] => heights[width].sort((a, b) => b - a);

  const besideTriples = total(heights[3]);
  const left = vectors - total(heights[4]) - besideTriples;
  if (left < 0) return false;
  const halves = [left, left];
  for (const height of tallestFirst(2)) {
    const half = halves.findIndex((free) => free >= height);
    if (half < 0) return false;
    halves[half] -= height;
  }
  const columns = [halves[0], halves[0], halves[1], halves[1] + besideTriples];
  for (const height of tallestFirst(1)) {
    const tightest = columns.indexOf(Math.min(...columns.filter((free) => free >= height)));
    if (tightest < 0) return false;
    columns[tightest] -= height;
  }
  return true;
}

function leavesOf(variables: Variable[]): Type[] {
  const leaves: Type[] = [];
  for (const { name, type } of variables) forEachLeaf(name, type, (_, leaf) => leaves.push(leaf));
  return leaves;
}

export function checkPacking(vertex: CheckedShader, fragment: CheckedShader, varyings: Variable[]): void {
  const { limits } = vertex.rules;
  if (!fitsVectors(leavesOf(varyings), limits.varyingVectors))
    linkError(fragment, fragment.main, `the varyings do not fit the limit of ${limits.varyingVectors} vectors`);
  let combined = 0;
  for (const shader of [vertex, fragment]) {
    const refuse = (reason: string) => linkError(shader, shader.main, reason);
    const leaves = leavesOf(
      shader.globals.filter(
        ({ storage, active, builtin, block }) => storage === 'uniform' && active && !builtin && !block,
      ),
    );
    const isSampler = (type: Type): boolean => elementOf(type).kind === 'sampler';
    const [vectors, mostSamplers] = [limits[`${shader.stage}UniformVectors`], limits[`${shader.stage}Samplers`]];
    if (
      !fitsVectors(
        leaves.filter((type) => !isSampler(type)),
        vectors,
      )
    )
      refuse(`the uniforms do not fit the limit of ${vectors} vectors`);
    const samplers = leaves.filter(isSampler).reduce((sum, type) => sum + lengthOf(type), 0);
    combined += samplers;
    if (samplers > mostSamplers) refuse(`the shader passes the limit of ${mostSamplers} samplers`);
    if (combined > limits.combinedSamplers)
      refuse(`the program passes the limit of ${limits.combinedSamplers} samplers`);
  }
}
