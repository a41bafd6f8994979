import { ModelError } from '../../core/errors.js';
import { srgbToLinear } from '../../core/srgb.js';
import { plainMaterial } from '../mesh/plain-material.js';
import type { ModelPrimitive, Vec3 } from '../model.js';
import type { Warnings } from '../warnings.js';

const COUNT_OFFSET = 80;
const HEADER_BYTES = 84;
// A record has a normal, three vertices and a 16-bit attribute.
const VERTICES_OFFSET = 12;
const ATTRIBUTE_OFFSET = 48;
const RECORD_BYTES = 50;

const COLOR_FLAG = 0x8000;
/** MeshLab writes Materialise's colours, but sets the top bit on each. */
const MESHLAB_HEADER = 'COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f ';
const FIVE_BITS = Array.from({ length: 32 }, (_, value) => srgbToLinear(value / 31));
/** For the triangles without a colour, among those with one. */
const UNPAINTED: Vec3 = [0.5, 0.5, 0.5];

/** With this many triangles to a colour, a draw for each colour costs less than a colour for each vertex. */
const TRIANGLES_PER_DRAW = 128;

/** The next `count` triangles. */
export interface StlPart extends Pick<ModelPrimitive, 'colors' | 'material'> {
  count: number;
}

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Whether the file is just as long as its count of triangles says. Text never is. */
export function fitsBinaryStl(bytes: Uint8Array): boolean {
  if (bytes.length < HEADER_BYTES) return false;
  return bytes.length === HEADER_BYTES + RECORD_BYTES * viewOf(bytes).getUint32(COUNT_OFFSET, true);
}

/** The format has no signature. A file that is cut or padded is told by its first triangle, whose normal is 0 or 1 long. */
export function looksLikeBinaryStl(bytes: Uint8Array): boolean {
  if (bytes.length < HEADER_BYTES + RECORD_BYTES) return false;
  const [x, y, z, ...corners] = Array.from({ length: 12 }, (_, i) =>
    viewOf(bytes).getFloat32(HEADER_BYTES + 4 * i, true),
  );
  const isNormal = (x === 0 && y === 0 && z === 0) || Math.abs(Math.hypot(x, y, z) - 1) < 0.01;
  const size = Math.hypot(...corners);
  return isNormal && size > 1e-9 && size < 1e9;
}

export function readBinaryStl(bytes: Uint8Array, warnings: Warnings): { positions: Float32Array; parts: StlPart[] } {
  const file = viewOf(bytes);
  const count = triangleCount(file, warnings);
  const header = String.fromCharCode(...bytes.subarray(0, COUNT_OFFSET));
  const meantBits = header.startsWith(MESHLAB_HEADER) ? ~COLOR_FLAG : ~0;
  const attributes = new Uint16Array(count);
  for (let triangle = 0; triangle < count; triangle++) {
    attributes[triangle] = file.getUint16(HEADER_BYTES + RECORD_BYTES * triangle + ATTRIBUTE_OFFSET, true) & meantBits;
  }
  const { parts, nextPlace } = partsOf(attributes, readHeaderColor(header));
  const positions = new Float32Array(9 * count);
  for (let triangle = 0; triangle < count; triangle++) {
    const source = HEADER_BYTES + RECORD_BYTES * triangle + VERTICES_OFFSET;
    const target = 9 * (nextPlace ? nextPlace[attributes[triangle]]++ : triangle);
    for (let i = 0; i < 9; i++) positions[target + i] = file.getFloat32(source + 4 * i, true);
  }
  return { positions, parts };
}

function triangleCount(file: DataView, warnings: Warnings): number {
  if (file.byteLength < HEADER_BYTES) {
    throw new ModelError(`the file is truncated: it has ${file.byteLength} bytes, and a binary STL header takes 84`);
  }
  const declared = file.getUint32(COUNT_OFFSET, true);
  const room = (file.byteLength - HEADER_BYTES) / RECORD_BYTES;
  if (declared > room) {
    throw new ModelError(`the file is truncated: it declares ${declared} triangles, but holds ${Math.floor(room)}`);
  }
  // A program that writes to a pipe cannot go back to fill in the count.
  if (declared === 0 && Number.isInteger(room)) return room;
  if (room >= declared + 1) {
    const unread = file.byteLength - HEADER_BYTES - RECORD_BYTES * declared;
    warnings.add(`${unread} bytes after the ${declared} triangles that the file declares are not read`);
  }
  return declared;
}

/** With `nextPlace`, the triangles are to be sorted by colour: it has the place of each attribute's first one. */
function partsOf(
  attributes: Uint16Array,
  headerColor: Vec3 | undefined,
): { parts: StlPart[]; nextPlace?: Uint32Array } {
  const count = attributes.length;
  const counts = new Uint32Array(2 ** 16);
  for (let triangle = 0; triangle < count; triangle++) counts[attributes[triangle]]++;
  const used: number[] = [];
  for (let attribute = 0; attribute < counts.length; attribute++) if (counts[attribute] > 0) used.push(attribute);
  if (!headerColor && used.every((attribute) => attribute < COLOR_FLAG)) return { parts: [{ count }] };

  const partOf = (attribute: number, count: number) => ({
    count,
    material: plainMaterial({ color: colorOf(attribute, headerColor) }),
  });
  // Zero throughout is an attribute that was never filled in, not black.
  if (used.length === 1) return { parts: [partOf(used[0] || COLOR_FLAG, count)] };
  if (used.length * TRIANGLES_PER_DRAW <= count) {
    const nextPlace = new Uint32Array(counts.length);
    for (let next = 1; next < counts.length; next++) nextPlace[next] = nextPlace[next - 1] + counts[next - 1];
    return { parts: used.map((attribute) => partOf(attribute, counts[attribute])), nextPlace };
  }
  const colors = new Float32Array(12 * count).fill(1);
  for (let triangle = 0; triangle < count; triangle++) {
    const color = colorOf(attributes[triangle], headerColor);
    for (let corner = 0; corner < 3; corner++) colors.set(color, 12 * triangle + 4 * corner);
  }
  return { parts: [{ count, colors }] };
}

/**
 * The attribute may hold three 5-bit channels. VisCAM and SolidView put blue lowest, and set the top bit. Materialise puts
 * red lowest, and sets the top bit to ask for the colour that follows `COLOR=` in the header.
 */
function colorOf(attribute: number, headerColor: Vec3 | undefined): Vec3 {
  const [low, middle, high] = [0, 5, 10].map((shift) => FIVE_BITS[(attribute >> shift) & 31]);
  if (headerColor) return attribute & COLOR_FLAG ? headerColor : [low, middle, high];
  return attribute & COLOR_FLAG ? [high, middle, low] : UNPAINTED;
}

function readHeaderColor(header: string): Vec3 | undefined {
  const match = /COLOR=(.)(.)(.)/s.exec(header);
  if (!match) return undefined;
  const [red, green, blue] = match.slice(1).map((byte) => srgbToLinear(byte.charCodeAt(0) / 255));
  return [red, green, blue];
}
