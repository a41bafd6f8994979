// Streams a part of a 3MF package through an XML parser, so that neither its text nor a tree of it is ever held.

import { Parser } from 'htmlparser2';
import { LimitError, ModelError, RastraError } from '../../core/errors.js';
import { quote } from '../../core/quote.js';
import type { ZipEntry } from '../archive/directory.js';
import type { Zip } from '../archive/zip.js';
import { fitsFloat32 } from '../float32.js';

export type XmlAttributes = Record<string, string | undefined>;

export interface XmlVisitor {
  /** Names have no prefix. The root's parent is empty. */
  open(name: string, attributes: XmlAttributes, parent: string): void;
  text?(text: string, element: string): void;
}

const MAX_DEPTH = 64;
const OWN_NAMESPACE = /^http:\/\/schemas\.(microsoft\.com\/3dmanufacturing|3mf\.io|openxmlformats\.org)\//;
const FOREIGN = '?';
const ENCODINGS: Record<number, string> = { 255: 'utf-16le', 254: 'utf-16be' };

/** Elements in other programs' namespaces are passed over with their contents. Declared entities are not expanded. */
export function readXml(zip: Zip, entry: ZipEntry, visitor: XmlVisitor): void {
  const open: string[] = [];
  let root: XmlAttributes | undefined;
  const localName = (name: string, attributes: XmlAttributes) => {
    const colon = name.indexOf(':');
    if (colon < 0) return name;
    const declaration = `xmlns:${name.slice(0, colon)}`;
    const namespace = attributes[declaration] ?? root?.[declaration];
    return namespace === undefined || OWN_NAMESPACE.test(namespace) ? name.slice(colon + 1) : FOREIGN;
  };
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        if (open.length === MAX_DEPTH) throw new LimitError(`elements lie more than ${MAX_DEPTH} deep in one another`);
        root ??= attributes;
        const parent = open.at(-1) ?? '';
        const name = parent === FOREIGN ? FOREIGN : localName(tag, attributes);
        open.push(name);
        if (name !== FOREIGN) visitor.open(name, attributes, parent);
      },
      ontext: (text) => visitor.text?.(text, open.at(-1) ?? ''),
      onclosetag: () => open.pop(),
    },
    { xmlMode: true },
  );
  try {
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for (const chunk of zip.stream(entry)) {
      if (chunk.length === 0) continue;
      decoder ??= new TextDecoder(ENCODINGS[chunk[0]]);
      parser.write(decoder.decode(chunk.slice(), { stream: true }));
    }
    if (!root) throw new ModelError('it is not XML');
    if (open.length > 0) throw new ModelError(`it is truncated: it ends inside ${quote(open.at(-1) as string)}`);
  } catch (error) {
    if (error instanceof RastraError) error.message = `${quote(entry.path)}: ${error.message}`;
    throw error;
  }
}

function malformed(name: string, text: string | undefined, expected: string): ModelError {
  return new ModelError(
    `the attribute "${name}" is ${text === undefined ? 'missing' : `${quote(text)}, which is not ${expected}`}`,
  );
}

/** Programs that print by the user's locale write decimal commas. */
function toNumber(text = ''): number {
  return Number(text) || (text.trim() ? Number(text.replace(',', '.')) : Number.NaN);
}

/** It may be infinite, or NaN if it is spelt so. */
export function numberOf(attributes: XmlAttributes, name: string): number {
  const text = attributes[name];
  const value = toNumber(text);
  if (Number.isNaN(value) && !/nan|inf|#ind/i.test(text ?? '')) throw malformed(name, text, 'a number');
  return value;
}

/** An id, or a place in a list. */
export function indexOf(attributes: XmlAttributes, name: string, fallback?: number): number {
  const text = attributes[name];
  if (!text && fallback !== undefined) return fallback;
  const value = toNumber(text);
  if (value !== (value & 0x7fffffff)) throw malformed(name, text, 'an index');
  return value;
}

export const wordsOf = (text = ''): string[] => text.match(/\S+/g) ?? [];

/** Empty if the attribute is absent. */
export function numbersOf(attributes: XmlAttributes, name: string): number[] {
  const values = wordsOf(attributes[name]).map(toNumber);
  if (!values.every(fitsFloat32)) throw malformed(name, attributes[name], 'a list of finite numbers');
  return values;
}
