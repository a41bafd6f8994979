import { invalidOperation, invalidValue } from '../errors.js';
import type { Calls, Feature } from '../feature.js';
import { WebGLUniformLocation } from '../idl/interfaces.js';
import { wrap } from '../idl/wrappers.js';
import { TEXTURE_UNITS } from '../limits.js';
import type { UniformLocation } from '../objects/executable.js';
import type { ProgramObject } from '../objects/program.js';
import type { AttributeKind } from '../objects/vertex-array.js';
import type { Context } from '../rendering-context.js';
import { VALUE_ARRAYS } from './attributes.js';
import { checkName, linked } from './programs.js';
import { existing } from './shaders.js';

type Location = UniformLocation | null;
type Values = ArrayLike<number>;

/** What one of the calls gives. */
interface Given {
  kind: AttributeKind;
  columns: number;
  rows: number;
}

function fits(location: UniformLocation, { kind, columns, rows }: Given): boolean {
  if (location.columns !== columns || location.rows !== rows) return false;
  return location.kind === kind || location.kind === 'bool' || (location.kind === 'sampler' && kind === 'int');
}

function setUnits({ executable, first }: UniformLocation, values: Values, start: number, count: number): void {
  for (let at = 0; at < count; at++) {
    const unit = values[start + at];
    if (unit < 0 || unit >= TEXTURE_UNITS) throw invalidValue(`there is no texture unit ${unit}`);
  }
  for (let at = 0; at < count; at++) executable.setUnit(first + at, values[start + at]);
}

/** A length of 0 takes all the values from `start` on. */
function setUniform(
  context: Context,
  given: Given,
  location: Location,
  values: Values,
  start: number,
  length: number,
  transpose: boolean,
): void {
  if (!location) return;
  const { executable, first, kind } = location;
  if (executable !== context.program?.executable) {
    throw invalidOperation('the location is not from the current program, as it was last linked');
  }
  if (transpose && context.version === 1) throw invalidValue('transpose must be false');
  if (start + length > values.length) throw invalidValue(`there are ${values.length} values, not ${start} + ${length}`);
  const { columns, rows } = given;
  const size = columns * rows;
  const offered = length || values.length - start;
  if (offered === 0 || offered % size !== 0)
    throw invalidValue(`it takes a multiple of ${size} values, not ${offered}`);
  if (!fits(location, given)) throw invalidOperation(`uniform "${location.name}" has another type`);
  if (offered > size && !location.isArray) throw invalidOperation(`uniform "${location.name}" is not an array`);

  const count = Math.min(offered, size * location.elements);
  const { words, floats } = executable;
  if (transpose) {
    for (let at = 0; at < count; at++) {
      const within = at % size;
      floats[first + at] = values[start + at - within + (within % rows) * columns + Math.floor(within / rows)];
    }
  } else if (kind === 'float') for (let at = 0; at < count; at++) floats[first + at] = values[start + at];
  else if (kind === 'sampler') setUnits(location, values, start, count);
  else if (kind === 'bool') for (let at = 0; at < count; at++) words[first + at] = values[start + at] === 0 ? 0 : 1;
  else for (let at = 0; at < count; at++) words[first + at] = values[start + at];
}

const KINDS = [
  { kind: 'float', suffix: 'f', scalar: 'GLfloat', list: 'Float32List', since: 1 },
  { kind: 'int', suffix: 'i', scalar: 'GLint', list: 'Int32List', since: 1 },
  { kind: 'uint', suffix: 'ui', scalar: 'GLuint', list: 'Uint32List', since: 2 },
] as const;
const LOCATION = 'WebGLUniformLocation? location';
const scalars = new Float64Array(4);

/** Every `uniform…` call of a version. */
function setters(version: 1 | 2): Calls {
  const calls: Calls = {};
  const range = version === 1 ? '' : ', GLuint64 offset = 0, GLuint length = 0';
  for (const { kind, suffix, scalar, list, since } of KINDS) {
    for (let rows = 1; rows <= 4 && since <= version; rows++) {
      const given = { kind, columns: 1, rows };
      const name = `uniform${rows}${suffix}`;
      const axes = [...'xyzw'.slice(0, rows)].map((axis) => `${scalar} ${axis}`).join(', ');
      calls[`${name}(${LOCATION}, ${axes})`] = (context, location: Location, x = 0, y = 0, z = 0, w = 0) => {
        scalars[0] = x;
        scalars[1] = y;
        scalars[2] = z;
        scalars[3] = w;
        setUniform(context, given, location, scalars, 0, rows, false);
      };
      calls[`${name}v(${LOCATION}, ${list} values${range})`] = (
        context,
        location: Location,
        values: Values,
        start = 0,
        length = 0,
      ) => setUniform(context, given, location, values, start, length, false);
    }
  }
  for (const columns of [2, 3, 4]) {
    for (const rows of version === 1 ? [columns] : [2, 3, 4]) {
      const given: Given = { kind: 'float', columns, rows };
      const name = `uniformMatrix${columns === rows ? rows : `${columns}x${rows}`}fv`;
      calls[`${name}(${LOCATION}, GLboolean transpose, Float32List values${range})`] = (
        context,
        location: Location,
        transpose: boolean,
        values: Values,
        start = 0,
        length = 0,
      ) => setUniform(context, given, location, values, start, length, transpose);
    }
  }
  return calls;
}

function readUniform({ executable, kind, columns, rows, first }: UniformLocation): unknown {
  if (kind === 'sampler') return executable.units[first];
  const words = executable.words.slice(first, first + columns * rows);
  const values = kind === 'bool' ? Array.from(words, Boolean) : new VALUE_ARRAYS[kind](words.buffer);
  return values.length === 1 ? values[0] : values;
}

export const uniforms: Feature = {
  calls: {
    'getUniformLocation(WebGLProgram program, DOMString name)'(context, program: ProgramObject, name: string) {
      existing(context, program);
      checkName(context, name);
      const location = linked(context, program).locate(name);
      return location ? wrap(WebGLUniformLocation, location) : null;
    },
    'getUniform(WebGLProgram program, WebGLUniformLocation location)'(
      context,
      program: ProgramObject,
      location: UniformLocation,
    ) {
      if (location.executable === linked(context, program)) return readUniform(location);
      throw invalidOperation('the location is not from this program, as it was last linked');
    },
  },
};

export const uniforms1: Feature = { version: 1, calls: setters(1) };
export const uniforms2: Feature = { version: 2, calls: setters(2) };
