import { afterEach, beforeEach, expect, it } from 'vitest';
import { createRasterizer, LIMITS, RastraError, ShaderError } from '../../src/index.js';
import {
  COVER,
  compile,
  cover,
  describeBackends,
  expectPixels,
  flatProgram,
  GREEN,
  mesh,
  PASS_POSITION,
  painter,
  picture,
  RED,
} from './support.js';

async function errorOf(action) {
  try {
    await action();
  } catch (error) {
    expect(error).toBeInstanceOf(RastraError);
    return error;
  }
  throw new Error('nothing was thrown');
}

const bytes = (length) => new Uint8Array(length);
const position = (more) => ({ attributes: { position: { data: new Float32Array(9), size: 3, ...more } } });
const SAMPLE = 'uniform sampler2D map; void main() { color = texture(map, uv); }';

describeBackends('bad input', (open, backend) => {
  let r;
  let program;
  let geometry;
  const draw = (options) => r.draw({ program, geometry, ...options });
  const texture = (options) => r.createTexture({ width: 2, height: 2, data: bytes(16), ...options });
  const create = (options) => createRasterizer({ width: 1, height: 1, backend, ...options });
  const disposed = (resource) => {
    resource.dispose();
    return resource;
  };

  beforeEach(async () => {
    r = await open();
    program = flatProgram(r);
    geometry = cover(r);
  });

  // Whatever went wrong, the next frame is right.
  afterEach(() => {
    r.clear();
    draw({ uniforms: { tint: [0, 1, 0, 1] } });
    expectPixels(r.readPixels(), () => GREEN);
  });

  const REFUSALS = {
    INVALID_ARGUMENT: [
      [/width .* not 0/, () => create({ width: 0 })],
      [/height .* not NaN/, () => create({ height: NaN })],
      [/width .* not 1.5/, () => create({ width: 1.5 })],
      [/width .* not "8"/, () => create({ width: '8' })],
      [/samples must be one of 1, 4, not 2/, () => create({ samples: 2 })],
      [/backend .* not "gpu"/, () => create({ backend: 'gpu' })],
      [/threads .* not 0/, () => create({ threads: 0 })],
      [/threads .* not "all"/, () => create({ threads: 'all' })],
      [/no option "sample" \(did you mean "samples"/, () => create({ sample: 4 })],
      [/must be an object, not undefined/, () => createRasterizer()],
      [/height .* not -1/, () => r.resize(4, -1)],
      [/width .* not 0/, () => texture({ width: 0 })],
      [/filter .* not "cubic"/, () => texture({ filter: 'cubic' })],
      [/wrap .* not "border"/, () => texture({ wrap: 'border' })],
      [/length 12, but 2×2 rgba8 texels need 16/, () => texture({ data: bytes(12) })],
      [/length 20/, () => texture({ data: bytes(20) })],
      [/Uint8Array .* not Float32Array\(16\)/, () => texture({ data: new Float32Array(16) })],
      [/mipmaps\[0\] has length 16/, () => texture({ mipmaps: [bytes(16)] })],
      [/2 mipmaps were given/, () => texture({ mipmaps: [bytes(4), bytes(4)] })],
      [/six faces/, () => texture({ cube: true })],
      [/square, not 2×1/, () => texture({ cube: true, height: 1 })],
      [/width .* 1 to 1, not 2/, () => texture().update({ data: bytes(16), x: 1, width: 2 })],
      [/indices\[2\] is 3.* 3 vertices/, () => r.createGeometry({ ...position(), indices: Uint16Array.of(0, 1, 3) })],
      [/indices\[0\] is -1/, () => r.createGeometry({ ...position(), indices: Int32Array.of(-1, 1, 2) })],
      [/indices\[1\] is 0.5/, () => r.createGeometry({ ...position(), indices: [0, 0.5, 2] })],
      [/indices\[0\] is 7/, () => r.createGeometry({ ...position(), indices: [0, 1, 2] }).updateIndices([7])],
      [/9 numbers, not a multiple of its size, 2/, () => r.createGeometry(position({ size: 2 }))],
      [/size .* not undefined/, () => r.createGeometry(position({ size: undefined }))],
      [/data .* not null/, () => r.createGeometry(position({ data: null }))],
      [/"uv" has 1 vertices, but "position" has 3/, () => mesh(r, { position: COVER, uv: [[0, 0]] })],
      [/3 values, so 1 do not fit/, () => geometry.updateAttribute('position', [0, 0, 0], 3)],
      [/another Float32Array/, () => geometry.updateAttribute('position', new Uint32Array(9))],
      [/no attribute "position".*it has: pos, uv/, () => draw({ geometry: mesh(r, { pos: COVER, uv: COVER }) })],
      [/mode .* not "quads"/, () => draw({ mode: 'quads' })],
      [/mode .* not "constructor"/, () => draw({ mode: 'constructor' })],
      [/cull .* not true/, () => draw({ cull: true })],
      [/blend .* not "multiply"/, () => draw({ blend: 'multiply' })],
      [/depthTest .* not "lequal"/, () => draw({ depthTest: 'lequal' })],
      [/did you mean "depthTest"/, () => draw({ depthtest: false })],
      [/lineWidth .* not NaN/, () => draw({ lineWidth: NaN })],
      [/viewport.width .* not 0/, () => draw({ viewport: { x: 0, y: 0, width: 0, height: 1 } })],
      [/1 \+ 3, but the geometry has only 3/, () => draw({ first: 1, count: 3 })],
      [/program must be made by createProgram/, () => draw({ program: undefined })],
      [/geometry must be made by createGeometry/, () => draw({ geometry: position() })],
      [/no uniform "tnt" \(did you mean "tint"/, () => draw({ uniforms: { tnt: [1, 1, 1, 1] } })],
      [/"tint" is of type vec4 .* given 3 values/, () => draw({ uniforms: { tint: new Float32Array(3) } })],
      [/"tint" is of type vec4 .* given 8 values/, () => draw({ uniforms: { tint: new Float32Array(8) } })],
      [/"tint" is of type vec4 .* given "red"/, () => draw({ uniforms: { tint: 'red' } })],
      [/"tint" must be a number .* not "1"/, () => draw({ uniforms: { tint: ['1', 0, 0, 1] } })],
      [/no texture for sampler2D "map"/, () => painter(r, SAMPLE)({})],
      [/"map" must be made by createTexture\(\), not 0/, () => painter(r, SAMPLE)({ map: 0 })],
      [/is a cube map/, () => painter(r, SAMPLE)({ map: texture({ cube: true, data: undefined }) })],
      [/program belongs to another/, async () => draw({ program: flatProgram(await open()) })],
      [/geometry belongs to another/, async () => draw({ geometry: cover(await open()) })],
      [/color .* not \[255, 0, 0, 255\]/, () => r.clear({ color: RED })],
      [/depth .* not NaN/, () => r.clear({ depth: NaN })],
      [/image is 2×8, not 4×4/, () => r.readPixels({ width: 2, height: 8, data: new Uint8ClampedArray(64) })],
      [/fragment must be a string/, () => r.createProgram({ vertex: '' })],
      [/canvas .* not null/, () => r.present(null)],
    ],
    LIMIT_EXCEEDED: [
      [/width is 16385, past the limit of 16384/, () => create({ width: LIMITS.size + 1 })],
      [/height is 1000000000/, () => r.resize(1, 1e9)],
      [/height is 16385/, () => texture({ height: LIMITS.size + 1 })],
      [/threads is 1000/, () => create({ threads: 1000 })],
      [/instances is 1000000000/, () => draw({ instances: 1e9 })],
    ],
    DISPOSED: [
      [/program has been disposed/, () => draw({ program: disposed(flatProgram(r)) })],
      [/geometry has been disposed/, () => draw({ geometry: disposed(disposed(cover(r))) })],
      [/"map" has been disposed/, () => painter(r, SAMPLE)({ map: disposed(texture()) })],
      [/texture has been disposed/, () => disposed(texture()).update({ data: bytes(16) })],
      [/target has been disposed/, () => draw({ target: disposed(r.createRenderTarget({ width: 1, height: 1 })) })],
    ],
  };
  for (const [code, refusals] of Object.entries(REFUSALS)) {
    it.each(refusals)(`${code}: %s`, async (message, action) => {
      expect(await errorOf(action)).toMatchObject({ code, message: expect.stringMatching(message) });
    });
  }

  it('refuses every use of a disposed rasterizer, but lets its resources be disposed', async () => {
    const other = await open();
    const leftover = cover(other);
    other.dispose();
    const methods = ['clear', 'draw', 'readPixels', 'readDepth', 'present', 'resize', 'takeCounters', 'createProgram'];
    for (const method of methods) expect((await errorOf(() => other[method]())).code).toBe('DISPOSED');
    expect((await errorOf(() => leftover.updateAttribute('position', []))).code).toBe('DISPOSED');
    leftover.dispose();
  });

  it('keeps the draws made before a refused one', async () => {
    draw({ uniforms: { tint: [1, 0, 0, 1] } });
    await errorOf(() => draw({ uniforms: { tint: [0, 0, 1] }, depthTest: false }));
    expectPixels(r.readPixels(), () => RED);
  });

  it('gives the stage and line of a malformed shader', async () => {
    const error = await errorOf(() => compile(r, PASS_POSITION, 'void main() {\n color = vec4(1) +; }'));
    expect(error).toBeInstanceOf(ShaderError);
    expect(error).toMatchObject({ stage: 'fragment', line: 5 });
  });

  const DEEP = 100_000;
  it.each([
    ['parentheses', `color = ${'('.repeat(DEEP)}vec4(1)${')'.repeat(DEEP)};`],
    ['blocks', `${'{'.repeat(DEEP)}${'}'.repeat(DEEP)}`],
    ['signs', `color = ${'- '.repeat(DEEP)}vec4(1);`],
    ['branches', `${'if (gl_FragCoord.x > 0.) '.repeat(DEEP / 10)}color = vec4(1);`],
  ])('refuses absurdly nested %s', async (_, body) => {
    expect(await errorOf(() => compile(r, PASS_POSITION, `void main() { ${body} }`))).toBeInstanceOf(ShaderError);
  });

  it.each(['vertex', 'fragment'])('stops an endless loop in a %s shader', async (stage) => {
    const loop = (name) => (name === stage ? 'while (x >= 0.) x = fract(x + .3);' : '');
    const endless = compile(
      r,
      `in vec4 position; void main() { float x = position.z; ${loop('vertex')} gl_Position = position + x; }`,
      `void main() { float x = gl_FragCoord.x; ${loop('fragment')} color = vec4(x); }`,
    );
    const error = await errorOf(() => {
      draw({ program: endless });
      r.readPixels();
    });
    expect(error).toMatchObject({ code: 'SHADER_LOOP_BUDGET', message: expect.stringMatching(/1,?000,?000/) });
  });

  // The js back end has no bound on memory short of the machine's.
  it.runIf(backend === 'wasm')('reports memory running out', async () => {
    const { size } = LIMITS;
    const tooMuch = () => r.createTexture({ width: size, height: size, format: 'rgba32f', cube: true });
    expect((await errorOf(tooMuch)).code).toBe('OUT_OF_MEMORY');
    expect((await errorOf(() => create({ width: size, height: size, samples: 4 }))).code).toBe('OUT_OF_MEMORY');
  });

  it.each([0, 1, 2, 3])('drops only the triangle with NaN in coordinate %i', (coordinate) => {
    const corners = COVER.map(([x, y]) => [x, y, 0, 1]);
    const spoilt = corners.with(1, corners[1].with(coordinate, NaN));
    const leftHalf = corners.map(([x, y]) => [-x, y * 1e3, 0, 1]).with(0, [0, -1e3, 0, 1]);
    r.clear();
    const position = [...spoilt, ...leftHalf.with(2, [0, 3e3, 0, 1]), ...spoilt];
    draw({ geometry: mesh(r, { position }), uniforms: { tint: [1, 0, 0, 1] }, cull: 'none' });
    expect(picture(r.readPixels())).toEqual(Array(4).fill('RR..'));
  });

  it.each(['triangles', 'lines', 'points'])('survives any coordinates in %s', (mode) => {
    const extremes = [0, 1, -1, 1e-40, 1e-20, 3e38, -3e38, 1e7, Infinity, -Infinity, NaN];
    const data = Float32Array.from({ length: 24_000 }, (_, i) => extremes[Math.floor(Math.sin(i) * 1e6 + 1e6) % 11]);
    r.clear();
    draw({ geometry: r.createGeometry({ attributes: { position: { data, size: 4 } } }), mode, cull: 'none' });
    expect(r.readDepth().data.every((depth) => depth >= 0 && depth <= 1)).toBe(true);
  });

  it.each([-(2 ** 31), -1, 2, 2 ** 31 - 1])('keeps index %i inside its arrays and textures', (index) => {
    const paint = painter(
      r,
      `uniform int index; uniform float reds[2]; uniform sampler2D map;
      void main() {
        float greens[2] = float[](1., 1.);
        int i = index + int(gl_FragCoord.z);
        greens[i] = 1.;
        vec4 far = texelFetch(map, ivec2(i), i) + texture(map, vec2(i) * 1e30) + texture(map, uv / 0.);
        color = vec4(reds[i], greens[i], far.b, 1);
      }`,
    );
    expectPixels(paint({ index, reds: [1, 1], map: texture() }), () => [255, 255, 0, 255]);
  });
});
