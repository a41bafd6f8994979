// The mark by which the command knows its own pictures: a PNG text chunk or a GIF comment. It counts only in the place
// where the command puts it, since an editor that keeps a file's comments seldom keeps their place.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** A frame is one of a sequence of numbered PNGs. Its name cannot tell that: `part-0012.png` may show `part-0012.stl`. */
export type PictureKind = 'png' | 'frame' | 'gif';

/** The signature and the IHDR chunk. */
const PNG_HEADER_BYTES = 33;
const GIF_TRAILER_BYTES = 1;

/** A negative offset is that of the mark's end, from the end of the file. A PNG chunk is its length, text and CRC. */
const MARKS: Record<PictureKind, { offset: number; bytes: Buffer }> = {
  png: { offset: PNG_HEADER_BYTES, bytes: Buffer.from('\0\0\0\x0ftEXtSoftware\0rastra\x3e\x6a\x28\xe8', 'latin1') },
  frame: {
    offset: PNG_HEADER_BYTES,
    bytes: Buffer.from('\0\0\0\x17tEXtSoftware\0rastra (frame)\xbf\x0d\x39\x43', 'latin1'),
  },
  gif: { offset: -GIF_TRAILER_BYTES, bytes: Buffer.from('\x21\xfe\x06rastra\0', 'latin1') },
};

export function withMark(file: Uint8Array, kind: PictureKind): Uint8Array {
  const { offset, bytes } = MARKS[kind];
  return Buffer.concat([file.subarray(0, offset), bytes, file.subarray(offset)]);
}

/** The kind of picture that a regular file is marked as, if any. */
export function markOf(path: string): PictureKind | undefined {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    return (Object.keys(MARKS) as PictureKind[]).find((kind) => {
      const { offset, bytes } = MARKS[kind];
      const start = offset < 0 ? size + offset - bytes.length : offset;
      const found = Buffer.alloc(bytes.length);
      return start > 0 && readSync(file, found, 0, found.length, start) === found.length && found.equals(bytes);
    });
  } finally {
    closeSync(file);
  }
}
