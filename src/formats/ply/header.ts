import { LimitError, ModelError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/quote.js';
import { TextScanner, unquote } from '../text-scanner.js';

export const TYPE_BYTES = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  int64: 8,
  uint64: 8,
  float32: 4,
  float64: 8,
};
export type PlyType = keyof typeof TYPE_BYTES;

const OLD_TYPE_NAMES = new Map(
  Object.entries({
    char: 'int8',
    uchar: 'uint8',
    short: 'int16',
    ushort: 'uint16',
    int: 'int32',
    uint: 'uint32',
    float: 'float32',
    double: 'float64',
  }),
);
const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;
const MAX_HEADER_LINES = 65536;
const LF = 10;
const CR = 13;

/** Names are in lower case. */
export interface PlyProperty {
  name: string;
  type: PlyType;
  /** For a list: the type of its length. */
  lengthType?: PlyType;
}

export interface PlyElement {
  name: string;
  count: number;
  properties: PlyProperty[];
}

export interface PlyHeader {
  format: (typeof FORMATS)[number];
  elements: PlyElement[];
  /** From MeshLab's `comment TextureFile` lines. */
  textures: string[];
  /** Where the elements' data starts: a byte offset, and a line. */
  offset: number;
  line: number;
}

export function readHeader(bytes: Uint8Array): PlyHeader {
  const text = new TextScanner(bytes);
  const magic = text.seekField() ? text.keyword() : '';
  if (magic !== 'ply') throw new ModelError(`this is not a PLY model: it starts with ${quote(magic.slice(0, 12))}`);
  const elements: PlyElement[] = [];
  const textures: string[] = [];
  let format = '';
  // Other lines are comments, whether or not they say so.
  for (let word = magic; word !== 'end_header'; word = text.keyword()) {
    if (word === 'format') format ||= text.keyword();
    else if (word === 'element') elements.push(readElement(text));
    else if (word === 'property') elements.at(-1)?.properties.push(readProperty(text));
    else if (word === 'comment' && text.keyword() === 'texturefile') textures.push(unquote(text.rest()));
    text.nextLine();
    if (text.atEnd) throw new ModelError('the file is truncated: its header has no "end_header"');
    if (text.line > MAX_HEADER_LINES)
      throw new LimitError(`the header has no "end_header" in ${MAX_HEADER_LINES} lines`);
  }
  const known = FORMATS.find((name) => name === format);
  if (!known) throw new ModelError(`the PLY format is ${quote(format)} (supported: ${FORMATS.join(', ')})`);
  return { format: known, elements, textures, offset: dataOffset(bytes, text.offset), line: text.line + 1 };
}

function readElement(text: TextScanner): PlyElement {
  const name = text.keyword();
  const word = text.keyword();
  const subject = `line ${text.line}: the header declares`;
  if (!/^\+?\d+$/.test(word)) throw new ModelError(`${subject} ${quote(word)} as the count of ${quote(name)}`);
  const count = Number(word);
  if (count > LIMITS.elements) {
    throw new LimitError(`${subject} a count of ${count} for ${quote(name)}; the limit is ${LIMITS.elements}`);
  }
  return { name, count, properties: [] };
}

function readProperty(text: TextScanner): PlyProperty {
  const typeOf = (word: string) => {
    const type = OLD_TYPE_NAMES.get(word) ?? word;
    if (Object.hasOwn(TYPE_BYTES, type)) return type as PlyType;
    throw new ModelError(`line ${text.line}: unknown property type ${quote(word)}`);
  };
  const word = text.keyword();
  if (word !== 'list') return { type: typeOf(word), name: text.keyword() };
  return { lengthType: typeOf(text.keyword()), type: typeOf(text.keyword()), name: text.keyword() };
}

/** Binary data may itself start with an LF, so one after a CR belongs to the header only if its other lines have LFs. */
function dataOffset(bytes: Uint8Array, keywordEnd: number): number {
  let end = keywordEnd;
  while (end < bytes.length && bytes[end] !== LF && bytes[end] !== CR) end++;
  const isCrLf = bytes[end] === CR && bytes[end + 1] === LF && bytes.subarray(0, end).includes(LF);
  return Math.min(end + (isCrLf ? 2 : 1), bytes.length);
}
