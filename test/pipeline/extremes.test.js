// Primitives and draws at the edges of what the fixed-point arithmetic and the working memory allow.

import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  BLACK,
  compile,
  cover,
  describeBackends,
  expectPixels,
  flatProgram,
  forAll,
  int,
  mesh,
  pixel,
  RED,
  real,
  several,
  toClip,
  WHITE,
} from './support.js';

const white = { uniforms: { tint: [1, 1, 1, 1] } };

describeBackends('extremes', (open) => {
  it.each([1, 4])('a wide line from far outside is a band of its width, with %i samples', async (samples) => {
    const r = await open({ width: 150, height: 140, samples });
    const program = flatProgram(r);
    forAll(30, several(3, real(0, 1)), ([turn, width, reach]) => {
      const [dx, dy] = [Math.cos(2 * Math.PI * turn), Math.sin(2 * Math.PI * turn)];
      const lineWidth = 256 ** width;
      const ends = [-1, 1].map((side) => side * 400 * 200 ** reach).map((t) => toClip(r, [70 + t * dx, 60 + t * dy]));
      r.clear();
      r.draw({ program, geometry: mesh(r, { position: ends }), mode: 'lines', lineWidth, ...white });
      // With one sample, the width is measured along the minor axis.
      const half = (lineWidth / 2) * (samples === 1 ? Math.max(Math.abs(dx), Math.abs(dy)) : 1);
      const doubt = samples === 1 ? 0.02 : 0.42;
      expectPixels(r.readPixels(), (x, y) => {
        const outside = Math.abs((x + 0.5 - 70) * dy - (y + 0.5 - 60) * dx) - half;
        return Math.abs(outside) < doubt ? undefined : outside < 0 ? WHITE : BLACK;
      });
    });
  });

  it.each([
    [16384, 3],
    [3, 16384],
  ])('a %i×%i frame is filled, and the largest point reaches into it', async (width, height) => {
    const r = await open({ width, height, samples: 4 });
    r.draw({ program: flatProgram(r), geometry: cover(r), ...white });
    const program = compile(
      r,
      'in vec4 position; void main() { gl_Position = position; gl_PointSize = 1e9; }',
      'void main() { color = vec4(1, 0, 0, 1); }',
    );
    const geometry = mesh(r, { position: [toClip(r, [width + 500, height + 500], -0.5)] });
    r.draw({ program, geometry, mode: 'points' });
    expectPixels(r.readPixels(), (x, y) => (x >= width - 12 && y >= height - 12 ? RED : WHITE));
  });

  it.each(['none', 'alpha'])(
    'the thinnest slivers keep a varying that their corners share, with blend %s',
    async (blend) => {
      const r = await open({ width: 1, height: 1 });
      const program = compile(
        r,
        'in vec4 position; in float level; out float v; void main() { gl_Position = position; v = level; }',
        'in float v; void main() { color = vec4(v, v, v, 1); }',
      );
      const viewport = { x: -1000, y: -1000, width: 2048, height: 2048 };
      // Each passes through the centre of one pixel, and its width is lost in the rounding of 32-bit floats.
      forAll(200, fc.tuple(fc.noBias(int(20_000, 80_000)), int(1, 3)), ([stepX, skew]) => {
        const stepY = stepX + skew;
        const at = (x, y) => toClip(viewport, [1000.5 + x / 256, 1000.5 + y / 256]);
        const position = [at(-3 * stepX, -3 * stepY), at(stepX + 1, stepY + 1), at(2 * stepX - 1, 2 * stepY - 1)];
        r.clear();
        r.draw({
          program,
          geometry: mesh(r, { position, level: [[0.4], [0.4], [0.4]] }),
          viewport,
          blend,
          cull: 'none',
        });
        expect(pixel(r.readPixels())).toEqual([102, 102, 102, 255]);
      });
    },
  );

  it('more instances than fit in a pass keep their numbers and their attributes', async () => {
    const r = await open({ width: 1, height: 1 });
    const instances = 2_200_000;
    const program = compile(
      r,
      `in float number; flat out int right;
       void main() { right = int(int(number) == gl_InstanceID / 1000); gl_Position = vec4(gl_InstanceID == ${instances - 1} ? 0. : 1e9, 0, 0, 1); }`,
      'flat in int right; void main() { color = vec4(right, 0, 0, 1); }',
    );
    const number = { data: Float32Array.from({ length: instances / 1000 }, (_, i) => i), size: 1, divisor: 1000 };
    r.draw({ program, geometry: r.createGeometry({ attributes: { number } }), mode: 'points', count: 1, instances });
    expect(pixel(r.readPixels())).toEqual(RED);
  });

  it.each(['none', 'alpha'])('a shader that loops for ever leaves nothing behind, with blend %s', async (blend) => {
    const r = await open({ width: 130, height: 70 });
    const program = compile(
      r,
      'in vec4 position; void main() { gl_Position = position; }',
      'uniform float step; void main() { for (color = vec4(0); color.r < 1.; ) color += step; }',
    );
    expect(() => {
      r.draw({ program, geometry: cover(r), blend });
      r.readPixels();
    }).toThrow(/loop/);
    r.clear();
    expectPixels(r.readPixels(), () => BLACK);
    r.draw({ program, geometry: cover(r), blend, uniforms: { step: 0.5 } });
    expectPixels(r.readPixels(), () => WHITE);
  });
});
