import { anisotropic, constant, gl, reads, TYPES, typeOf } from './gl.js';

const FILTERS = { nearest: ['nearest', 'none'], bilinear: ['linear', 'none'], trilinear: ['linear', 'linear'] };

/** The formats whose GL names do not follow from their own: the name, the channels, and the packed type with its array. */
const IRREGULAR = {
  srgb8: [gl.SRGB8, gl.RGB],
  srgba8: [gl.SRGB8_ALPHA8, gl.RGBA],
  rgb565: [gl.RGB565, gl.RGB, { uint16: gl.UNSIGNED_SHORT_5_6_5 }],
  rgba4: [gl.RGBA4, gl.RGBA, { uint16: gl.UNSIGNED_SHORT_4_4_4_4 }],
  rgb5a1: [gl.RGB5_A1, gl.RGBA, { uint16: gl.UNSIGNED_SHORT_5_5_5_1 }],
  rgb10a2: [gl.RGB10_A2, gl.RGBA, { uint32: gl.UNSIGNED_INT_2_10_10_10_REV }],
  rgb10a2ui: [gl.RGB10_A2UI, gl.RGBA_INTEGER, { uint32: gl.UNSIGNED_INT_2_10_10_10_REV }],
  rg11b10f: [gl.R11F_G11F_B10F, gl.RGB, { uint32: gl.UNSIGNED_INT_10F_11F_11F_REV }],
  rgb9e5: [gl.RGB9_E5, gl.RGB, { uint32: gl.UNSIGNED_INT_5_9_9_9_REV }],
  depth: [gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT],
  depth16: [gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT],
  depth24: [gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT],
  depth24stencil8: [gl.DEPTH24_STENCIL8, gl.DEPTH_STENCIL, { uint32: gl.UNSIGNED_INT_24_8 }],
  depth32fstencil8: [gl.DEPTH32F_STENCIL8, gl.DEPTH_STENCIL],
};

function describe(format) {
  if (IRREGULAR[format]) return IRREGULAR[format];
  const channels = format.match(/^[rgba]+/)[0].replace(/^r$/, 'red');
  const packed = format.endsWith('16f') ? { uint16: gl.HALF_FLOAT } : {};
  return [
    constant(format.replace('snorm', '-snorm')),
    constant(channels + (format.endsWith('i') ? '-integer' : '')),
    packed,
  ];
}

function settle(options, defaults) {
  const [texel, mipFilter] = FILTERS[options.filter] ?? [];
  const { wrap } = options;
  const filters = texel && { magFilter: texel, minFilter: texel, mipFilter };
  return { ...defaults, ...filters, ...(wrap && { wrapS: wrap, wrapT: wrap, wrapR: wrap }), ...options };
}

/** The texture is bound. */
function applySampling(kind, sampling, compares) {
  const { minFilter, mipFilter, baseLevel = 0, maxLevel = 1000, minLod = -1000, maxLod = 1000 } = sampling;
  const set = (name, value) => gl.texParameterf(kind, name, value);
  set(gl.TEXTURE_MIN_FILTER, constant(mipFilter === 'none' ? minFilter : `${minFilter}-mipmap-${mipFilter}`));
  set(gl.TEXTURE_MAG_FILTER, constant(sampling.magFilter));
  for (const axis of 'STR') set(gl[`TEXTURE_WRAP_${axis}`], constant(sampling[`wrap${axis}`] ?? 'repeat'));
  set(gl.TEXTURE_BASE_LEVEL, baseLevel);
  set(gl.TEXTURE_MAX_LEVEL, maxLevel);
  set(gl.TEXTURE_MIN_LOD, minLod);
  set(gl.TEXTURE_MAX_LOD, maxLod);
  set(gl.TEXTURE_COMPARE_FUNC, constant(sampling.compare ?? 'less-equal'));
  set(gl.TEXTURE_COMPARE_MODE, compares ? gl.COMPARE_REF_TO_TEXTURE : gl.NONE);
  set(anisotropic.TEXTURE_MAX_ANISOTROPY_EXT, sampling.anisotropy ?? 1);
}

