// The list of a zip file's entries (PKWARE's APPNOTE, 4.3). Every offset and size in it is checked against the file.

import { LimitError, ModelError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';

export interface ZipEntry {
  /** With forward slashes. Bytes that are not UTF-8 are U+FFFD, since the archive does not name their code page. */
  path: string;
  isEncrypted: boolean;
  method: number;
  checksum: number;
  /** Unpacked, as the archive states it. */
  size: number;
  packed: Uint8Array;
}

const END = { signature: 0x06054b50, bytes: 22 };
const LOCATOR_64 = { signature: 0x07064b50, bytes: 20 };
const END_64 = { signature: 0x06064b50, bytes: 56 };
const ENTRY = { signature: 0x02014b50, bytes: 46 };
const LOCAL_HEADER = { signature: 0x04034b50, bytes: 30 };
const EXTRA_ZIP64 = 1;
const EXTRA_UNICODE_PATH = 0x7075;
/** A field with this value is in the zip64 extra field instead. */
const IN_ZIP64 = 0xffffffff;
const MAX_COMMENT_BYTES = 0xffff;

const damaged = (fault: string) => new ModelError(`the zip archive is damaged: ${fault}`);

/** Little-endian. What lies past the end counts as zero. */
function uint(bytes: Uint8Array, at: number, size: number): number {
  let value = 0;
  for (let i = size - 1; i >= 0; i--) value = 256 * value + (bytes[at + i] ?? 0);
  return value;
}

function isRecord(file: Uint8Array, at: number, { signature, bytes }: typeof END): boolean {
  return at + bytes <= file.length && uint(file, at, 4) === signature;
}

export function readDirectory(file: Uint8Array): ZipEntry[] {
  const decoder = new TextDecoder();
  const entries: (ZipEntry & { start: number; end: number })[] = [];
  const { first, length } = findDirectory(file);
  for (let at = first; at < first + length; ) {
    if (!isRecord(file, at, ENTRY)) throw damaged('its list of files is malformed');
    if (entries.length === LIMITS.archiveEntries) {
      throw new LimitError(`the zip archive has more than ${LIMITS.archiveEntries} entries`);
    }
    const field = (offset: number, size: number) => uint(file, at + offset, size);
    const nameEnd = at + ENTRY.bytes + field(28, 2);
    const extras = file.subarray(nameEnd, nameEnd + field(30, 2));
    const name = extraField(extras, EXTRA_UNICODE_PATH)?.subarray(5) ?? file.subarray(at + ENTRY.bytes, nameEnd);
    const wide = extraField(extras, EXTRA_ZIP64);
    let widened = 0;
    const [size, packedSize, start] = [field(24, 4), field(20, 4), field(42, 4)].map((value) =>
      value === IN_ZIP64 && wide ? uint(wide, 8 * widened++, 8) : value,
    );
    const data = start + LOCAL_HEADER.bytes + uint(file, start + 26, 2) + uint(file, start + 28, 2);
    const end = data + packedSize;
    if (!isRecord(file, start, LOCAL_HEADER) || end > first) throw damaged('a file is not where its list says');
    entries.push({
      path: decoder.decode(name.slice()).replaceAll('\\', '/'),
      isEncrypted: (field(8, 2) & 1) === 1,
      method: field(10, 2),
      checksum: field(16, 4),
      size,
      packed: file.subarray(data, end),
      start,
      end,
    });
    at = nameEnd + extras.length + field(32, 2);
  }
  // Entries that share their data would each count it as their own.
  const inOrder = [...entries].sort((a, b) => a.start - b.start);
  if (inOrder.some(({ start }, i) => i > 0 && start < inOrder[i - 1].end)) throw damaged('its files overlap');
  return entries;
}

function findDirectory(file: Uint8Array): { first: number; length: number } {
  const last = file.length - END.bytes;
  for (let at = last; at >= Math.max(0, last - MAX_COMMENT_BYTES); at--) {
    if (!isRecord(file, at, END)) continue;
    if (uint(file, at + 4, 2) % 0xffff !== 0) break;
    const locator = at - LOCATOR_64.bytes;
    const end64 = isRecord(file, locator, LOCATOR_64) ? uint(file, locator + 8, 8) : file.length;
    if (isRecord(file, end64, END_64)) return { first: uint(file, end64 + 48, 8), length: uint(file, end64 + 40, 8) };
    return { first: uint(file, at + 16, 4), length: uint(file, at + 12, 4) };
  }
  throw new ModelError('the zip archive is truncated, or is one part of a split archive');
}

function extraField(extras: Uint8Array, id: number): Uint8Array | undefined {
  for (let at = 0; at + 4 <= extras.length; ) {
    const end = at + 4 + uint(extras, at + 2, 2);
    if (uint(extras, at, 2) === id) return extras.subarray(at + 4, end);
    at = end;
  }
  return undefined;
}
