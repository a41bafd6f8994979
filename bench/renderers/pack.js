// Serialises a workload, so that llvmpipe and SwiftShader replay the same resources and the same GL calls.

const GL = {
  NEAREST: 0x2600,
  LINEAR: 0x2601,
  LINEAR_MIPMAP_LINEAR: 0x2703,
  REPEAT: 0x2901,
  CLAMP_TO_EDGE: 0x812f,
  ARRAY_BUFFER: 0x8892,
  ELEMENT_ARRAY_BUFFER: 0x8893,
  DEPTH_TEST: 0x0b71,
  CULL_FACE: 0x0b44,
  BLEND: 0x0be2,
  COLOR_BUFFER_BIT: 0x4000,
  DEPTH_BUFFER_BIT: 0x100,
  STENCIL_BUFFER_BIT: 0x400,
  STENCIL_TEST: 0x0b90,
};
const FILTERS = {
  nearest: [GL.NEAREST, GL.NEAREST],
  bilinear: [GL.LINEAR, GL.LINEAR],
  trilinear: [GL.LINEAR_MIPMAP_LINEAR, GL.LINEAR],
};
const COMPARISONS = { less: 0x0201, equal: 0x0202, 'less-equal': 0x0203, always: 0x0207 };
const STENCIL_OPERATIONS = { keep: 0x1e00, replace: 0x1e01 };
const ALL_CHANNELS = [true, true, true, true];
const WRAPS = { repeat: GL.REPEAT, clamp: GL.CLAMP_TO_EDGE };

/** Command codes; llvmpipe.c lists them in the same order. */
export const OP = {
  CLEAR: 0,
  PROGRAM: 1,
  VAO: 2,
  TEXTURE: 3,
  TOGGLE: 4,
  DEPTH_MASK: 5,
  UNIFORM: 6,
  ELEMENTS: 7,
  ARRAYS: 8,
  DEPTH_FUNC: 9,
  COLOR_MASK: 10,
  STENCIL_FUNC: 11,
  STENCIL_OP: 12,
  REWRITE: 13,
  TARGET: 14,
};

/** Numbers distinct records in order of first use. */
class Table {
  ids = new Map();
  records = [];
  id(record, key = JSON.stringify(record)) {
    if (!this.ids.has(key)) this.ids.set(key, this.records.push(record) - 1);
    return this.ids.get(key);
  }
}

const counted = (list) => [list.length, ...list];

/** Numbers become 32-bit words; strings and typed arrays a byte length and zero-padded bytes. */
function encode(values) {
  return Buffer.concat(
    values.flat(Infinity).flatMap((value) => {
      const word = (n) => new Uint8Array(Int32Array.of(n).buffer);
      if (typeof value === 'number') return [word(value)];
      const bytes =
        typeof value === 'string'
          ? Buffer.from(value)
          : new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      return [word(bytes.length), bytes, new Uint8Array(4 - (bytes.length % 4))];
    }),
  );
}

/** De-duplicated resources, then one frame's commands without redundant state changes. */
export function pack({ width, height, samples, stencil, clearColor, draws }) {
  const [buffers, textures, programs, uniforms, vaos] = Array.from({ length: 5 }, () => new Table());
  const commands = [];
  const state = new Map();
  const emit = (op, a = 0, b = 0, values = []) => commands.push([op, a, b, Float32Array.from(values)]);
  const change = (key, ...command) => {
    if (state.get(key) !== String(command)) emit(...command);
    state.set(key, String(command));
  };

  const bufferOf = (data) => buffers.id([GL.ARRAY_BUFFER, data], data);
  const textureOf = (map) => {
    if (!FILTERS[map.filter] || !WRAPS[map.wrap]) throw new Error(`unsupported sampling: ${map.filter}, ${map.wrap}`);
    return textures.id(
      [map.width, map.height, FILTERS[map.filter], WRAPS[map.wrap], map.data ?? new Uint8Array()],
      map,
    );
  };

  change('depthMask', OP.DEPTH_MASK, 1);
  change('colorMask', OP.COLOR_MASK, 0, 0, ALL_CHANNELS);
  change('target', OP.TARGET, -1);
  const depthBit = draws.some((draw) => draw.depthTest) ? GL.DEPTH_BUFFER_BIT : 0;
  emit(OP.CLEAR, GL.COLOR_BUFFER_BIT | depthBit | (stencil ? GL.STENCIL_BUFFER_BIT : 0), 0, clearColor);
  for (const draw of draws) {
    if (draw.mode !== 'triangles') throw new Error(`unsupported mode: ${draw.mode}`);
    const attributes = Object.values(draw.attributes);
    const maps = draw.textures ?? {};
    const program = programs.id([
      draw.vertex,
      draw.fragment,
      counted(Object.keys(draw.attributes)),
      counted(Object.keys(maps)),
    ]);
    change('program', OP.PROGRAM, program);
    change(
      'vao',
      OP.VAO,
      vaos.id([
        counted(attributes.map(({ data, size }) => [bufferOf(data), size])),
        draw.indices ? buffers.id([GL.ELEMENT_ARRAY_BUFFER, draw.indices], draw.indices) : -1,
      ]),
    );
    for (const [name, { data }] of Object.entries(draw.rewrites ?? {})) {
      emit(OP.REWRITE, bufferOf(draw.attributes[name].data), 0, data);
    }
    change('target', OP.TARGET, draw.target ? textureOf(draw.target) : -1);
    for (const [unit, map] of Object.values(maps).entries()) change(`unit ${unit}`, OP.TEXTURE, unit, textureOf(map));
    change('colorMask', OP.COLOR_MASK, 0, 0, draw.colorMask ?? ALL_CHANNELS);
    change('stencilTest', OP.TOGGLE, GL.STENCIL_TEST, draw.stencil ? 1 : 0);
    if (draw.stencil) {
      change('stencilFunc', OP.STENCIL_FUNC, COMPARISONS[draw.stencil.compare], draw.stencil.reference);
      change('stencilOp', OP.STENCIL_OP, STENCIL_OPERATIONS[draw.stencil.pass]);
    }
    change('depthFunc', OP.DEPTH_FUNC, COMPARISONS[draw.depthTest] ?? COMPARISONS.less);
    change('depthTest', OP.TOGGLE, GL.DEPTH_TEST, draw.depthTest ? 1 : 0);
    change('cull', OP.TOGGLE, GL.CULL_FACE, draw.cull === 'back' ? 1 : 0);
    change('blend', OP.TOGGLE, GL.BLEND, draw.blend === 'alpha' ? 1 : 0);
    change('depthMask', OP.DEPTH_MASK, draw.depthWrite ? 1 : 0);
    for (const [name, values] of Object.entries(draw.uniforms ?? {})) {
      const uniform = uniforms.id([program, name]);
      change(`uniform ${uniform}`, OP.UNIFORM, uniform, 0, values);
    }
    if (draw.indices) emit(OP.ELEMENTS, draw.indices.length);
    else emit(OP.ARRAYS, attributes[0].data.length / attributes[0].size);
  }
  const resources = [buffers, textures, programs, uniforms, vaos].map((table) => counted(table.records));
  return encode([width, height, samples, stencil ? 1 : 0, resources, counted(commands)]);
}