/** Reads the bound framebuffer, rows from t = 0. */
export function readAttachment(format, width, height) {
  const read = (Type, layout, type) => {
    const data = new Type(4 * width * height);
    gl.readPixels(0, 0, width, height, layout, type, data);
    return [...data];
  };
  if (format.endsWith('ui')) return { kind: 'exact', values: read(Uint32Array, gl.RGBA_INTEGER, gl.UNSIGNED_INT) };
  if (format.endsWith('i')) return { kind: 'exact', values: read(Int32Array, gl.RGBA_INTEGER, gl.INT) };
  if (format.endsWith('f')) return { kind: 'floats', values: read(Float32Array, gl.RGBA, gl.FLOAT) };
  if (format !== 'rgb10a2') return { kind: 'bytes', values: read(Uint8Array, gl.RGBA, gl.UNSIGNED_BYTE) };
  const words = read(Uint32Array, gl.RGBA, gl.UNSIGNED_INT_2_10_10_10_REV).slice(0, width * height);
  const unpack = (word) => [...[0, 10, 20].map((shift) => ((word >>> shift) & 1023) / 1023), (word >>> 30) / 3];
  return { kind: 'floats', values: words.flatMap(unpack) };
}

export function createTexture(options) {
  const { width, height, depth, layers = depth, data, cube, format = 'rgba8', mipmaps } = options;
  const averages = !/^depth|i$/.test(format);
  const sampling = settle(options, settle({ filter: averages ? 'trilinear' : 'nearest' }));
  const [internal, layout, packed] = describe(format);
  const kind = cube ? gl.TEXTURE_CUBE_MAP : depth ? gl.TEXTURE_3D : layers ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
  const side = (face) => (cube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : kind);
  const generates = averages && sampling.mipFilter !== 'none' && !mipmaps && !options.levels;
  const allLevels = 32 - Math.clz32(Math.max(width, height, depth ?? 1));
  const levels = options.levels ?? (generates ? allLevels : 1 + (mipmaps?.length ?? 0));
  const at = (size, level) => Math.max(1, size >> level);
  const handle = gl.createTexture();
  gl.bindTexture(kind, handle);
  if (layers) gl.texStorage3D(kind, levels, internal, width, height, layers);
  else gl.texStorage2D(kind, levels, internal, width, height);

  function generateMipmaps(settings) {
    gl.bindTexture(kind, handle);
    applySampling(kind, settings);
    gl.generateMipmap(kind);
  }
  const changed = () => generates && generateMipmaps(settle({ filter: 'trilinear' }));

  function update({ data, x = 0, y = 0, face = 0, layer = 0, level = 0, ...size }) {
    const [w, h] = [size.width ?? at(width, level) - x, size.height ?? at(height, level) - y];
    const type = packed?.[typeOf(data)] ?? TYPES[typeOf(data)];
    const count = size.layers ?? (depth ? at(depth, level) : layers) - layer;
    gl.bindTexture(kind, handle);
    if (layers) gl.texSubImage3D(kind, level, x, y, layer, w, h, count, layout, type, data);
    else gl.texSubImage2D(side(face), level, x, y, w, h, layout, type, data);
    changed();
  }

  function attach(point, level, layer) {
    if (layers) gl.framebufferTextureLayer(gl.FRAMEBUFFER, point, handle, level, layer);
    else gl.framebufferTexture2D(gl.FRAMEBUFFER, point, side(layer), handle, level);
  }

  /** One whole layer. */
  function read({ level = 0, face = 0, layer = face } = {}) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    attach(gl.COLOR_ATTACHMENT0, level, layer);
    reads.push(readAttachment(format, at(width, level), at(height, level)));
  }

  const view = (settings) => ({
    ...{ width, height, format, internal, changed, update, attach, read },
    sampledWith: (others) => view(settle(others, settings)),
    generateMipmaps: () => generateMipmaps(settings),
    bind(compares) {
      gl.bindTexture(kind, handle);
      applySampling(kind, settings, compares);
    },
  });
  for (const [level, faces] of (data ? [data, ...(mipmaps ?? [])] : []).entries()) {
    for (const [face, data] of (cube ? faces : [faces]).entries()) update({ data, face, level });
  }
  return view(sampling);
}
