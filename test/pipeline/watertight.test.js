import fc from 'fast-check';
import { mat4 } from 'gl-matrix';
import { describe, expect, it } from 'vitest';
import { compile, describeBackends, expectPixels, forAll, int, mesh, pixel, real, several } from './support.js';

const HIT = 40;
const size = fc.constantFrom([1, 1], [2, 3], [31, 17], [64, 65], [129, 71]);

/** Adds to red for each front face and to green for each back face. */
function countingProgram(r) {
  return compile(
    r,
    'in vec4 position; uniform mat4 matrix; void main() { gl_Position = matrix * position; }',
    `void main() { color = vec4(vec2(gl_FrontFacing, !gl_FrontFacing) * ${HIT}. / 255., 0, 1); }`,
  );
}

function drawCounts(r, program, geometry, matrix, blend) {
  r.clear();
  r.draw({ program, geometry, uniforms: { matrix }, cull: 'none', depthTest: false, blend });
  return r.readPixels();
}

/** Counter-clockwise triangles over a grid of points, row by row upwards. */
function gridIndices(columns, rows, vertexAt) {
  const indices = [];
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) {
      const [a, b, c, d] = [vertexAt(x, y), vertexAt(x + 1, y), vertexAt(x + 1, y + 1), vertexAt(x, y + 1)];
      indices.push(a, b, c, a, c, d);
    }
  }
  return indices;
}

/** A convex unit ball whose seam and poles share their vertices exactly. */
function ball(r, steps) {
  const position = [];
  for (let y = 0; y <= steps; y++) {
    const radius = y % steps === 0 ? 0 : Math.sin((Math.PI * y) / steps);
    for (let x = 0; x < steps; x++) {
      const angle = (2 * Math.PI * x) / steps;
      position.push([radius * Math.sin(angle), -Math.cos((Math.PI * y) / steps), radius * Math.cos(angle)]);
    }
  }
  return mesh(
    r,
    { position },
    gridIndices(steps, steps, (x, y) => y * steps + (x % steps)),
  );
}

function viewMatrix(fov, offset, angles) {
  const matrix = mat4.perspective(mat4.create(), fov, 1, 0.01, 100);
  mat4.translate(matrix, matrix, offset);
  return mat4.rotateY(matrix, mat4.rotateX(matrix, matrix, angles[0]), angles[1]);
}

describeBackends('meshes are watertight', (open) => {
  describe.each([1, 4])('with %i samples', (samples) => {
    it('a grid past the edges of the view, with a different w at each vertex, hits each sample once', async () => {
      const r = await open({ samples });
      const program = countingProgram(r);
      const jitters = several(49, fc.tuple(real(-0.2, 0.2), real(-0.2, 0.2), real(-4, 4)));
      const reach = fc.constantFrom(1.3, 4, 300, 1e6);
      forAll(40, fc.tuple(size, int(4, 40), reach, jitters), ([[width, height], cells, reach, jitters]) => {
        r.resize(width, height);
        const position = Array.from({ length: (cells + 1) ** 2 }, (_, i) => {
          const [dx, dy, logW] = jitters[i % jitters.length];
          const at = (cell) => ((2 * cell) / cells - 1) * reach * 2 ** logW;
          return [at((i % (cells + 1)) + dx), at(Math.floor(i / (cells + 1)) + dy), 0, 2 ** logW];
        });
        const indices = gridIndices(cells, cells, (x, y) => y * (cells + 1) + x);
        const geometry = mesh(r, { position }, indices);
        for (const blend of ['additive', 'none']) {
          expectPixels(drawCounts(r, program, geometry, mat4.create(), blend), () => [HIT, 0]);
        }
        geometry.dispose();
      });
    });

    const view = fc.record({ size, steps: int(5, 40), fov: real(0.05, 2.8), angles: several(2, real(0, 6.3)) });

    it('a ball seen from inside, partly behind the eye, hits each sample once', async () => {
      const r = await open({ samples });
      const program = countingProgram(r);
      forAll(60, fc.tuple(view, several(3, real(-0.3, 0.3))), ([{ size, steps, fov, angles }, offset]) => {
        r.resize(...size);
        const geometry = ball(r, steps);
        const image = drawCounts(r, program, geometry, viewMatrix(fov, offset, angles), 'additive');
        // Snapping can turn a sliver over; its neighbours then overlap by just as much.
        expectPixels(image, (x, y) => [pixel(image, x, y)[1] - HIT]);
        geometry.dispose();
      });
    });

    it('a ball seen from outside hits each sample as often from the front as from the back', async () => {
      const r = await open({ samples });
      const program = countingProgram(r);
      let pixelsHitOnce = 0;
      const offset = fc.tuple(real(-1, 1), real(-1, 1), real(-6, -1.1));
      forAll(60, fc.tuple(view, offset), ([{ size, steps, fov, angles }, offset]) => {
        r.resize(...size);
        const geometry = ball(r, steps);
        const image = drawCounts(r, program, geometry, viewMatrix(fov, offset, angles), 'additive');
        expectPixels(image, (x, y) => [pixel(image, x, y)[1]]);
        pixelsHitOnce += image.data.filter((value, i) => i % 4 === 0 && value === HIT).length;
        geometry.dispose();
      });
      expect(pixelsHitOnce).toBeGreaterThan(1000);
    });
  });
});
