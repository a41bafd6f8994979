// The mark by which the command knows its own files: a text chunk or a comment. It counts only in the place where the
// command puts it, since an editor that keeps a file's comments seldom keeps their place.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { appendWebpChunk } from '../formats/image/index.js';
import { NPY_HEADER_BYTES, withHeaderLength } from './npy.js';
import type { OutputFormat } from './output-names.js';

/** A frame is one of a sequence of numbered files. Its name cannot tell that: `part-0012.png` may show `part-0012.stl`. */
export type PictureKind = 'picture' | 'frame';

interface Marks extends Record<PictureKind, string> {
  signature: string;
  /** The bytes in front of the mark, or those behind it. */
  place: { before: number } | { after: number };
}

const MARKS: Record<OutputFormat | 'npy', Marks> = {
  // Behind the signature and the IHDR chunk. A chunk is its length, text and CRC.
  png: {
    signature: '\x89PNG',
    place: { before: 33 },
    picture: '\0\0\0\x0ftEXtSoftware\0rastra\x3e\x6a\x28\xe8',
    frame: '\0\0\0\x17tEXtSoftware\0rastra (frame)\xbf\x0d\x39\x43',
  },
  // Comments, in front of the end-of-image marker and the trailer.
  jpeg: {
    signature: '\xff\xd8',
    place: { after: 2 },
    picture: '\xff\xfe\0\x08rastra',
    frame: '\xff\xfe\0\x10rastra (frame)',
  },
  gif: {
    signature: 'GIF',
    place: { after: 1 },
    picture: '\x21\xfe\x06rastra\0',
    frame: '\x21\xfe\x0erastra (frame)\0',
  },
  webp: {
    signature: 'RIFF',
    place: { after: 0 },
    picture: 'ISFT\x06\0\0\0rastra',
    frame: 'ISFT\x0e\0\0\0rastra (frame)',
  },
  // Readers allow nothing in a header but more padding, of which NumPy writes less than this.
  npy: {
    signature: '\x93NUMPY',
    place: { before: NPY_HEADER_BYTES - 1 },
    picture: ' '.repeat(128),
    frame: ' '.repeat(192),
  },
};

export function withMark(file: Uint8Array, format: OutputFormat | 'npy', kind: PictureKind): Uint8Array {
  const { place, [kind]: text } = MARKS[format];
  const mark = Buffer.from(text, 'latin1');
  if (format === 'webp') return appendWebpChunk(file, mark);
  const at = 'before' in place ? place.before : file.length - place.after;
  const marked = Buffer.concat([file.subarray(0, at), mark, file.subarray(at)]);
  return format === 'npy' ? withHeaderLength(marked) : marked;
}

/** The kind of picture that a regular file is marked as, if any. */
export function markOf(path: string): PictureKind | undefined {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const has = (text: string, start: number) => {
      const found = Buffer.alloc(text.length);
      return start >= 0 && found.toString('latin1', 0, readSync(file, found, 0, text.length, start)) === text;
    };
    const marks = Object.values(MARKS).find(({ signature }) => has(signature, 0));
    if (!marks) return undefined;
    const { place } = marks;
    const startOf = (text: string) => ('before' in place ? place.before : size - place.after - text.length);
    return (['frame', 'picture'] as const).find((kind) => has(marks[kind], startOf(marks[kind])));
  } finally {
    closeSync(file);
  }
}
