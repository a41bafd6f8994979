import type { BackendBuffer, BufferSlice } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { allocate, amount, checkOptions, integer, invalid } from '../core/validate.js';
import type { ResourceSet } from '../device/device.js';
import { Handle, type PipelineDevice } from './handle.js';

export type Bytes = ArrayBufferLike | ArrayBufferView;

export interface BufferOptions {
  /** What it starts with. The rest is zeros. */
  data?: Bytes;
  /** Default that of `data`. */
  byteLength?: number;
}

/** A buffer from its start, or from some byte on. */
export type BufferPlace = ByteBuffer | { buffer: ByteBuffer; byteOffset?: number };

const OPTIONS = new Set(['data', 'byteLength']);
const PLACE_OPTIONS = new Set(['buffer', 'byteOffset']);

/** Bytes for attributes, indices, uniform blocks or feedback. */
export class ByteBuffer extends Handle {
  /** @internal */
  static readonly maker = 'createBuffer';
  readonly byteLength: number;
  /** @internal */
  readonly storage: BackendBuffer;

  /** @internal */
  constructor(resources: ResourceSet, options: BufferOptions) {
    super(resources);
    checkOptions('createBuffer', options, OPTIONS);
    const bytes = options.data === undefined ? undefined : checkBytes('data', options.data);
    this.byteLength = amount('byteLength', options.byteLength ?? bytes?.length, 0, LIMITS.bufferBytes);
    this.storage = resources.add(this.device.backend.createBuffer(this.byteLength));
    if (bytes) this.update(bytes);
  }

  /** Replaces bytes from `byteOffset` on. Draws already made keep the old ones. */
  update(data: Bytes, byteOffset = 0): void {
    this.checkAlive('the buffer');
    const bytes = checkBytes('data', data);
    if (integer('byteOffset', byteOffset, 0, this.byteLength) + bytes.length > this.byteLength) {
      throw new ArgumentError(
        `the buffer has ${this.byteLength} bytes, so ${bytes.length} do not fit from byte ${byteOffset}`,
      );
    }
    this.storage.write(byteOffset, bytes);
  }

  /** A copy of its bytes, by default of all. */
  read(byteOffset = 0, byteLength = this.byteLength - byteOffset): ArrayBuffer {
    this.checkAlive('the buffer');
    integer('byteOffset', byteOffset, 0, this.byteLength);
    integer('byteLength', byteLength, 0, this.byteLength - byteOffset);
    const copy = allocate('a copy of a buffer', Uint8Array, byteLength);
    copy.set(this.device.deliver(() => this.storage.read()).subarray(byteOffset, byteOffset + byteLength));
    return copy.buffer as ArrayBuffer;
  }
}

/** Unlike `instanceof`, it knows shared buffers and those of other realms. */
export function isBytes(value: unknown): value is Bytes {
  const tag = (value as ArrayBufferLike | undefined)?.[Symbol.toStringTag];
  return ArrayBuffer.isView(value) || tag === 'ArrayBuffer' || tag === 'SharedArrayBuffer';
}

export function bytesOf(data: Bytes): Uint8Array {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

function checkBytes(what: string, data: unknown): Uint8Array {
  if (!isBytes(data)) throw invalid(what, 'a typed array or an ArrayBuffer', data);
  return bytesOf(data);
}

export const isPlace = (value: unknown): value is BufferPlace =>
  value instanceof ByteBuffer || (value as { buffer?: unknown } | undefined)?.buffer instanceof ByteBuffer;

/** Checks that a place has room for so many bytes of 32-bit words. */
export function sliceAt(device: PipelineDevice, what: string, place: BufferPlace, bytes: number): BufferSlice {
  const options = place instanceof ByteBuffer || !isPlace(place) ? { buffer: place } : place;
  checkOptions(what, options, PLACE_OPTIONS);
  const { storage, byteLength } = device.own(what, options.buffer, ByteBuffer);
  const offset = checkAligned(
    `${what}: byteOffset`,
    (options as { byteOffset?: number }).byteOffset ?? 0,
    4,
    byteLength,
  );
  if (offset + bytes > byteLength) {
    throw new ArgumentError(
      `${what} takes ${bytes} bytes, but its buffer has ${byteLength - offset} from byte ${offset}`,
    );
  }
  return { buffer: storage, offset };
}

export function checkAligned(what: string, value: number, multiple: number, most: number): number {
  if (integer(what, value, 0, most) % multiple !== 0) throw invalid(what, `a multiple of ${multiple}`, value);
  return value;
}
