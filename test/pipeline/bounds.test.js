// Nothing reads or writes outside its own data. Each resource lies between others that are full of a canary value.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { COMPONENT_BYTES } from '../../src/core/backend/index.js';
import { RastraError } from '../../src/index.js';
import { compile, cover, describeBackends, flatProgram, forAll, int, PASS_POSITION, several } from './support.js';

const CANARY = 0x4b;
const filled = (length, byte) => new Uint8Array(length).fill(byte);
const rect = fc.record({ x: int(-20, 20), y: int(-20, 20), width: int(1, 90), height: int(1, 90) });
const shape = fc.record({ width: int(1, 19), height: int(1, 19) });
const KINDS = { '2D': {}, Cube: { cube: true }, '2DArray': { layers: 3 }, '3D': { depth: 5 } };

/** Whether the call was taken. It may be refused only with a RastraError. */
function attempt(call) {
  try {
    call();
    return true;
  } catch (error) {
    if (!(error instanceof RastraError)) throw error;
    return false;
  }
}

/** Makes something between two canaries, has it used, and checks them. */
function guarded(r, make, use) {
  const canaries = () => [
    r.createBuffer({ data: filled(256, CANARY) }),
    r.createTexture({ width: 8, height: 8, filter: 'nearest', data: filled(256, CANARY) }),
  ];
  const [before, made, after] = [canaries(), make(), canaries()];
  use(made);
  r.takeCounters();
  for (const canary of [...before, ...after]) expect(new Set(new Uint8Array(canary.read()))).toEqual(new Set([CANARY]));
  for (const handle of [...before, made, ...after]) handle.dispose();
}

function textureOf(r, kind, { width, height }, byte, options) {
  const size = { width, height: kind === 'Cube' ? width : height, ...KINDS[kind] };
  const texels = filled(4 * size.width * size.height * (size.layers ?? size.depth ?? 1), byte);
  return r.createTexture({ ...size, data: size.cube ? Array(6).fill(texels) : texels, ...options });
}

