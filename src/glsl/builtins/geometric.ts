// Functions of whole vectors and matrices. A matrix is flattened column by column.

import type { Maths } from '../ir/maths.js';
import type { Value } from '../ir/types.js';
import { type BasicType, FLOAT, matrixOf } from '../types.js';
import { type Builtin, generic, type Overloads, pure, zip } from './signature.js';

function length(m: Maths, vector: Value[]): Value {
  return vector.length === 1 ? m.op('abs', vector[0]) : m.op('sqrt', m.dot(vector, vector));
}

function difference(m: Maths, a: Value[], b: Value[]): Value[] {
  return zip([a, b], (x, y) => m.sub(x, y));
}

function refract(m: Maths, [incident, normal, [eta]]: Value[][]): Value[] {
  const cosine = m.dot(normal, incident);
  const squared = m.sub(1, m.mul(m.mul(eta, eta), m.sub(1, m.mul(cosine, cosine))));
  const alongNormal = m.scale(normal, m.add(m.mul(eta, cosine), m.op('sqrt', squared)));
  return difference(m, m.scale(incident, eta), alongNormal).map((x) => m.select(m.less(squared, 0), 0, x));
}

export function columnsOf(matrix: Value[], rows: number): Value[][] {
  return Array.from({ length: matrix.length / rows }, (_, column) => matrix.slice(column * rows, (column + 1) * rows));
}

export function transpose(columns: Value[][]): Value[][] {
  return columns[0].map((_, row) => columns.map((column) => column[row]));
}

/** The builder computes the small determinants that cofactors share only once. */
function cofactor(m: Maths, columns: Value[][], column: number, row: number): Value {
  const minor = columns.toSpliced(column, 1).map((entries) => entries.toSpliced(row, 1));
  return m.mul(determinant(m, minor), (column + row) % 2 ? -1 : 1);
}

function determinant(m: Maths, columns: Value[][]): Value {
  if (columns.length === 1) return columns[0][0];
  const cofactors = columns.map((_, row) => cofactor(m, columns, 0, row));
  return m.dot(columns[0], cofactors);
}

function inverse(m: Maths, columns: Value[][]): Value[] {
  const adjugate = columns.flatMap((_, i) => columns.map((_, j) => cofactor(m, columns, j, i)));
  return m.scale(adjugate, m.div(1, determinant(m, columns)));
}

/** Overloads that take `count` matrices of one type. */
function ofMatrices(count: number, overload: (type: BasicType) => Builtin | undefined): Overloads {
  return (types) => {
    const [type] = types;
    const fits = types.length === count && type.kind === 'matrix' && types.every((other) => other === type);
    return fits ? overload(type) : undefined;
  };
}

export const GEOMETRIC: Record<string, Overloads> = {
  length: generic('t(T)', (m, [x]) => [length(m, x)]),
  distance: generic('t(T T)', (m, [a, b]) => [length(m, difference(m, a, b))]),
  dot: generic('t(T T)', (m, [a, b]) => [m.dot(a, b)]),
  cross: generic('vec3(vec3 vec3)', (m, [a, b]) =>
    [1, 2, 0].map((next) => m.sub(m.mul(a[next], b[(next + 1) % 3]), m.mul(a[(next + 1) % 3], b[next]))),
  ),
  normalize: generic('T(T)', (m, [x]) => m.scale(x, m.div(1, length(m, x)))),
  faceforward: generic('T(T T T)', (m, [normal, incident, reference]) =>
    m.scale(normal, m.select(m.less(m.dot(reference, incident), 0), 1, -1)),
  ),
  reflect: generic('T(T T)', (m, [incident, normal]) =>
    difference(m, incident, m.scale(normal, m.mul(m.dot(normal, incident), 2))),
  ),
  refract: generic('T(T T t)', refract),

  matrixCompMult: ofMatrices(2, (type) => pure(type, (m, args) => zip(args, (a, b) => m.mul(a, b)))),
  outerProduct: (types) =>
    types.length === 2 && types.every((type) => type.kind === 'vector' && type.scalar === 'float')
      ? pure(matrixOf(types[1].size, types[0].size), (m, [column, row]) => row.flatMap((x) => m.scale(column, x)))
      : undefined,
  transpose: ofMatrices(1, ({ columns, rows }) =>
    pure(matrixOf(rows, columns), (_, [matrix]) => transpose(columnsOf(matrix, rows)).flat()),
  ),
  determinant: ofMatrices(1, ({ columns, rows }) =>
    columns === rows ? pure(FLOAT, (m, [matrix]) => [determinant(m, columnsOf(matrix, rows))]) : undefined,
  ),
  inverse: ofMatrices(1, (type) =>
    type.columns === type.rows ? pure(type, (m, [matrix]) => inverse(m, columnsOf(matrix, type.rows))) : undefined,
  ),
};
