import { LimitError, ModelError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/quote.js';
import { NumberList } from '../number-list.js';
import type { PlyElement, PlyProperty, PlyType } from './header.js';
import type { ValueReader } from './values.js';

/** The properties that are kept, by the names that exporters give them. */
const ALIASES = {
  x: /^x$/,
  y: /^y$/,
  z: /^z$/,
  nx: /^(nx|normal_?x)$/,
  ny: /^(ny|normal_?y)$/,
  nz: /^(nz|normal_?z)$/,
  u: /^(texture_)?[su]$/,
  v: /^(texture_)?[tv]$/,
  red: /^(diffuse_)?r(ed)?$|^f_dc_0$/,
  green: /^(diffuse_)?g(reen)?$|^f_dc_1$/,
  blue: /^(diffuse_)?b(lue)?$|^f_dc_2$/,
  alpha: /^(diffuse_)?alpha$|^a$/,
  packed: /^rgba?$/,
  opacity: /^opacity$/,
  texture: /^texnumber$/,
  from: /^vertex_?1$/,
  to: /^vertex_?2$/,
};
const LIST_ALIASES = { corners: /^vertex_?ind(ex|ices|exes)$/, cornerUvs: /^texcoords?$/ };
type Role = keyof typeof ALIASES | keyof typeof LIST_ALIASES;

/** Vertex indices, packed colours and far-off coordinates need more than a 32-bit float's 24 bits. */
const EXACT = new Set<Role>(['x', 'y', 'z', 'from', 'to', 'corners', 'packed']);

/** One property's values, for all the rows of an element. */
export interface Column {
  name: string;
  type: PlyType;
  values: Float32Array | Float64Array;
  /** For a list: row n has the values from `starts[n]` up to `starts[n + 1]`. Otherwise empty. */
  starts: Int32Array;
}

export type Table = { count: number } & Partial<Record<Role, Column>>;

interface Field extends PlyProperty {
  role: Role | undefined;
  /** Without them, the property is skipped. */
  values: NumberList<Float32Array | Float64Array> | undefined;
  starts: Int32Array;
}

/** Reads all the rows of an element. Nothing is allocated for rows that the file has no room for. */
export function readTable({ name, count, properties }: PlyElement, reader: ValueReader): Table {
  if (properties.length === 0 || count === 0) return { count: 0 };
  const truncated = (holds: string) =>
    new ModelError(`the file is truncated: it declares a count of ${count} for ${quote(name)}, but holds ${holds}`);
  const rowBytes = properties.reduce((sum, { type, lengthType }) => sum + reader.bytesOf(lengthType ?? type), 0);
  if (count * rowBytes > reader.bytesLeft) throw truncated(`at most ${Math.floor(reader.bytesLeft / rowBytes)}`);

  const fields = fieldsOf(properties, count);
  for (let row = 0; row < count; row++) {
    for (let i = 0; i < fields.length; i++) {
      const { type, lengthType, role, values, starts } = fields[i];
      const length = lengthType ? reader.read(lengthType) : 1;
      if (lengthType) {
        if (!(Number.isInteger(length) && length >= 0)) {
          throw new ModelError(`${quote(name)} ${row}: a list cannot have ${length} values`);
        }
        if (length > reader.bytesLeft) throw truncated(`${row}, and then a list of ${length} values`);
      }
      if (lengthType && values) {
        starts[row + 1] = starts[row] + length;
        if (starts[row] + length > LIMITS.elements) {
          throw new LimitError(`the lists of ${quote(name)} have more than ${LIMITS.elements} values`);
        }
      }
      for (let item = 0; item < length; item++) {
        const value = role === 'packed' ? reader.readBits(type) : reader.read(type);
        values?.push(value);
      }
    }
    if (reader.overrun) throw truncated(`${row}`);
    reader.endRow();
  }
  const table: Table = { count };
  for (const { role, values, ...field } of fields)
    if (role && values) table[role] = { ...field, values: values.view() };
  return table;
}

/** Of two properties for one role, the first counts. */
function fieldsOf(properties: PlyProperty[], count: number): Field[] {
  const taken = new Set<Role>();
  return properties.map(({ name, type, lengthType }) => {
    const aliases = Object.entries(lengthType ? LIST_ALIASES : ALIASES) as [Role, RegExp][];
    const role = aliases.find(([role, names]) => !taken.has(role) && names.test(name))?.[0];
    if (role) taken.add(role);
    const values =
      role &&
      new NumberList<Column['values']>(EXACT.has(role) ? Float64Array : Float32Array, lengthType ? 3 * count : count);
    return { name, type, lengthType, role, values, starts: new Int32Array(role && lengthType ? count + 1 : 0) };
  });
}

/** Lays columns side by side. Empty if one is missing. */
export function interleave<Values extends Float32Array | Float64Array>(
  Type: new (length: number) => Values,
  columns: (Column | undefined)[],
): Values {
  if (!columns.every((column) => column !== undefined)) return new Type(0);
  const size = columns.length;
  const result = new Type(size * columns[0].values.length);
  for (const [offset, { values }] of columns.entries()) {
    for (let row = 0; row < values.length; row++) result[size * row + offset] = values[row];
  }
  return result;
}