describeBackends('bounds', (open) => {
  const layout = fc.record({
    type: fc.constantFrom(...Object.keys(COMPONENT_BYTES)),
    size: fc.constantFrom(1, 2, 3, 4, 4),
    byteOffset: fc.constantFrom(0, 0, 1, 2, 4, 12, 60),
    byteStride: fc.constantFrom(undefined, 1, 2, 4, 8, 20, 256),
    divisor: fc.constantFrom(0, 0, 1, 3),
  });
  const range = fc.record({
    first: int(0, 3),
    count: fc.option(int(0, 9), { nil: undefined }),
    instances: fc.option(int(0, 5), { nil: undefined }),
  });

  it('hold for any attribute layout, range and indices', async () => {
    const r = await open();
    const program = compile(
      r,
      'in vec4 value; out float seen; void main() { seen = float(value.xyz != vec3(0)); gl_Position = vec4(.1, .1, 0, 1); }',
      'in float seen; void main() { color = vec4(seen, 1, 0, 1); }',
    );
    let drawn = 0;
    forAll(
      400,
      fc.tuple(int(0, 130), layout, range, fc.option(several(9, int(0, 6)), { nil: undefined })),
      ([byteLength, value, elements, order]) =>
        guarded(
          r,
          () => r.createBuffer({ byteLength }),
          (buffer) => {
            r.clear();
            const indices = order && { buffer: r.createBuffer({ data: Uint8Array.from(order) }), type: 'uint8' };
            attempt(() => {
              const geometry = r.createGeometry({ attributes: { value: { buffer, ...value } }, indices });
              r.draw({ program, geometry, mode: 'points', blend: 'additive', depthTest: false, ...elements });
            });
            const { data } = r.readPixels();
            expect(data.some((byte, at) => at % 4 === 0 && byte > 0)).toBe(false);
            drawn += data.some((byte, at) => at % 4 === 1 && byte > 0);
          },
        ),
    );
    expect(drawn).toBeGreaterThan(50);
  });

  it('hold for feedback, which writes only its own words', async () => {
    const r = await open();
    const program = r.createProgram({
      vertex: '#version 300 es\nout vec3 ones; void main() { ones = vec3(1); }',
      fragment: '#version 300 es\nvoid main() {}',
      feedback: { varyings: ['ones'] },
    });
    forAll(
      150,
      fc.tuple(int(0, 90), int(0, 9), int(0, 11), int(0, 3), int(1, 3)),
      ([words, start, count, instances, corners]) =>
        guarded(
          r,
          () => r.createBuffer({ byteLength: 4 * words }),
          (buffer) => {
            const [mode, feedback] = [
              ['points', 'lines', 'triangles'][corners - 1],
              [{ buffer, byteOffset: 4 * start }],
            ];
            const end = start + 3 * (count - (count % corners)) * instances;
            const fits = attempt(() => r.draw({ program, mode, first: 5, count, instances, feedback }));
            expect(fits).toBe(end <= words);
            expect(new Float32Array(buffer.read())).toEqual(new Float32Array(words).fill(Number(fits), start, end));
          },
        ),
    );
  });

  it('hold for any index into a uniform block', async () => {
    const r = await open();
    const fragment =
      'uniform Data { vec4 values[3]; }; uniform int at; void main() { color = values[at + int(gl_FragCoord.x)]; }';
    const call = { program: compile(r, PASS_POSITION, fragment), geometry: cover(r), depthTest: false };
    forAll(60, fc.tuple(int(0, 9), fc.oneof(int(-9, 9), fc.integer())), ([start, at]) =>
      guarded(
        r,
        () => r.createBuffer({ data: filled(4 * start + 64, CANARY) }),
        (buffer) => {
          buffer.update(new Float32Array(12).fill(0.2), 4 * start);
          r.draw({ ...call, uniforms: { at, Data: { buffer, byteOffset: 4 * start } } });
          expect(new Set(r.readPixels().data)).toEqual(new Set([51]));
        },
      ),
    );
  });

  it.each(Object.keys(KINDS))('hold for any coordinates in a %s texture', async (kind) => {
    const r = await open();
    const [at, step] = { '2D': ['xy', 'zw'], '2DArray': ['xyz', 'zw'] }[kind] ?? ['xyz', 'yzw'];
    const lookups = [
      `texture(map, p.${at})`,
      `textureLod(map, p.${at}, p.w)`,
      `textureGrad(map, p.${at}, p.${step}, place.${step})`,
    ];
    if (kind !== 'Cube')
      lookups.push(`texelFetch(map, ivec4(p).${at}, int(p.w))`, `textureOffset(map, p.${at}, ivec${step.length}(-8))`);
    const program = compile(
      r,
      PASS_POSITION,
      `uniform highp sampler${kind} map; uniform vec4 place;
       void main() { vec4 p = place * gl_FragCoord.xyyx; color = (${lookups.join(' + ')}) / ${lookups.length}.; }`,
    );
    const geometry = cover(r);
    const sampling = fc.record({
      filter: fc.constantFrom('nearest', 'bilinear', 'trilinear'),
      wrap: fc.constantFrom('repeat', 'clamp', 'mirror'),
      anisotropy: fc.constantFrom(1, 16),
      format: fc.constantFrom('rgba8', 'srgba8'),
    });
    const wild = fc.oneof(
      fc.float(),
      int(-40, 40),
      fc.constantFrom(NaN, Infinity, -Infinity, 2 ** 31, -(2 ** 31), 0.3),
    );
    forAll(100, fc.tuple(shape, sampling, several(4, wild)), ([size, options, place]) =>
      guarded(
        r,
        () => textureOf(r, kind, size, 0, options),
        (map) => {
          r.clear({ color: [1, 1, 1, 1] });
          r.draw({ program, geometry, uniforms: { map, place } });
          expect(new Set(r.readPixels().data)).toEqual(new Set([0]));
        },
      ),
    );
  });

  it.each(Object.keys(KINDS))('hold for draws, clears and blits into one layer of a %s texture', async (kind) => {
    const r = await open();
    const call = {
      program: flatProgram(r),
      geometry: cover(r),
      uniforms: { tint: [1, 1, 1, 1] },
      stencil: { pass: 'invert' },
    };
    r.clear({ color: [1, 1, 1, 1] });
    forAll(
      40,
      fc.tuple(shape, int(0, 9), int(0, 9), fc.constantFrom(1, 4), several(3, rect)),
      ([size, a, b, samples, rects]) => {
        const levels = 32 - Math.clz32(size.width);
        guarded(
          r,
          () => textureOf(r, kind, size, 0, { levels }),
          (texture) => {
            const layersAt = (level) => Math.max(1, kind === '3D' ? texture.layers >> level : texture.layers);
            const place = { level: a % levels, layer: b % layersAt(a % levels) };
            const target = r.createRenderTarget({ samples, color: { texture, ...place }, stencil: true });
            r.clear({ target, color: [1, 1, 1, 1], scissor: rects[0] });
            r.draw({ ...call, target, viewport: rects[1] });
            if (samples === 1) r.blit({ from: { rect: rects[0] }, to: { target, rect: rects[2] }, filter: 'linear' });
            r.draw({ ...call, target, depthTest: false });
            for (let level = 0; level < levels; level++) {
              for (let layer = 0; layer < layersAt(level); layer++) {
                const value = level === place.level && layer === place.layer ? 255 : 0;
                expect(new Set(texture.read({ level, layer, layers: 1 }))).toEqual(new Set([value]));
              }
            }
            target.dispose();
          },
        );
      },
    );
  });
});
