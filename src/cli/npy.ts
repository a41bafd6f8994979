// NumPy's .npy format, version 1.0: a header that is a Python literal, and then the numbers.

const PREAMBLE = '\x93NUMPY\x01\x00';
/** The format wants a multiple of 64. This holds the header of any picture. */
export const NPY_HEADER_BYTES = 128;

/** `shape` has two or more sides, the slowest first. */
export function encodeNpy(values: Float32Array | Uint32Array, shape: number[]): Uint8Array {
  const type = values instanceof Float32Array ? '<f4' : '<u4';
  const text = `${PREAMBLE}\0\0{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`;
  const header = Buffer.from(`${text.padEnd(NPY_HEADER_BYTES - 1)}\n`, 'latin1');
  return withHeaderLength(Buffer.concat([header, new Uint8Array(values.buffer, values.byteOffset, values.byteLength)]));
}

/** Sets the length that a file gives for its header, which ends at the first newline. */
export function withHeaderLength(file: Buffer): Buffer {
  const start = PREAMBLE.length + 2;
  file.writeUInt16LE(file.indexOf('\n', start) + 1 - start, PREAMBLE.length);
  return file;
}
