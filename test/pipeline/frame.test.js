import { expect, it } from 'vitest';
import {
  BLACK,
  COVER,
  compile,
  cover,
  describeBackends,
  expectPixels,
  flatProgram,
  GREEN,
  mesh,
  painter,
  picture,
  pixel,
  RED,
  toClip,
} from './support.js';

const [red, green] = [{ tint: [1, 0, 0, 1] }, { tint: [0, 1, 0, 1] }];
const SAMPLE = 'uniform sampler2D map; void main() { color = texture(map, uv); }';
const topRow = { x: 0, y: 0, width: 4, height: 1 };

describeBackends('the frame', (open) => {
  it('starts transparent at depth 1, and clears to opaque black', async () => {
    const r = await open();
    expectPixels(r.readPixels(), () => [0, 0, 0, 0]);
    expect([...r.readDepth().data]).toEqual(Array(16).fill(1));
    r.clear();
    expectPixels(r.readPixels(), () => BLACK);
  });

  it('gives images that the caller owns, and refills one on request', async () => {
    const r = await open();
    r.clear({ color: [1, 0, 0, 1] });
    const image = r.readPixels();
    r.clear({ color: [0, 1, 0, 1] });
    r.readPixels();
    expect(pixel(image)).toEqual(RED);
    expect(r.readPixels(image)).toBe(image);
    expect(pixel(image)).toEqual(GREEN);
  });

  it('keeps its resources through a resize', async () => {
    const r = await open();
    const call = { program: flatProgram(r), geometry: cover(r), uniforms: red };
    r.draw(call);
    r.resize(3, 2);
    expectPixels(r.readPixels(), () => [0, 0, 0, 0]);
    r.draw(call);
    expect(picture(r.readPixels())).toEqual(['RRR', 'RRR']);
  });

  it('maps clip space to the viewport, and draws nothing outside it', async () => {
    const r = await open();
    const paint = painter(r, 'void main() { color = uv.y > .5 ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1); }');
    r.clear();
    paint({}, { viewport: { x: 9, y: 0, width: 2, height: 2 } });
    const image = paint({}, { viewport: { x: -1, y: 1, width: 3, height: 2 } });
    expect(picture(image)).toEqual(['....', 'RR..', 'GG..', '....']);
  });

  it('culls by the chosen front face', async () => {
    const r = await open();
    const call = { program: flatProgram(r), geometry: cover(r), frontFace: 'cw' };
    r.draw({ ...call, uniforms: red });
    r.draw({ ...call, uniforms: green, cull: 'front' });
    expectPixels(r.readPixels(), () => GREEN);
  });

  it('offsets depth by slope and by units', async () => {
    const r = await open();
    const program = flatProgram(r);
    const slope = mesh(r, { position: COVER.map(([x, y]) => [x, y, x / 4]) });
    r.draw({ program, geometry: slope, polygonOffset: { factor: 2 } });
    expect(r.readDepth().data[0]).toBeCloseTo(0.5 - 0.75 / 8 + 2 / 16, 5);
    r.clear();
    r.draw({ program, geometry: cover(r, 0.9), uniforms: red });
    r.draw({ program, geometry: cover(r, 0.9), uniforms: green, polygonOffset: { units: -1 } });
    expectPixels(r.readPixels(), () => GREEN);
  });

  it('draws wide lines and points', async () => {
    const r = await open({ width: 6, height: 6 });
    const program = compile(
      r,
      'in vec4 position; void main() { gl_Position = position; gl_PointSize = 2.; }',
      'uniform vec4 tint; void main() { color = tint; }',
    );
    const geometry = mesh(r, { position: [toClip(r, [-2, 1.5]), toClip(r, [8, 1.5]), toClip(r, [4, 5])] });
    r.clear();
    r.draw({ program, geometry, uniforms: red, mode: 'lines', lineWidth: 3 });
    r.draw({ program, geometry, uniforms: green, mode: 'points', first: 2 });
    expect(picture(r.readPixels())).toEqual(['RRRRRR', 'RRRRRR', 'RRRRRR', '......', '...GG.', '...GG.']);
  });

  it('counts its work', async () => {
    const r = await open();
    const geometry = mesh(r, { position: [...COVER, ...COVER.toReversed()] });
    r.draw({ program: flatProgram(r), geometry, uniforms: red });
    expect(r.takeCounters()).toEqual({ triangles: 2, clipped: 0, culled: 1, fragments: 16 });
    expect(r.takeCounters()).toEqual({ triangles: 0, clipped: 0, culled: 0, fragments: 0 });
  });

  it('presents straight alpha on a canvas of its size', async () => {
    const r = await open({ width: 1, height: 1 });
    r.draw({ program: flatProgram(r), geometry: cover(r), uniforms: { tint: [1, 0, 0, 0.4] }, blend: 'alpha' });
    let shown;
    const context = {
      createImageData: (width, height) => ({ width, height, data: new Uint8ClampedArray(4 * width * height) }),
      putImageData: (image) => {
        shown = pixel(image);
      },
    };
    const canvas = { width: 300, height: 150, getContext: () => context };
    r.present(canvas);
    expect([shown, canvas.width, canvas.height]).toEqual([[255, 0, 0, 102], 1, 1]);
    expect(pixel(r.readPixels())).toEqual([102, 0, 0, 102]);
    expect(() => r.present({ getContext: () => null })).toThrow(/already has a context/);
  });
});

