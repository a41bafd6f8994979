// The formats of OpenGL ES 3.0, listed apart from rastra's own table, with random texels for each.

const family = (suffix, Type, value) =>
  ['r', 'rg', 'rgb', 'rgba'].map((prefix) => ({ format: prefix + suffix, Type, length: prefix.length, value }));
const bits = (random) => Math.floor(random(0, 2 ** 16)) * 2 ** 16 + Math.floor(random(0, 2 ** 16));
const single = (format, Type, value = bits, length = 1) => ({ format, Type, length, value });
/** With the top bit of each exponent off, so that all are finite. */
const finite = (mask) => (random) => bits(random) & mask;
const float = (random) => random(-4, 4);

/** A format is listed once for each kind of array that it takes. `length` is a texel's elements. */
export const UPLOADS = [
  ...family('8', Uint8Array, bits),
  ...family('8snorm', Int8Array, bits),
  ...family('16f', Uint16Array, finite(0xbfff)),
  ...family('16f', Float32Array, float),
  ...family('32f', Float32Array, float),
  ...Object.entries({
    '8i': Int8Array,
    '8ui': Uint8Array,
    '16i': Int16Array,
    '16ui': Uint16Array,
    '32i': Int32Array,
    '32ui': Uint32Array,
  }).flatMap(([suffix, Type]) => family(suffix, Type, bits)),
  single('srgb8', Uint8Array, bits, 3),
  single('srgba8', Uint8Array, bits, 4),
  ...['rgb565', 'rgba4', 'rgb5a1', 'depth16'].map((format) => single(format, Uint16Array)),
  ...['rgb10a2', 'rgb10a2ui', 'depth24', 'depth24stencil8'].map((format) => single(format, Uint32Array)),
  single('rg11b10f', Uint32Array, finite(0x7fdffbff)),
  single('rgb9e5', Uint32Array, finite(0x7fffffff)),
  single('depth', Float32Array, (random) => random()),
];

export const RENDERABLE = [...new Set(UPLOADS.map(({ format }) => format))].filter(
  (format) => !/snorm|^depth|^srgb8|^rgb(8u?i|16|32|9)/.test(format),
);

/** `i`, `u` or nothing, as in `isampler2D` and `ivec4`. */
export const prefixOf = (format) => (format.endsWith('ui') ? 'u' : format.endsWith('i') ? 'i' : '');

export const texelsOf = (random, { Type, length, value }, count) =>
  Type.from(random.list(length * count, () => value(random)));
