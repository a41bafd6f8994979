import { LimitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { allowance } from '../allowance.js';

/** What may be unpacked from one file, through all the archives inside it. */
export class UnpackBudget {
  readonly #fileBytes: number;
  readonly #limit: number;
  readonly #storedSizes = new WeakMap<Uint8Array, number>();
  #spent = 0;

  constructor(fileBytes: number) {
    this.#fileBytes = fileBytes;
    this.#limit = allowance(LIMITS.unpackedBytes, fileBytes);
  }

  /** The most that the next file may have. */
  get left(): number {
    return Math.min(this.#limit - this.#spent, LIMITS.fileBytes);
  }

  spend(bytes: number): void {
    if (this.#spent + bytes > this.#limit) {
      throw new LimitError(
        `it unpacks to more than ${this.#limit} bytes, the limit for a file of ${this.#fileBytes} bytes`,
      );
    }
    if (bytes > LIMITS.fileBytes)
      throw new LimitError(`it unpacks to more than ${LIMITS.fileBytes} bytes, the limit for one file`);
    this.#spent += bytes;
  }

  /** Notes that `unpacked` came from `packedBytes` of the bytes of `archive`. */
  trace(unpacked: Uint8Array, archive: Uint8Array, packedBytes: number): Uint8Array {
    this.#storedSizes.set(unpacked, Math.ceil((packedBytes / archive.length) * this.storedSize(archive)));
    return unpacked;
  }

  /** How much of the outermost file some unpacked bytes took up. */
  readonly storedSize = (bytes: Uint8Array): number => this.#storedSizes.get(bytes) ?? bytes.length;
}
