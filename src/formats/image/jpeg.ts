// libjpeg-turbo, through its TurboJPEG interface: it can scale as it decodes, and reads CMYK.

import wasmUrl from '@cwasm/jpeg-turbo/jpeg-turbo.wasm?url&inline';
import type { Image } from '../../core/image.js';
import { halve } from './halve.js';
import { inlineWasm } from './inline-wasm.js';
import { type Allocate, blankImage, type DecodeOptions, inksToRgba } from './pixels.js';

/** Every argument is a number or an address, and a result of 0 is success. */
type TurboJpeg = { memory: WebAssembly.Memory } & Record<
  'malloc' | 'free' | 'tjInitDecompress' | 'tjDecompressHeader3' | 'tjDecompress2' | 'tjDestroy',
  (...values: number[]) => number
>;

const [TJPF_RGBA, TJPF_CMYK] = [7, 11];
const TJCS_CMYK_AND_YCCK = [3, 4];
const TJFLAG_STOPONWARNING = 8192;
/** Width, height, subsampling and colour space. */
const HEADER_FIELDS = [0, 4, 8, 12];
/** Added to every file, since a missing one does no harm. */
const END_MARKER = [0xff, 0xd9];

function fail(): never {
  throw new Error('its data is damaged');
}

/** The library reports a fault by `longjmp`. Of the system it only asks for the environment, which is empty. */
const IMPORTS = {
  env: { setjmp: () => 0, longjmp: fail },
  wasi_snapshot_preview1: {
    environ_sizes_get: () => 0,
    environ_get: () => 0,
    proc_exit: fail,
    fd_close: fail,
    fd_seek: fail,
    fd_write: fail,
  },
};

const compile = inlineWasm(wasmUrl);
/** Shared and dropped as in `emscriptenCodec`. */
let idle: WeakRef<TurboJpeg> | undefined;

export async function decode(bytes: Uint8Array, allocate: Allocate, options: DecodeOptions): Promise<Image> {
  const module = compile();
  const turbo = idle?.deref() ?? (new WebAssembly.Instance(module, IMPORTS).exports as TurboJpeg);
  idle = undefined;
  try {
    const image = decompress(turbo, bytes, allocate, options);
    idle = new WeakRef(turbo);
    return image;
  } catch {
    return (await import('./jpeg-flawed.js')).decode(bytes, allocate);
  }
}

function decompress(
  turbo: TurboJpeg,
  bytes: Uint8Array,
  allocate: Allocate,
  { halvings = 0, isData }: DecodeOptions,
): Image {
  const reserve = (length: number) => turbo.malloc(length) >>> 0 || fail();
  const view = (address: number, length: number) => new Uint8ClampedArray(turbo.memory.buffer, address, length);
  const length = bytes.length + END_MARKER.length;
  const [file, header, handle] = [reserve(length), reserve(4 * HEADER_FIELDS.length), turbo.tjInitDecompress()];
  view(file, length).set(bytes);
  view(file, length).set(END_MARKER, bytes.length);

  if (turbo.tjDecompressHeader3(handle, file, length, ...HEADER_FIELDS.map((field) => header + field))) fail();
  const [fullWidth, fullHeight, , colorSpace] = new Int32Array(turbo.memory.buffer, header, HEADER_FIELDS.length);
  // A side that does not divide would be padded, which would shift the picture under its texture coordinates.
  let divisor = 2 ** halvings;
  while (fullWidth % divisor || fullHeight % divisor) divisor /= 2;
  // The library averages bytes, which would darken a fine pattern of colours. Those are halved afterwards, as light.
  const [width, height] = isData ? [fullWidth / divisor, fullHeight / divisor] : [fullWidth, fullHeight];
  const format = TJCS_CMYK_AND_YCCK.includes(colorSpace) ? TJPF_CMYK : TJPF_RGBA;
  const pixels = reserve(4 * width * height);
  if (turbo.tjDecompress2(handle, file, length, pixels, width, 4 * width, height, format, TJFLAG_STOPONWARNING)) fail();

  const decoded = { width, height, data: view(pixels, 4 * width * height) };
  // Adobe's programs write the inks inverted, and browsers read them so.
  if (format === TJPF_CMYK) inksToRgba(decoded.data);
  let image: Image = decoded;
  while (image.width > fullWidth / divisor) image = halve(image, true, allocate);
  if (image === decoded) {
    image = blankImage(decoded, allocate);
    image.data.set(decoded.data);
  }
  turbo.tjDestroy(handle);
  for (const address of [file, header, pixels]) turbo.free(address);
  return image;
}
