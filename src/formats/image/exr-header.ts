// The header of an OpenEXR file is a list of attributes, each with a name, a type and a length.

import { ModelError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';

const MAGIC = 20000630;
export const EXR_PREAMBLE_BYTES = 8;
const MAX_NAME_BYTES = 256;
const MAX_ATTRIBUTES = 65536;

export interface ExrAttribute {
  type: string;
  value: DataView;
  /** With its name, type and length. */
  whole: Uint8Array;
}

export interface ExrHeader extends Size {
  attributes: Map<string, ExrAttribute>;
  /** The number of the first row. */
  top: number;
  /** Where the header ends. */
  end: number;
}

export const isExr = (file: DataView): boolean => file.byteLength >= 4 && file.getUint32(0, true) === MAGIC;

const damaged = () => new ModelError('the EXR image has a damaged or truncated header');

/** The text from `start` up to a zero. */
export function nameAt(view: DataView, start: number): string {
  let name = '';
  for (let at = start; at < Math.min(view.byteLength, start + MAX_NAME_BYTES); at++) {
    if (view.getUint8(at) === 0) return name;
    name += String.fromCharCode(view.getUint8(at));
  }
  throw damaged();
}

export function exrHeader(file: DataView): ExrHeader | undefined {
  if (!isExr(file)) return undefined;
  const { buffer, byteOffset, byteLength } = file;
  const attributes = new Map<string, ExrAttribute>();
  let at = EXR_PREAMBLE_BYTES;
  for (let name = nameAt(file, at); name; name = nameAt(file, at)) {
    const type = nameAt(file, at + name.length + 1);
    const start = at + name.length + type.length + 6;
    const end = start > byteLength ? start : start + file.getUint32(start - 4, true);
    if (end > byteLength || attributes.size === MAX_ATTRIBUTES) throw damaged();
    const value = new DataView(buffer, byteOffset + start, end - start);
    attributes.set(name, { type, value, whole: new Uint8Array(buffer, byteOffset + at, end - at) });
    at = end;
  }
  const window = attributes.get('dataWindow')?.value;
  if (window?.byteLength !== 16) throw damaged();
  const [left, top, right, bottom] = [0, 4, 8, 12].map((offset) => window.getInt32(offset, true));
  if (right < left || bottom < top) throw damaged();
  return { width: right - left + 1, height: bottom - top + 1, top, attributes, end: at + 1 };
}
