import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import { compile, describeBackends, expectPixels, forAll, int, mesh, pixel, real, several, toClip } from './support.js';

const VERTEX = `in vec4 position; in vec4 tint; uniform float size; flat out vec4 shade;
void main() { gl_Position = position; gl_PointSize = size; shade = tint; }`;
const tinted = (r, body = '') => compile(r, VERTEX, `flat in vec4 shade; void main() { color = shade; ${body} }`);

const SAMPLES = {
  1: [[0.5, 0.5]],
  4: [
    [0.375, 0.875],
    [0.875, 0.625],
    [0.125, 0.375],
    [0.625, 0.125],
  ],
};
const BLENDS = {
  alpha: (s, d, c) => (c < 3 ? s[c] * s[3] : s[3]) + d[c] * (1 - s[3]),
  premultiplied: (s, d, c) => s[c] + d[c] * (1 - s[3]),
  additive: (s, d, c) => (c < 3 ? s[c] * s[3] : s[3]) + d[c],
};
const BACKGROUND = [0.2, 0.4, 0.6, 0.2];

/** The definition. `layers` are `{ z, tint, blend }` in the order of drawing. */
function blendSorted(layers, ceiling = 1) {
  return layers
    .toSorted((a, b) => b.z - a.z)
    .reduce(
      (under, { tint, blend = 'alpha' }) => under.map((_, c) => Math.min(BLENDS[blend](tint, under, c), ceiling)),
      BACKGROUND,
    );
}
const bytes = (color) => color.map((value) => 255 * value);