describeBackends('a render target', (open) => {
  it.each([1, 4])('with %i samples is sampled upright, as it was at each draw', async (samples) => {
    const r = await open();
    const target = r.createRenderTarget({ width: 4, height: 4, samples });
    const paint = painter(r, SAMPLE);
    const call = { program: flatProgram(r), geometry: cover(r), target };
    r.clear({ target });
    r.draw({ ...call, uniforms: red, scissor: topRow });
    expect(picture(paint({ map: target.color }))).toEqual(['RRRR', '....', '....', '....']);
    r.draw({ ...call, uniforms: green });
    expect(picture(r.readPixels())).toEqual(['RRRR', '....', '....', '....']);
    expect(picture(paint({ map: target.color }))).toEqual(['RRRR', 'GGGG', 'GGGG', 'GGGG']);
    expect(target.readPixels()).toEqual(r.readPixels());
  });

  it('may sample itself, and sees what it held before the draw', async () => {
    const r = await open();
    const target = r.createRenderTarget({ width: 4, height: 4 });
    const flip = painter(r, 'uniform sampler2D map; void main() { color = texture(map, 1. - uv); }');
    r.clear({ target });
    r.clear({ target, color: [1, 0, 0, 1], scissor: topRow });
    expect(picture(flip({ map: target.color }, { target }))).toEqual(['....', '....', '....', 'RRRR']);
    expect(picture(flip({ map: target.color }, { target }))).toEqual(['RRRR', '....', '....', '....']);
  });

  it('gives its depth to plain and shadow samplers', async () => {
    const r = await open();
    const target = r.createRenderTarget({ width: 4, height: 4 });
    r.draw({ program: flatProgram(r), geometry: cover(r, -0.6), target, scissor: topRow });
    expectPixels(painter(r, SAMPLE)({ map: target.depth }), (_, y) => [y === 0 ? 51 : 255, 0, 0, 255]);
    const shadow = painter(
      r,
      'uniform highp sampler2DShadow map; void main() { color = vec4(texture(map, vec3(uv, .5)), 0, 0, 1); }',
    );
    expect(picture(shadow({ map: target.depth }))).toEqual(['....', 'RRRR', 'RRRR', 'RRRR']);
  });

  it('keeps its textures through a resize, with mipmaps if asked', async () => {
    const r = await open({ width: 1, height: 1 });
    const target = r.createRenderTarget({ width: 1, height: 1, color: { filter: 'trilinear' } });
    const [paint, map] = [painter(r, SAMPLE), target.color];
    paint({ map });
    target.resize(4, 4);
    r.clear({ target, color: [1, 1, 1, 1], scissor: topRow });
    expectPixels(paint({ map }), () => [64, 64, 64, 64], 1);
  });

  it('has a face for each side of a cube', async () => {
    const r = await open();
    const target = r.createRenderTarget({ width: 2, height: 2, cube: true });
    const paint = painter(r, 'uniform samplerCube map; uniform vec3 to; void main() { color = texture(map, to); }');
    for (let face = 0; face < 6; face++) {
      r.clear({ target, face, color: [(face + 1) / 255, 0, 0, 1] });
      const to = [0, 0, 0].with(face >> 1, face & 1 ? -1 : 1);
      expect(pixel(paint({ map: target.color, to }))[0]).toBe(face + 1);
    }
  });
});
