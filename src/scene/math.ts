// gl-matrix writes into whatever array it is given. The scene gives it plain arrays, so that all host maths is float64:
// a model far from the origin loses nothing until its matrix has been multiplied by the camera's.

import { mat4, vec3 } from 'gl-matrix';
import { ArgumentError } from '../core/errors.js';

export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];
/** x, y, z and w. */
export type Quaternion = readonly [number, number, number, number];
/** 16 numbers, column-major. */
export type Matrix = readonly number[];

/** A vector, quaternion or matrix as it may be given: a plain or a typed array, such as gl-matrix makes. */
export interface Numbers extends Iterable<number> {
  readonly length: number;
  [index: number]: number;
}

export const DEGREE = Math.PI / 180;

export const newVector = (): [number, number, number] => [0, 0, 0];
export const newMatrix = (): number[] => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const toVec3 = (vector: Numbers): Vec3 => [vector[0], vector[1], vector[2]];
export const isZero = (vector: Numbers): boolean => !(vector[0] || vector[1] || vector[2]);

export const translation = (offset: Vec3): Matrix => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...offset, 1];

export function multiply(left: Numbers, right: Numbers): Matrix {
  return mat4.multiply(newMatrix(), left, right) as number[];
}

/** The identity for a matrix that has none. */
export function inverse(matrix: Matrix): Matrix {
  return (mat4.invert(newMatrix(), matrix as number[]) ?? newMatrix()) as number[];
}

export function transformPoint(matrix: Matrix, point: Numbers): Vec3 {
  return vec3.transformMat4(newVector(), point, matrix as number[]) as [number, number, number];
}

/** Columns 0 to 2 are the axes, and column 3 is the translation. */
export function column(matrix: Matrix, index: number): Vec3 {
  return [matrix[index * 4], matrix[index * 4 + 1], matrix[index * 4 + 2]];
}

export function cross(a: Numbers, b: Numbers): Vec3 {
  return vec3.cross(newVector(), a, b) as [number, number, number];
}

export function subtract(a: Numbers, b: Numbers): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scaled(vector: Numbers, factor: number): Vec3 {
  return [vector[0] * factor, vector[1] * factor, vector[2] * factor];
}

/** Zero stays zero. */
export function normalized(vector: Numbers): Vec3 {
  return scaled(vector, 1 / (Math.hypot(...vector) || 1));
}

/**
 * A matrix without its scale, shear and mirroring. The origin and the direction of z stay, and y stays in its plane with
 * z. Undefined if the matrix flattens those two axes.
 */
export function rigidPart(matrix: Matrix): Matrix | undefined {
  const z = normalized(column(matrix, 2));
  const x = normalized(cross(normalized(column(matrix, 1)), z));
  return x.some(Boolean) ? [...x, 0, ...cross(z, x), 0, ...z, 0, ...column(matrix, 3), 1] : undefined;
}

/** Whether a matrix turns counter-clockwise triangles clockwise. */
export function mirrors(matrix: Matrix): boolean {
  const x = matrix[5] * matrix[10] - matrix[6] * matrix[9];
  const y = matrix[6] * matrix[8] - matrix[4] * matrix[10];
  const z = matrix[4] * matrix[9] - matrix[5] * matrix[8];
  return matrix[0] * x + matrix[1] * y + matrix[2] * z < 0;
}

export function checkNumbers(what: string, values: ArrayLike<number>, count: number): void {
  if (values?.length === count && Array.prototype.every.call(values, Number.isFinite)) return;
  throw new ArgumentError(
    `${what} must be ${count} finite numbers, not ${typeof values === 'object' ? `[${values}]` : values}`,
  );
}

export function checkBetween(what: string, value: number, low: number, high = Infinity): void {
  if (typeof value === 'number' && value > low && value < high) return;
  throw new ArgumentError(`${what} must be above ${low}${high < Infinity ? ` and below ${high}` : ''}, not ${value}`);
}