function random(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
const shuffled = (list, next) =>
  list
    .map((item) => [next(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/** Each pane covers the frame with two triangles. */
function panes(r, layers) {
  const corners = [0, 1, 3, 0, 3, 2].map((n) => [n & 1 ? 1 : -1, n & 2 ? 1 : -1]);
  return mesh(r, {
    position: layers.flatMap(({ z }) => corners.map((corner) => [...corner, z])),
    tint: layers.flatMap(({ tint }) => corners.map(() => tint)),
  });
}
/** From red in front to blue behind. */
const stack = (count, alpha) =>
  Array.from({ length: count }, (_, n) => ({ z: n / count - 0.5, tint: [1 - n / count, n % 2, n / count, alpha] }));

const SORTED = { sorted: true, blend: 'alpha', cull: 'none' };
const FRONT = { z: -0.5, tint: [1, 0, 0, 0.5] };
const BACK = { z: 0.5, tint: [0, 1, 0, 0.5] };

/** Depth at a point of a triangle whose corners are [x, y, z]; NaN outside it, and undefined too near an edge to say. */
function depthAt([a, b, c], x, y) {
  const side = (p, q) => (q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]);
  const sides = [side(b, c), side(c, a), side(a, b)];
  const area = sides[0] + sides[1] + sides[2];
  if (area === 0 || sides.some((value) => value / area < 0)) return Number.NaN;
  return sides.includes(0) ? undefined : (sides[0] * a[2] + sides[1] * b[2] + sides[2] * c[2]) / area;
}

/** What a triangle's depth changes by over a subpixel, along x and y together. */
function slackOf([a, b, c]) {
  const cross = (i, j) => (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
  return (Math.abs(cross(1, 2)) + Math.abs(cross(0, 2))) / Math.abs(cross(0, 1)) / 256;
}

describeBackends('sorted draws', (open) => {
  const size = { width: 70, height: 11 };
  const corner = fc.tuple(int(-80, 640), int(-80, 170), real(-0.9, 0.9)).map(([x, y, z]) => [x / 8, y / 8, z]);
  const triangles = fc.array(
    fc.record({
      corners: fc
        .tuple(several(3, corner), fc.constantFrom(1, 8))
        .map(([[a, ...others], shrink]) => [
          a,
          ...others.map(([x, y, z]) => [a[0] + (x - a[0]) / shrink, a[1] + (y - a[1]) / shrink, z]),
        ]),
      tint: several(4, real(0, 1)),
      blend: fc.constantFrom(...Object.keys(BLENDS)),
    }),
    { minLength: 8, maxLength: 30 },
  );

  it.each([
    [1, 'rgba8', 0.6 / 255],
    [4, 'rgba8', 1.1 / 255],
    [1, 'srgba8', 1e-4],
    [4, 'rgba16f', 4e-3],
    [1, 'rgba32f', 1e-5],
  ])('follow the definition in any order, with %i samples of %s', async (samples, format, tolerance) => {
    const r = await open();
    const target = r.createRenderTarget({ ...size, samples, color: { format } });
    const copy = r.createRenderTarget({ ...size, color: { format: 'rgba32f' } });
    const program = tinted(r);
    const WALL = 0.6;
    const wall = panes(r, [{ z: WALL, tint: BACKGROUND }]);
    const definition = (list, x, y) => {
      const colors = SAMPLES[samples].map(([dx, dy]) => {
        const all = list.map((triangle) => ({ ...triangle, z: depthAt(triangle.corners, x + dx, y + dy) }));
        const depths = [WALL, ...all.map(({ z }) => z)];
        const slack = Math.max(0, ...all.filter(({ z }) => z < WALL).map(({ corners }) => slackOf(corners)));
        const isClose = depths.some(
          (z, n) => z === undefined || depths.slice(0, n).some((other) => Math.abs(z - other) < 1e-4 + slack),
        );
        return isClose
          ? undefined
          : blendSorted(
              all.filter(({ z }) => z < WALL),
              format.endsWith('f') ? Infinity : 1,
            );
      });
      if (!colors.includes(undefined))
        return [0, 1, 2, 3].map((c) => colors.reduce((sum, color) => sum + color[c], 0) / samples);
    };

    forAll(6, triangles, (list) => {
      const expected = Array.from({ length: size.width * size.height }, (_, n) =>
        definition(list, n % size.width, size.height - 1 - Math.floor(n / size.width)),
      );
      expect(expected.filter(Boolean).length).toBeGreaterThan(expected.length / 2);
      for (const order of [list, shuffled(list, random(1))]) {
        const geometry = mesh(r, {
          position: order.flatMap(({ corners }) => corners.map(([x, y, z]) => toClip(size, [x, y], z))),
          tint: order.flatMap(({ tint }) => [tint, tint, tint]),
        });
        r.clear({ target });
        r.draw({ target, program, geometry: wall });
        for (let first = 0, end = 1; first < order.length; first = end++) {
          while (order[end]?.blend === order[first].blend) end++;
          r.draw({
            target,
            program,
            geometry,
            ...SORTED,
            blend: order[first].blend,
            first: 3 * first,
            count: 3 * (end - first),
          });
        }
        r.blit({ from: { target }, to: { target: copy } });
        expectPixels({ ...size, data: copy.color.read() }, (x, y) => expected[y * size.width + x], tolerance);
      }
    });
  });

  it.each([1, 4])('blend ties in the order of drawing, with %i samples', async (samples) => {
    const r = await open({ samples });
    const layers = shuffled(stack(20, 0.3), random(2)).map((layer, n) => ({ ...layer, z: (n % 3) / 4 }));
    r.clear({ color: BACKGROUND });
    r.draw({ program: tinted(r), geometry: panes(r, layers), ...SORTED });
    expectPixels(r.readPixels(), () => bytes(blendSorted(layers)), 0.51);
  });

  it.each([
    [24, 0.1, 0.51],
    [100, 0.03, 1.5],
    [100, 0.5, 1.5],
    [1000, 0.004, 2.5],
    [1000, 0.05, 4],
  ])('show %i panes of alpha %f rightly in any order, and along their diagonal', async (count, alpha, tolerance) => {
    const layers = stack(count, alpha);
    for (const samples of [1, 4]) {
      const r = await open({ width: 2, height: 2, samples });
      const program = tinted(r);
      for (const order of [layers, layers.toReversed(), shuffled(layers, random(3)), shuffled(layers, random(4))]) {
        r.clear({ color: BACKGROUND });
        r.draw({ program, geometry: panes(r, order), ...SORTED });
        expectPixels(r.readPixels(), () => bytes(blendSorted(layers)), tolerance);
      }
    }
  });

  it.each([
    ['no depth test', { depthTest: false }, '', [FRONT, BACK]],
    ['reversed depth', { depthTest: 'greater' }, '', [FRONT, { ...BACK, z: -1 }]],
    ["the shader's depth", {}, 'gl_FragDepth = shade.r * .5;', [FRONT, { ...BACK, z: -1 }]],
    ['discard', {}, 'if (shade.r > .5) discard;', [BACK]],
    ['a stencil test', { stencil: { compare: 'equal', reference: 0, pass: 'increment' } }, '', [FRONT]],
  ])('work with %s', async (_, state, body, expected) => {
    const r = await open({ stencil: true });
    r.clear({ color: BACKGROUND, depth: state.depthTest === 'greater' ? 0 : 1 });
    r.draw({ program: tinted(r, body), geometry: panes(r, [FRONT, BACK]), ...SORTED, ...state });
    expectPixels(r.readPixels(), () => bytes(blendSorted(expected)), 0.51);
    expect(new Set(r.readDepth().data).size).toBe(1);
  });

  it('sort points and lines among triangles', async () => {
    const r = await open({ samples: 4 });
    const program = tinted(r);
    const line = { z: 0, tint: [0, 0, 1, 0.5] };
    const ends = mesh(r, { position: [-2, 2].map((x) => [x, 0, line.z]), tint: [line.tint, line.tint] });
    const point = mesh(r, { position: [[0, 0, FRONT.z]], tint: [FRONT.tint] });
    r.clear({ color: BACKGROUND });
    r.draw({ program, geometry: point, mode: 'points', uniforms: { size: 8 }, ...SORTED });
    r.draw({ program, geometry: panes(r, [BACK]), ...SORTED });
    r.draw({ program, geometry: ends, mode: 'lines', lineWidth: 8, ...SORTED });
    expectPixels(r.readPixels(), () => bytes(blendSorted([FRONT, line, BACK])), 0.51);
  });

  it.each(['r8', 'rg16f'])('leave alone the channels that %s lacks', async (format) => {
    const r = await open();
    const target = r.createRenderTarget({ width: 2, height: 2, color: { format } });
    r.draw({
      target,
      program: tinted(r),
      geometry: panes(r, [{ z: 0, tint: [1, 0, 1, 1] }]),
      ...SORTED,
      blend: 'additive',
    });
    expect(pixel(target.readPixels())).toEqual([255, 0, 0, 255]);
  });

  describe.each([1, 4])('with %i samples, a group', (samples) => {
    /** Draws the front pane, does something, and draws the back one. */
    async function around(action) {
      const r = await open({ width: 130, height: 3, samples });
      const program = compile(
        r,
        VERTEX,
        'flat in vec4 shade; uniform sampler2D map; void main() { color = shade * texture(map, vec2(0)); }',
      );
      const white = { width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) };
      const map = r.createTexture(white);
      const draw = (layer, state) =>
        r.draw({ program, geometry: panes(r, [layer]), uniforms: { map }, ...SORTED, ...state });
      const other = r.createRenderTarget({ width: 5, height: 5, samples });
      r.clear({ color: BACKGROUND });
      draw(FRONT);
      action({ r, draw, other, map, white });
      draw(BACK);
      return r.readPixels();
    }
    const NOTHING = { z: 0, tint: [0, 0, 0, 0] };

    it.each(
      Object.entries({
        'an unsorted draw': ({ draw }) => draw(NOTHING, { sorted: false, depthWrite: false }),
        'a clear': ({ r }) => r.clear({ color: false }),
        'a read': ({ r }) => r.readDepth(),
        'a blit': ({ r, other }) => r.blit({ to: { target: r.createRenderTarget({ width: other.width, height: 5 }) } }),
        'a read after work elsewhere': ({ r, other }) => [other.readPixels(), r.readPixels()],
      }),
    )('ends at %s', async (_, action) => {
      expectPixels(await around(action), () => bytes(blendSorted([FRONT, { ...BACK, z: -1 }])), 1.1);
    });

    it.each(
      Object.entries({
        'a change of its texture': ({ map, white }) => map.update(white),
        'a draw elsewhere': ({ draw, other }) => draw(BACK, { target: other, sorted: false }),
        'another group': ({ draw, other }) => draw(BACK, { target: other }),
        'a read elsewhere': ({ draw, other }) => [draw(BACK, { target: other }), other.readPixels()],
        'a target disposed with its group': ({ draw, other, map, white }) => [
          draw(BACK, { target: other }),
          map.update(white),
          other.dispose(),
        ],
        'more draws than a pass takes': ({ draw }) => {
          for (let n = 0; n < 4200; n++) draw(NOTHING, { scissor: { x: n % 130, y: 0, width: 1, height: 1 } });
        },
      }),
    )('goes on past %s', async (_, action) => {
      expectPixels(await around(action), () => bytes(blendSorted([FRONT, BACK])), 0.51);
    });
  });

  it('give a borrowed texture their colours when the target is disposed, and none to a resized target', async () => {
    const r = await open();
    const texture = r.createTexture({ width: 2, height: 2 });
    const target = r.createRenderTarget({ color: { texture } });
    const draw = { program: tinted(r), geometry: panes(r, [FRONT]), ...SORTED };
    r.draw({ ...draw, target });
    target.dispose();
    expect([...texture.read().subarray(0, 4)]).toEqual([128, 0, 0, 128]);
    r.draw(draw);
    r.resize(70, 3);
    expectPixels(r.readPixels(), () => [0, 0, 0, 0]);
  });

  it('refuse what cannot be sorted', async () => {
    const r = await open();
    const draw = (state) => () => r.draw({ program: tinted(r), geometry: panes(r, [FRONT]), ...SORTED, ...state });
    const target = (color) => r.createRenderTarget({ width: 1, height: 1, color });
    expect(draw({ sorted: 1 })).toThrow(/sorted/);
    expect(draw({ blend: undefined })).toThrow(/blend of a sorted draw/);
    expect(draw({ blend: { equation: 'max' } })).toThrow(/blend of a sorted draw/);
    expect(draw({ depthWrite: true })).toThrow(/cannot write depth/);
    expect(draw({ colorMask: [true, true, true, false] })).toThrow(/colorMask/);
    for (const color of [[{}, {}], { format: 'rgba8ui' }, false])
      expect(draw({ target: target(color) })).toThrow(/one colour buffer/);
  });
});

describe('sorted draws in the kernel', () => {
  async function open(options) {
    const r = await createRasterizer({ width: 200, height: 70, ...options });
    onTestFinished(() => r.dispose());
    return r;
  }

  it.each([1, 4])('give the same bytes on any threads and wherever passes end, with %i samples', async (samples) => {
    const next = random(5);
    const points = {
      position: Array.from({ length: 6000 }, () => [(2 * next() - 1) ** 3, (2 * next() - 1) ** 3, next()]),
      tint: Array.from({ length: 6000 }, () => [next(), next(), next(), next() / 8]),
    };
    const frames = [];
    for (const [threads, count] of [
      [1, 6000],
      [3, 6000],
      [1, 1500],
      [3, 600],
    ]) {
      const r = await open({ samples, threads });
      const [program, geometry] = [tinted(r), mesh(r, points)];
      const other = r.createRenderTarget({ width: 1, height: 1 });
      for (let first = 0; first < 6000; first += count) {
        if (first > 0) r.clear({ target: other });
        r.draw({ program, geometry, mode: 'points', uniforms: { size: 5.5 }, first, count, ...SORTED });
      }
      frames.push(Buffer.from(r.readPixels().data));
    }
    expect(new Set(frames[0]).size).toBeGreaterThan(200);
    for (const frame of frames) expect(frame.equals(frames[0])).toBe(true);
  });

  it.each([
    ['their bins fill up', new Uint16Array(2e6), 1],
    ['a draw is cut into parts', undefined, 6e5],
  ])('stay sorted when %s', async (_, indices, instances) => {
    const r = await open({ threads: 2 });
    const program = tinted(r);
    const filler = mesh(r, { position: [[0, 0, 0]], tint: [[0, 0, 0, 0]] }, indices);
    const hidden = { mode: 'points', uniforms: { size: 1 }, depthTest: 'never' };
    r.clear({ color: BACKGROUND });
    r.draw({ program, geometry: panes(r, [FRONT]), ...SORTED });
    r.draw({ program, geometry: filler, instances, ...hidden, ...SORTED });
    r.draw({ program, geometry: panes(r, [BACK]), ...SORTED });
    expectPixels(r.readPixels(), () => bytes(blendSorted([FRONT, BACK])), 0.51);
  });
});
