// Calls @jsquash/png's WebAssembly directly. The package's own wrapper keeps one instance for good, which holds the memory
// of the largest image and leaks on each bad file.

import type { InitOutput } from '@jsquash/png/codec/pkg/squoosh_png.js';
import wasmUrl from '@jsquash/png/codec/pkg/squoosh_png_bg.wasm?url&inline';
import type { Image } from '../../core/image.js';
import { type Allocate, allocateLasting } from './pixels.js';
import { sharedInstance } from './shared-instance.js';

const withCodec = sharedInstance(wasmUrl, instantiate);

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const CHUNK_FRAME_BYTES = 12;
const COLOR_TYPE_OFFSET = 25;
const HAS_ALPHA = 4;
const PIXEL_CHUNKS = new Set(['IHDR', 'PLTE', 'tRNS', 'IDAT']);
const END_CHUNK = Uint8Array.of(0, 0, 0, 0, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82);

interface Codec extends InitOutput {
  /** Where `decode` has left its pixels. */
  decoded: { address: number; width: number; height: number };
}

export function decode(bytes: Uint8Array, allocate: Allocate): Promise<Image> {
  return withCodec((codec) => {
    try {
      codec.decode(...copyIn(codec, withoutMetadata(bytes)));
    } catch (cause) {
      // The codec's own message speaks only of Rust.
      throw new Error('its data is damaged or truncated', { cause });
    }
    const { address, width, height } = codec.decoded;
    const length = 4 * width * height;
    return { width, height, data: new Uint8ClampedArray(takeOut(codec, address, length, allocate), 0, length) };
  });
}

export function encode({ width, height, data }: Image): Promise<Uint8Array<ArrayBuffer>> {
  return withCodec((codec) => {
    const result = codec.__wbindgen_add_to_stack_pointer(-16);
    codec.encode(result, ...copyIn(codec, [data]), width, height, 8);
    const [address, length] = new Uint32Array(codec.memory.buffer, result, 2);
    codec.__wbindgen_add_to_stack_pointer(16);
    return new Uint8Array(takeOut(codec, address, length, allocateLasting));
  });
}

/** Leaves out text, profiles, a needless colour key and the like: viewers pass over faults in them, and the codec does not. */
function withoutMetadata(bytes: Uint8Array): Uint8Array[] {
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const parts = [bytes.subarray(0, SIGNATURE_BYTES)];
  for (let start = SIGNATURE_BYTES, end: number; start + CHUNK_FRAME_BYTES <= bytes.length; start = end) {
    end = start + CHUNK_FRAME_BYTES + file.getUint32(start);
    const type = String.fromCharCode(...bytes.subarray(start + 4, start + 8));
    if (type === 'IEND') break;
    if (type === 'tRNS' && bytes[COLOR_TYPE_OFFSET] & HAS_ALPHA) continue;
    if (PIXEL_CHUNKS.has(type)) parts.push(bytes.subarray(start, end));
  }
  return [...parts, END_CHUNK];
}

function copyIn(codec: InitOutput, parts: (Uint8Array | Uint8ClampedArray)[]): [address: number, length: number] {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const address = codec.__wbindgen_malloc(length, 1) >>> 0;
  const memory = new Uint8Array(codec.memory.buffer);
  let offset = address;
  for (const part of parts) {
    memory.set(part, offset);
    offset += part.length;
  }
  return [address, length];
}

function takeOut(codec: InitOutput, address: number, length: number, allocate: Allocate): ArrayBuffer {
  const copy = allocate(length);
  new Uint8Array(copy).set(new Uint8Array(codec.memory.buffer, address, length));
  codec.__wbindgen_free(address, length, 1);
  return copy;
}

function instantiate(module: WebAssembly.Module): Codec {
  const decoded = { address: 0, width: 0, height: 0 };
  const receiveImage = (address: number, _length: number, width: number, height: number) => {
    Object.assign(decoded, { address: address >>> 0, width, height });
  };
  // Every other import either reports an error or serves 16-bit output, which is not asked for.
  const fail = () => {
    throw new Error('the PNG codec failed');
  };
  const imports = WebAssembly.Module.imports(module).map(({ name }) => [
    name,
    name.startsWith('__wbg_newwithownedu8clampedarray') ? receiveImage : fail,
  ]);
  const { exports } = new WebAssembly.Instance(module, { wbg: Object.fromEntries(imports) });
  return { ...(exports as unknown as InitOutput), decoded };
}
