import { compile, mesh } from '../pipeline/support.js';
import { describeAgainstWebGl } from './compare.js';
import { drawScatter, noise, SIZE, scatter, tinted } from './scenery.js';

const BYTES = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  float16: 2,
  float32: 4,
  'int-2-10-10-10': 4,
  'uint-2-10-10-10': 4,
};
const floats = (values) => Float32Array.from(values.flat());

function capturing(r, vertex, feedback, options) {
  const fragment = '#version 300 es\nout highp vec4 color; void main() { color = vec4(1, .5, 0, 1); }';
  return r.createProgram({ vertex: `#version 300 es\n${vertex}`, fragment, feedback, ...options });
}

function layouts(matches) {
  for (const [type, bytes] of Object.entries(BYTES)) {
    const isPacked = type.includes('-');
    const integer = isPacked || type.startsWith('float') ? [] : [`${type[0]}vec4`];
    matches(`attributes of ${type}`, (r, random) => {
      // With the top bit of each exponent off, every float is finite.
      const data = noise(random, 128).map((byte, at) => (type.startsWith('float') && at % 2 ? byte & 0xbf : byte));
      const buffer = r.createBuffer({ data });
      return ['vec4', ...integer].flatMap((input) => {
        const program = capturing(r, `in ${input} value; out vec4 seen; void main() { seen = vec4(value); }`, {
          varyings: ['seen'],
        });
        const cases = (isPacked ? [4] : [1, 2, 3, 4]).flatMap((size) => [
          { size },
          { size, normalized: input === 'vec4', divisor: size % 3 },
        ]);
        return cases.map((layout) => {
          const byteStride = bytes * (layout.size + random.pick([0, 1, 3]));
          const value = { buffer, type, byteOffset: bytes * random.pick([0, 1, 5]), byteStride, ...layout };
          const seen = r.createBuffer({ byteLength: 16 * 7 * 3 });
          const geometry = r.createGeometry({ attributes: { value } });
          r.draw({
            program,
            geometry,
            mode: 'points',
            first: 2,
            count: 7,
            instances: 3,
            feedback: [seen],
            rasterize: false,
          });
          return seen.read();
        });
      });
    });
  }
  matches('a buffer that is rewritten between draws', (r, random) => {
    const buffer = r.createBuffer({ byteLength: 6 * 32 });
    const attributes = {
      position: { buffer, size: 4, byteStride: 32 },
      tint: { buffer, size: 4, byteStride: 32, byteOffset: 16 },
    };
    const call = { program: tinted(r), geometry: r.createGeometry({ attributes }), cull: 'none' };
    for (let i = 0; i < 20; i++) {
      const { position, tint } = scatter(random, i % 3 ? 3 : 6);
      buffer.update(floats(position.map((place, at) => [...place, ...tint[at]])), i % 3 === 1 ? 96 : 0);
      r.draw(call);
    }
  });
  matches('attribute locations', (r, random) => {
    const vertex =
      'layout(location = 5) in vec4 a; in mat2 b; in vec4 c; out vec4 seen; void main() { seen = a + vec4(b) * 2. - c; }';
    const program = capturing(r, vertex, { varyings: ['seen'] }, { attributeLocations: { a: 0, b: 2, c: 7 } });
    const values = () => ({ data: floats(random.list(12)), size: 4 });
    const seen = r.createBuffer({ byteLength: 48 });
    const geometry = r.createGeometry({ attributes: { 0: values(), 2: values(), 5: values(), 7: values() } });
    r.draw({ program, geometry, feedback: [seen], rasterize: false });
    return [seen.read()];
  });
}

function restarts(matches) {
  const modes = ['triangles', 'triangle-strip', 'triangle-fan', 'lines', 'line-strip', 'line-loop', 'points'];
  for (const [type, Type] of Object.entries({ uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array })) {
    matches(`restart in ${type} indices`, (r, random) => {
      const program = tinted(r, undefined, 'flat');
      const buffer = r.createBuffer({ byteLength: 16 * BYTES[type] });
      for (const mode of modes) {
        const { position, tint } = scatter(random, 12, { margin: 2 });
        const attributes = { position: { data: floats(position), size: 4 }, tint: { data: floats(tint), size: 4 } };
        const geometry = r.createGeometry({
          attributes,
          indices: { buffer, type, byteOffset: BYTES[type] },
          primitiveRestart: true,
        });
        // SwiftShader does not drop the unfinished primitive of a list.
        const isList = mode === 'triangles' || mode === 'lines';
        buffer.update(
          Type.from(
            isList
              ? [9, 0, 1, 2, 3, 4, 5, -1, 6, 7, 8, 9, 10, 11, -1, -1]
              : [9, 0, 1, 2, 3, -1, 4, -1, -1, 5, 6, 7, 8, 9, 10, -1],
          ),
        );
        r.draw({ program, geometry, mode, cull: 'none', depthTest: false });
      }
    });
  }
}

