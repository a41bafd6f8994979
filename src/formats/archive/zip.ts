import { buf as crc32 } from 'crc-32';
import { ModelError } from '../../core/errors.js';
import { memoize } from '../../core/remember.js';
import { FileIndex } from '../../paths/file-index.js';
import type { UnpackBudget } from './budget.js';
import { readDirectory, type ZipEntry } from './directory.js';
import { CHUNK_BYTES, gather, inflate } from './inflate.js';

const STORED = 0;
const DEFLATED = 8;
const OTHER_METHODS: Record<number, string> = {
  9: 'Deflate64',
  12: 'bzip2',
  14: 'LZMA',
  93: 'Zstandard',
  95: 'xz',
  98: 'PPMd',
};
/** Folders, and what macOS and Windows put beside files. */
const NO_FILE = /\/$|(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$)/;

/** A zip archive, whose files are unpacked only when they are asked for. */
export class Zip {
  readonly entries: ZipEntry[];
  readonly index: FileIndex<ZipEntry>;
  readonly #file: Uint8Array;
  readonly #budget: UnpackBudget;

  constructor(file: Uint8Array, budget: UnpackBudget) {
    this.#file = file;
    this.#budget = budget;
    this.entries = readDirectory(file).filter(({ path }) => !NO_FILE.test(path));
    this.index = new FileIndex(this.entries.map((entry) => [entry.path, entry]));
  }

  /** An entry that fails is not tried again, however many names lead to it. */
  read(entry: ZipEntry): Uint8Array {
    const result = this.#attempt(entry);
    if (result instanceof Uint8Array) return result;
    throw result;
  }

  readonly #attempt = memoize((entry: ZipEntry): unknown => {
    try {
      const chunks = this.stream(entry);
      const bytes = new Uint8Array(entry.size);
      gather(chunks, bytes);
      return this.#budget.trace(bytes, this.#file, entry.packed.length);
    } catch (error) {
      return error;
    }
  });

  /** A file in small chunks, each of which is overwritten by the next. Its stated size is counted before any is made. */
  stream(entry: ZipEntry): Iterable<Uint8Array> {
    const { isEncrypted, method, packed, size } = entry;
    if (isEncrypted) throw new ModelError('it is encrypted; unpack the archive with its password first');
    if (method !== STORED && method !== DEFLATED) {
      const name = OTHER_METHODS[method] ?? `method ${method}`;
      throw new ModelError(`it is packed with ${name}; unpack the archive, or pack it again with Deflate`);
    }
    this.#budget.spend(size);
    return checked(method === STORED || packed.length === 0 ? cut(packed) : inflate(packed, 'raw'), entry);
  }
}

function* cut(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

function* checked(chunks: Iterable<Uint8Array>, { size, checksum }: ZipEntry): Generator<Uint8Array> {
  let length = 0;
  let sum = 0;
  for (const chunk of chunks) {
    length += chunk.length;
    if (length > size) break;
    sum = crc32(chunk, sum);
    yield chunk;
  }
  if (length !== size)
    throw new ModelError(`it is damaged: it does not unpack to the ${size} bytes that the archive states`);
  if (sum >>> 0 !== checksum) throw new ModelError('it is damaged: its checksum is wrong');
}
