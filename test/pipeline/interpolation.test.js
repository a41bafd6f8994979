import fc from 'fast-check';
import { mat3, vec3 } from 'gl-matrix';
import { describe, expect, it } from 'vitest';
import {
  BLACK,
  compile,
  describeBackends,
  expectPixels,
  forAll,
  mesh,
  painter,
  real,
  several,
  toClip,
} from './support.js';

/**
 * Casts a ray through a pixel at a triangle in clip space, with no clipping or projecting of the triangle. Returns the
 * barycentric weights and window depth where it hits, or nothing.
 */
function rayCaster(frame, corners) {
  const columns = corners.flatMap(([x, y, , w]) => [x, y, w]);
  const inverse = mat3.invert([], columns);
  return (point) => {
    if (!inverse) return undefined;
    const [x, y] = toClip(frame, point);
    const weights = vec3.transformMat3([], [x, y, 1], inverse);
    const z = weights.reduce((sum, weight, i) => sum + weight * corners[i][2], 0);
    if (weights.some((weight) => weight < 0) || Math.abs(z) > 1) return undefined;
    const inverseW = weights[0] + weights[1] + weights[2];
    return { weights: weights.map((weight) => weight / inverseW), depth: z / 2 + 0.5 };
  };
}

/** Snapping moves a triangle a little, so a pixel is judged only if the result is the same this far around it. */
const NEARBY = [-0.02, 0.02].flatMap((dx) => [-0.02, 0.02].map((dy) => [0.5 + dx, 0.5 + dy]));

const corner = (reach, w) =>
  fc
    .tuple(real(-reach, reach), real(-reach, reach), real(-1.5, 1.5), w)
    .map((coordinates) => coordinates.map(Math.fround));

const CORNERS = {
  'in front of the eye': corner(2, real(0.3, 4)),
  'partly behind the eye': corner(2, real(-2, 3)),
  'with w = 0': corner(2, fc.oneof(fc.constant(0), real(0.5, 2))),
  'with a corner in the millions': corner(2, real(0.5, 2)),
};

describeBackends('interpolation is perspective-correct', (open) => {
  describe.each(['none', 'alpha'])('with blend %s', (blend) => {
    it.each(Object.keys(CORNERS))('for triangles %s', async (kind) => {
      const r = await open({ width: 71, height: 37 });
      const program = compile(
        r,
        'in vec4 position; in vec3 weight; out vec3 v; void main() { gl_Position = position; v = weight; }',
        'in vec3 v; void main() { color = vec4(v, 1); }',
      );
      let judged = 0;
      forAll(30, several(3, CORNERS[kind]), (corners) => {
        const far = corners[0].map((value, i) => (i < 2 ? Math.fround(value * 4e6) : value));
        const position = kind.includes('millions') ? corners.with(0, far) : corners;
        const weight = [0, 1, 2].map((i) => [0, 0, 0].with(i, 1));
        r.clear({ color: [0, 0, 0, 0] });
        r.draw({ program, geometry: mesh(r, { position, weight }), cull: 'none', blend });
        const depths = r.readDepth().data;
        const cast = rayCaster(r, position);
        const expected = (x, y) => {
          const hits = NEARBY.map(([dx, dy]) => cast([x + dx, y + dy]));
          if (hits.every((hit) => !hit)) return cast([x + 0.5, y + 0.5]) ? undefined : [0, 0, 0, 0];
          if (hits.some((hit) => !hit || vec3.distance(hit.weights, hits[0].weights) > 0.01)) return undefined;
          const { weights, depth } = cast([x + 0.5, y + 0.5]);
          const slack = 1e-5 + Math.max(...hits.map((hit) => Math.abs(hit.depth - depth)));
          if (!(Math.abs(depths[y * r.width + x] - depth) < slack)) {
            throw new Error(`depth at (${x}, ${y}) is ${depths[y * r.width + x]}, not ${depth}`);
          }
          judged++;
          return [...weights.map((value) => 255 * value), 255];
        };
        expectPixels(r.readPixels(), expected, 1);
      });
      expect(judged).toBeGreaterThan(500);
    });
  });

  it('counts gl_FragCoord from the bottom left', async () => {
    const r = await open({ width: 67, height: 5 });
    const image = painter(r, 'void main() { color = vec4(gl_FragCoord.xy * 2. / 255., gl_FragCoord.zw); }')();
    expectPixels(image, (x, y) => [2 * x + 1, 2 * (4 - y) + 1, 127.5, 255], 0.5);
  });

  it('takes derivatives with y up', async () => {
    const r = await open({ width: 5, height: 3 });
    const image = painter(r, 'void main() { color = vec4(dFdx(uv.x), dFdy(uv.y), dFdx(uv.y), 1); }')();
    expectPixels(image, () => BLACK.with(0, 255 / 5).with(1, 255 / 3));
  });
});
