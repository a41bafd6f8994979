import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import {
  compile,
  describeBackends,
  flatProgram,
  forAll,
  int,
  mesh,
  real,
  several,
  toClip,
} from '../pipeline/support.js';

const VERTEX = `in vec4 position; flat out float id;
void main() { gl_Position = position; id = float(gl_VertexID + 1) / 16.; gl_PointSize = abs(position.z) * 9.; }`;
const FRAGMENT = 'flat in float id; void main() { color = vec4(.2, id, gl_FrontFacing ? .2 : 0., 1); }';

/** Coordinates in the view, beside it and far past the guard band; some vertices are behind the eye. */
const coordinate = fc.oneof(real(-1.2, 1.2), real(-1.2, 1.2), real(-3, 3), real(-1e3, 1e3), real(-1e6, 1e6));
const vertex = fc.tuple(coordinate, coordinate, real(-1.2, 1.2), fc.oneof(real(0.5, 1.5), real(-1, 2)));
const draws = fc.record({
  position: several(6, vertex),
  cull: fc.constantFrom('none', 'back'),
  lineWidth: fc.oneof(fc.constant(1), real(0.1, 7)),
  viewport: fc.constantFrom(undefined, { x: -5, y: 3, width: 60, height: 91 }),
  instances: int(1, 2),
});

describe.each([1, 4])('the two back ends, with %i samples', (samples) => {
  it.each(['triangles', 'lines', 'points'])('give the same pixels and counters for random %s', async (mode) => {
    const open = async (backend) => {
      const r = await createRasterizer({ width: 71, height: 67, samples, backend, threads: 1 });
      onTestFinished(() => r.dispose());
      const program = compile(r, VERTEX, FRAGMENT);
      return ({ position, ...state }) => {
        r.clear();
        r.draw({ program, geometry: mesh(r, { position }), mode, blend: 'additive', depthTest: false, ...state });
        return { pixels: Buffer.from(r.readPixels().data.buffer), counters: r.takeCounters() };
      };
    };
    const [js, wasm] = [await open('js'), await open('wasm')];
    forAll(150, draws, (draw) => {
      const [expected, actual] = [js(draw), wasm(draw)];
      expect(actual.pixels.equals(expected.pixels)).toBe(true);
      expect(actual.counters).toEqual(expected.counters);
    });
  });
});

describeBackends('counters', (open, backend) => {
  const corner = (r, z) =>
    [
      [0, 0],
      [0, 8],
      [8, 0],
    ].map((point) => toClip(r, point, z));

  it('count triangles by what became of them', async () => {
    const r = await open({ width: 8, height: 8 });
    const front = corner(r, 0);
    const position = [
      ...front,
      ...front.toReversed(),
      ...[front[0], front[1], front[1]],
      ...front.map(([x, ...rest]) => [x + 5, ...rest]),
      ...corner(r, 2),
      ...[front[0], front[1], corner(r, -3)[2]],
    ];
    r.draw({ program: flatProgram(r), geometry: mesh(r, { position }), instances: 2 });
    expect(r.takeCounters()).toMatchObject({ triangles: 12, culled: 8, clipped: 2 });
    expect(r.takeCounters()).toEqual({ triangles: 0, culled: 0, clipped: 0, fragments: 0 });
  });

  it.each([1, 4])('count a fragment for each run of the shader, with %i samples', async (samples) => {
    const r = await open({ width: 8, height: 8, samples });
    const program = flatProgram(r);
    const count = (depths, blend) => {
      r.clear();
      for (const z of depths) r.draw({ program, geometry: mesh(r, { position: corner(r, z) }), blend });
      return r.takeCounters().fragments;
    };
    // The centres on the diagonal belong to the other side, but half of those pixels' four samples do not.
    const pixels = samples === 1 ? 28 : 36;
    expect(count([0, 0.5], 'none')).toBe(pixels);
    expect(count([0.5, 0], 'alpha')).toBe(2 * pixels);
    expect(count([0.5, 0], 'none')).toBe(backend === 'js' ? 2 * pixels : pixels);
  });
});
