import { expect, it, onTestFinished } from 'vitest';
import { ArgumentError, createRasterizer } from '../../src/index.js';
import { compile, cover, expectPixels, GREEN, mesh, picture, pixel, RED } from './support.js';

async function open(options) {
  const r = await createRasterizer({ width: 4, height: 4, backend: 'js', ...options });
  onTestFinished(() => r.dispose());
  return r;
}

const PLAIN = {
  attributes: { position: 'vec4' },
  vertex: ({ attributes }) => ({ position: attributes.position }),
  fragment: () => [1, 0, 0, 1],
};
const noise = (length, seed = 0) => Uint8Array.from({ length }, (_, i) => Math.imul(i + seed, 0x9e3779b1) >>> 24);
const FLOOR = [
  [-1, -1, 0, 1],
  [1, -1, 0, 1],
  [0, 6, 0, 6],
];

it.each([
  ['a varying', 'texture(map, uv)', ({ uniforms, varyings }) => uniforms.map.sample(varyings.uv)],
  [
    'given derivatives',
    'texture(map, uv * 2.)',
    ({ uniforms, varyings, dFdx, dFdy }) =>
      uniforms.map.sample(...[varyings, dFdx, dFdy].map(({ uv }) => uv.map((x) => 2 * x))),
  ],
  ['a level', 'textureLod(map, uv, 1.5)', ({ uniforms, varyings }) => uniforms.map.sampleLevel(varyings.uv, 1.5)],
  [
    'a cube map',
    'texture(sky, vec3(uv - vec2(1, .9), .4))',
    ({ uniforms, varyings: { uv } }) => uniforms.sky.sample([uv[0] - 1, uv[1] - 0.9, 0.4]),
  ],
  [
    'built-in inputs',
    'vec4(gl_FragCoord.xy / 32., id * gl_FragCoord.w, gl_FrontFacing)',
    ({ fragCoord: [x, y, , w], varyings, frontFacing }) => [x / 32, y / 32, varyings.id * w, Number(frontFacing)],
  ],
])('draws what GLSL does from %s', async (_, expression, fragment) => {
  const r = await open({ width: 32, height: 32 });
  const geometry = mesh(r, { position: FLOOR });
  const uniforms = {
    scale: 1.5,
    map: r.createTexture({ width: 32, height: 32, data: noise(4096) }),
    sky: r.createTexture({
      width: 2,
      height: 2,
      cube: true,
      filter: 'bilinear',
      data: [0, 1, 2, 3, 4, 5].map((face) => noise(16, 16 * face)),
    }),
  };
  const draw = (program) => {
    r.clear();
    r.draw({ program, geometry, uniforms });
    return r.readPixels();
  };
  const expected = draw(
    compile(
      r,
      `in vec4 position; uniform float scale; out vec2 uv; flat out float id;
      void main() { gl_Position = position; uv = position.xy * scale; id = float(gl_VertexID) / 4.; }`,
      `in vec2 uv; flat in float id; uniform sampler2D map; uniform samplerCube sky; void main() { color = ${expression}; }`,
    ),
  );
  const program = r.createProgram({
    attributes: { position: 'vec4' },
    uniforms: { scale: 'float', map: 'sampler2D', sky: 'samplerCube' },
    varyings: { id: 'flat float', uv: 'vec2' },
    vertex: ({ attributes: { position }, uniforms: { scale }, vertexId }) => ({
      position,
      varyings: { uv: [position[0] * scale, position[1] * scale], id: vertexId / 4 },
    }),
    fragment,
  });
  expect(pixel(expected, 16, 24)).not.toEqual([0, 0, 0, 255]);
  expectPixels(draw(program), (x, y) => pixel(expected, x, y), 1);
});

it('runs once for each visible fragment, and can discard and give a depth', async () => {
  const r = await open();
  let calls = 0;
  const program = r.createProgram({
    ...PLAIN,
    writesDepth: true,
    fragment: ({ fragCoord: [x] }) => (x < 1 ? 'discard' : { color: [1, 0, 0, 1], depth: x < 2 ? 0.9 : 0.1 }),
  });
  const counting = r.createProgram({ ...PLAIN, fragment: () => [0, Math.sign(++calls), 0, 1] });
  r.clear();
  r.draw({ program, geometry: cover(r) });
  r.draw({ program: counting, geometry: cover(r) });
  expect(picture(r.readPixels())).toEqual(Array(4).fill('GGRR'));
  expect(calls).toBe(8);
});

it('draws a wireframe over functions', async () => {
  const r = await open({ width: 16, height: 16 });
  r.draw({
    program: r.createProgram(PLAIN),
    geometry: mesh(r, { position: FLOOR }),
    wireframe: 'overlay',
    wireframeColor: [0, 1, 0, 1],
  });
  expect(picture(r.readPixels())[8]).toMatch(/GR+G/);
});

it("lets a function's exception through, and works afterwards", async () => {
  const r = await open();
  const error = new TypeError('mine');
  const fail = () => {
    throw error;
  };
  for (const stage of ['vertex', 'fragment']) {
    expect(() => r.draw({ program: r.createProgram({ ...PLAIN, [stage]: fail }), geometry: cover(r) })).toThrow(error);
  }
  const meddling = r.createProgram({ ...PLAIN, fragment: () => r.clear() });
  expect(() => r.draw({ program: meddling, geometry: cover(r) })).toThrow(/cannot use the rasterizer/);
  r.draw({ program: r.createProgram(PLAIN), geometry: cover(r) });
  expectPixels(r.readPixels(), () => RED);
});

it.each([
  [{ fragment: () => {} }, /fragment function's result must be .* not undefined/],
  [{ fragment: () => [1, 0, 0] }, /colour must be 4 numbers, not \[1, 0, 0\]/],
  [{ fragment: () => ({ color: GREEN, depth: 0 }) }, /writesDepth: true/],
  [{ vertex: () => [0, 0, 0, 1] }, /must be \{ position, varyings \}/],
  [{ vertex: () => ({ position: RED, varyings: { uv: 1 } }) }, /"uv", which "varyings" does not declare/],
  [{ varyings: { uv: 'vec2' } }, /varying "uv" must be 2 numbers, not undefined/],
  [{ uniforms: { tint: 'color' } }, /type of uniform "tint"/],
  [{ fragment: 'void main() {}' }, /fragment must be a function/],
])('names what is wrong: %#', async (change, message) => {
  const r = await open();
  const draw = () => r.draw({ program: r.createProgram({ ...PLAIN, ...change }), geometry: cover(r) });
  expect(draw).toThrow(message);
  expect(draw).toThrow(ArgumentError);
});

it('is refused by the wasm back end', async () => {
  const r = await open({ backend: 'wasm' });
  expect(() => r.createProgram(PLAIN)).toThrow(/backend: 'js'/);
});
