import { describe, expect, it, onTestFinished } from 'vitest';
import { generator } from '../../../bench/workloads/parts/random.js';
import { createRasterizer } from '../../../src/index.js';
import { compile, mesh } from '../../pipeline/support.js';

const VERTEX = `in vec4 position; flat out int id;
void main() { gl_Position = position; id = gl_VertexID / 3; }`;
const FRAGMENT = `flat in int id;
void main() {
  if ((int(gl_FragCoord.x) + 2 * int(gl_FragCoord.y) + id) % 3 == 0) discard;
  color = vec4(id % 256, id / 256, 0, 255) / 255.;
}`;

/** Half of them are level, at one of three depths; the others slope through those. */
function triangles(count, reach) {
  const random = generator(count);
  return Array.from({ length: count }, () => {
    const [x, y, z] = [random(-1, 1), random(-1, 1), Math.floor(random(0, 3)) / 4];
    const slope = random() < 0.5 ? 0 : 0.2;
    return Array.from({ length: 3 }, () => [
      x + random(-reach, reach),
      y + random(-reach, reach),
      z + random(-slope, slope),
    ]);
  }).flat();
}

describe.each([1, 4])('cut-outs, with %i samples', (samples) => {
  describe.each(['less', 'less-equal'])('and the test %s', (depthTest) => {
    it.each([
      ['large ones', 300, 1, {}],
      ['more small ones than are sorted at once', 9000, 0.08, {}],
      [
        'ones whose depths are clamped, and so equal in any order',
        300,
        1,
        { polygonOffset: { factor: 0, units: -0.65 * 2 ** 23 } },
      ],
    ])('give the picture of their own order: %s', async (_, count, reach, state) => {
      const r = await createRasterizer({ width: 70, height: 66, samples, threads: 1 });
      onTestFinished(() => r.dispose());
      const call = {
        program: compile(r, VERTEX, FRAGMENT),
        geometry: mesh(r, { position: triangles(count, reach) }),
        cull: 'none',
        depthTest,
        ...state,
      };
      const draw = (options) => {
        r.clear();
        r.draw({ ...call, ...options, first: 3 * 200, count: 3 * 100 });
        r.draw({ ...call, ...options });
        return { pixels: Buffer.from(r.readPixels().data.buffer), fragments: r.takeCounters().fragments };
      };
      // A query sees every fragment that passes, so it keeps the triangles in order.
      const [sorted, inOrder] = [draw(), draw({ query: r.createQuery() })];
      expect(sorted.pixels.equals(inOrder.pixels)).toBe(true);
      expect(sorted.fragments).not.toBe(inOrder.fragments);
    });
  });
});
