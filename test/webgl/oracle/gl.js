// This folder is rastra's API on top of WebGL2, just enough to be an oracle. It runs in the page.

export const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
gl.getExtension('EXT_color_buffer_float');
gl.getExtension('EXT_float_blend');
gl.getExtension('OES_texture_float_linear');
gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
export const anisotropic = gl.getExtension('EXT_texture_filter_anisotropic');
export const indexed = gl.getExtension('OES_draw_buffers_indexed');

/** What has been read, in order: `{ kind, values }`, or a promise of it. The kind says how it is compared. */
export const reads = [];

/** From parts of rastra's names to GL's. */
const SPELLINGS = Object.entries({
  'less-equal': 'lequal',
  'greater-equal': 'gequal',
  'not-equal': 'notequal',
  source: 'src',
  destination: 'dst',
  increment: 'incr',
  decrement: 'decr',
  clamp: 'clamp-to-edge',
  mirror: 'mirrored-repeat',
  both: 'front-and-back',
});

export function constant(name) {
  const spelt = SPELLINGS.reduce((text, [ours, theirs]) => text.replace(ours, theirs), name);
  const key = spelt.toUpperCase().replaceAll('-', '_');
  const value = gl[key] ?? gl[`FUNC_${key}`];
  if (value === undefined) throw new Error(`GL has no ${key}`);
  return value;
}

export const TYPES = {
  int8: gl.BYTE,
  uint8: gl.UNSIGNED_BYTE,
  int16: gl.SHORT,
  uint16: gl.UNSIGNED_SHORT,
  int32: gl.INT,
  uint32: gl.UNSIGNED_INT,
  float16: gl.HALF_FLOAT,
  float32: gl.FLOAT,
  'int-2-10-10-10': gl.INT_2_10_10_10_REV,
  'uint-2-10-10-10': gl.UNSIGNED_INT_2_10_10_10_REV,
};

export const typeOf = (array) => array.constructor.name.replace('Array', '').toLowerCase();
export const toggle = (capability, on) => (on ? gl.enable(capability) : gl.disable(capability));
export const fromBottom = (target, { x = 0, y = 0, width, height } = target) => [
  x,
  target.height - y - height,
  width,
  height,
];
