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
const FIVE_BITS = Array.from({ length: 32 }, (_, value) => srgbToLinear(value / 31));
/** For the triangles without a colour, among those with one. */
const UNPAINTED: Vec3 = [0.5, 0.5, 0.5];

type Paint = Pick<ModelPrimitive, 'colors' | 'material'>;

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

export function readBinaryStl(bytes: Uint8Array, warnings: Warnings): { positions: Float32Array } & Paint {
  const file = viewOf(bytes);
  const count = triangleCount(file, warnings);
  const positions = new Float32Array(9 * count);
  for (let triangle = 0; triangle < count; triangle++) {
    const start = HEADER_BYTES + RECORD_BYTES * triangle + VERTICES_OFFSET;
    for (let i = 0; i < 9; i++) positions[9 * triangle + i] = file.getFloat32(start + 4 * i, true);
  }
  return { positions, ...(count > 0 && readPaint(bytes, count)) };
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

/**
 * The attribute may hold three 5-bit channels. VisCAM and SolidView put blue lowest, and set the top bit. Materialise puts
 * red lowest, and sets the top bit to ask for the colour that follows `COLOR=` in the header.
 */
function readPaint(bytes: Uint8Array, count: number): Paint {
  const file = viewOf(bytes);
  const attributeOf = (triangle: number) =>
    file.getUint16(HEADER_BYTES + RECORD_BYTES * triangle + ATTRIBUTE_OFFSET, true);
  const first = attributeOf(0);
  let allAlike = true;
  let anyFlag = false;
  for (let triangle = 0; triangle < count; triangle++) {
    const attribute = attributeOf(triangle);
    allAlike &&= attribute === first;
    anyFlag ||= attribute >= COLOR_FLAG;
  }
  const headerColor = readHeaderColor(bytes);
  if (!headerColor && !anyFlag) return {};

  const colorOf = (attribute: number): Vec3 => {
    const [low, middle, high] = [attribute & 31, (attribute >> 5) & 31, (attribute >> 10) & 31];
    if (headerColor) return attribute & COLOR_FLAG ? headerColor : [FIVE_BITS[low], FIVE_BITS[middle], FIVE_BITS[high]];
    return attribute & COLOR_FLAG ? [FIVE_BITS[high], FIVE_BITS[middle], FIVE_BITS[low]] : UNPAINTED;
  };
  // Zero throughout is an attribute that was never filled in, not black.
  if (allAlike) return { material: plainMaterial({ color: colorOf(first || COLOR_FLAG) }) };
  const colors = new Float32Array(12 * count).fill(1);
  for (let triangle = 0; triangle < count; triangle++) {
    const color = colorOf(attributeOf(triangle));
    for (let at = 12 * triangle; at < 12 * triangle + 12; at += 4) {
      for (let channel = 0; channel < 3; channel++) colors[at + channel] = color[channel];
    }
  }
  return { colors };
}

function readHeaderColor(bytes: Uint8Array): Vec3 | undefined {
  const match = /COLOR=(.)(.)(.)/s.exec(String.fromCharCode(...bytes.subarray(0, COUNT_OFFSET)));
  if (!match) return undefined;
  const [red, green, blue] = match.slice(1).map((byte) => srgbToLinear(byte.charCodeAt(0) / 255));
  return [red, green, blue];
}