function blocks(matches) {
  matches('uniform blocks from buffers', (r, random) => {
    const members =
      'layout(std140) uniform Look { vec3 gain; float bias; layout(row_major) mat3 turn; vec2 steps[4]; };';
    const program = compile(
      r,
      `${members} in vec4 position, tint; out vec4 shade; void main() { gl_Position = position; shade = vec4(turn * tint.rgb * .5, bias); }`,
      `${members} in vec4 shade; void main() { color = shade * vec4(gain, 1) + steps[int(gl_FragCoord.x) & 3].xyxy * .3; }`,
    );
    const buffer = r.createBuffer({ data: floats(random.list(128)) });
    for (let i = 0; i < 6; i++) {
      drawScatter(r, random, {
        program,
        vertices: 6,
        uniforms: { Look: i % 2 ? { buffer, byteOffset: 256 } : buffer },
      });
      buffer.update(floats(random.list(80)), 4 * i);
    }
  });
}

function feedback(matches) {
  const vertex = `in vec4 position, tint; out vec4 moved; out mat2 turn; out float order;
    void main() {
      gl_Position = position; gl_PointSize = 1.; moved = position.yxzw; turn = mat2(tint); order = float(gl_VertexID + 100 * gl_InstanceID);
    }`;
  for (const mode of ['points', 'lines', 'triangles']) {
    for (const separate of [false, true]) {
      matches(`${separate ? 'separate' : 'interleaved'} feedback of ${mode}`, (r, random) => {
        const program = capturing(r, vertex, { varyings: ['order', 'gl_Position', 'turn'], separate });
        const buffers = random.list(separate ? 3 : 1, () => r.createBuffer({ data: floats(random.list(256)) }));
        const geometry = mesh(r, scatter(random, 14, { margin: 2 }));
        r.draw({
          program,
          geometry,
          mode,
          first: 1,
          instances: 2,
          depthTest: false,
          feedback: buffers.map((buffer) => ({ buffer, byteOffset: 8 })),
        });
        return buffers.map((buffer) => buffer.read());
      });
    }
  }
  matches('drawing what was captured', (r, random) => {
    const points = scatter(random, 12);
    const buffer = r.createBuffer({ byteLength: 12 * 16 });
    r.draw({
      program: capturing(r, vertex, { varyings: ['gl_Position'] }),
      geometry: mesh(r, points),
      feedback: [buffer],
      rasterize: false,
    });
    const geometry = r.createGeometry({
      attributes: { position: { buffer, size: 4 }, tint: { data: floats(points.tint), size: 4 } },
    });
    r.draw({ program: tinted(r), geometry, cull: 'none' });
  });
}

function version1(matches) {
  const vertex =
    'attribute vec4 position, tint; varying vec4 shade; void main() { gl_Position = position; shade = tint; }';
  const cases = {
    '': 'gl_FragColor = texture2D(image, shade.xy * .1) * texture2DProj(image, vec3(shade.zw, 9));',
    GL_OES_standard_derivatives:
      'gl_FragColor = vec4(dFdx(gl_FragCoord.x * .3), dFdy(gl_FragCoord.y * .6), shade.b * fwidth(gl_FragCoord.x), 1);',
    GL_EXT_shader_texture_lod:
      'gl_FragColor = texture2DLodEXT(image, shade.xy, 1.) * texture2DGradEXT(image, shade.zw, vec2(.5, 0), vec2(0, .5));',
    GL_EXT_frag_depth: 'gl_FragColor = shade; gl_FragDepthEXT = shade.a;',
    GL_EXT_draw_buffers: 'gl_FragData[0] = shade; gl_FragData[1] = shade.abgr;',
  };
  for (const [extension, body] of Object.entries(cases)) {
    const scene = (r, random) => {
      const header = extension && `#extension ${extension} : require\n`;
      const fragment = `${header}precision highp float; varying vec4 shade; uniform sampler2D image; void main() { ${body} }`;
      const uniforms = { image: r.createTexture({ width: 4, height: 4, data: noise(random, 16) }) };
      const target = body.includes('FragData') ? r.createRenderTarget({ ...SIZE, color: [{}, {}] }) : undefined;
      drawScatter(r, random, { program: r.createProgram({ vertex, fragment }), uniforms, target });
      return target && [target.colors[0].read(), target.colors[1].read()];
    };
    matches(`GLSL ES 1.00 ${extension}`, scene, { tolerance: 3, depthTolerance: 1e-4, outliers: 2 });
  }
}

describeAgainstWebGl('buffers and programs against WebGL2', (matches) => {
  for (const suite of [layouts, restarts, blocks, feedback, version1]) suite(matches);
});
