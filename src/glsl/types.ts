// The types of GLSL ES. All but arrays exist once, so `===` compares them; `sameType` compares any two.

export type Scalar = 'float' | 'int' | 'uint' | 'bool';
export type Precision = 'lowp' | 'mediump' | 'highp';
export type MatrixOrder = 'column_major' | 'row_major';

/** A scalar, a vector (one column) or a matrix. */
export interface BasicType {
  kind: 'scalar' | 'vector' | 'matrix';
  /** As GLSL spells it. */
  name: string;
  /** How many scalars it flattens to. Matrices flatten column by column. */
  size: number;
  scalar: Scalar;
  columns: number;
  rows: number;
}

export interface SamplerType {
  kind: 'sampler';
  name: string;
  size: 1;
  /** What sampling gives. */
  scalar: Scalar;
  shape: '2D' | '3D' | 'Cube' | '2DArray';
  shadow: boolean;
}

export interface Field {
  name: string;
  type: Type;
  precision?: Precision;
  /** In the members of a uniform block only, with the defaults applied. */
  matrixOrder?: MatrixOrder;
}

export interface StructType {
  kind: 'struct';
  /** `struct` if it has no name. */
  name: string;
  size: number;
  fields: Field[];
}

export interface ArrayType {
  kind: 'array';
  name: string;
  size: number;
  /** Never an array. */
  element: Type;
  length: number;
}

export interface VoidType {
  kind: 'void';
  name: 'void';
  size: 0;
}

export type Type = BasicType | SamplerType | StructType | ArrayType | VoidType;

export const VOID: VoidType = { kind: 'void', name: 'void', size: 0 };

const named = new Map<string, Type>([['void', VOID]]);
const vectors: Record<Scalar, BasicType[]> = { float: [], int: [], uint: [], bool: [] };

for (const scalar of ['float', 'int', 'uint', 'bool'] as const) {
  const prefix = scalar === 'float' ? '' : scalar[0];
  for (let rows = 1; rows <= 4; rows++) {
    const name = rows === 1 ? scalar : `${prefix}vec${rows}`;
    vectors[scalar][rows] = { kind: rows === 1 ? 'scalar' : 'vector', name, size: rows, scalar, columns: 1, rows };
    named.set(name, vectors[scalar][rows]);
  }
  if (scalar === 'bool') continue;
  for (const shape of ['2D', '3D', 'Cube', '2DArray'] as const) {
    for (const shadow of scalar === 'float' && shape !== '3D' ? [false, true] : [false]) {
      const name = `${prefix}sampler${shape}${shadow ? 'Shadow' : ''}`;
      named.set(name, { kind: 'sampler', name, size: 1, scalar, shape, shadow });
    }
  }
}
for (let columns = 2; columns <= 4; columns++) {
  for (let rows = 2; rows <= 4; rows++) {
    const name = columns === rows ? `mat${rows}` : `mat${columns}x${rows}`;
    const type: BasicType = { kind: 'matrix', name, size: columns * rows, scalar: 'float', columns, rows };
    named.set(name, type).set(`mat${columns}x${rows}`, type);
  }
}

/** Every type that is a keyword, by that keyword. */
export const BUILTIN_TYPES: ReadonlyMap<string, Type> = named;

/** A size of 1 gives the scalar. */
export function vectorOf(scalar: Scalar, size: number): BasicType {
  return vectors[scalar][size];
}

export function matrixOf(columns: number, rows: number): BasicType {
  return named.get(`mat${columns}x${rows}`) as BasicType;
}

export function arrayOf(element: Type, length: number): ArrayType {
  return { kind: 'array', name: `${element.name}[${length}]`, size: element.size * length, element, length };
}

export function structOf(name: string, fields: Field[]): StructType {
  return { kind: 'struct', name, size: fields.reduce((size, field) => size + field.type.size, 0), fields };
}

export const FLOAT = vectorOf('float', 1);
export const INT = vectorOf('int', 1);
export const UINT = vectorOf('uint', 1);
export const BOOL = vectorOf('bool', 1);

export function isBasic(type: Type): type is BasicType {
  return type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'matrix';
}

/** int, uint, or a vector of them. */
export function isInteger(type: Type): boolean {
  return isBasic(type) && (type.scalar === 'int' || type.scalar === 'uint');
}

/** Within one shader: two structs are the same only if they come from the same declaration. */
export function sameType(a: Type, b: Type): boolean {
  return a === b || (a.kind === 'array' && b.kind === 'array' && a.length === b.length && a.element === b.element);
}

/** The element of an array; any other type itself. */
export function elementOf(type: Type): Type {
  return type.kind === 'array' ? type.element : type;
}

/** The length of an array; 1 for any other type. */
export function lengthOf(type: Type): number {
  return type.kind === 'array' ? type.length : 1;
}
