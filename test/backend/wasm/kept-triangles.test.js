import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import { compile, forAll, int, mesh, real } from '../../pipeline/support.js';

/** With so many vec4 varyings, of which the last is flat and the first may be a centroid. */
function program(r, count, centroid) {
  const names = Array.from({ length: count }, (_, i) => `v${i}`);
  const qualifier = (i) => (i > 0 && i === count - 1 ? 'flat' : i === 0 ? centroid : '');
  const declare = (way) => names.map((name, i) => `${qualifier(i)} ${way} vec4 ${name};`).join('');
  const values = names.map((name, i) => `${name} = sin(position * ${i + 2}.);`).join('');
  return compile(
    r,
    `in vec4 position; ${declare('out')} void main() { gl_Position = position; ${values} }`,
    `${declare('in')} void main() { color = ${names.join('+')}; }`,
  );
}

const fan = fc.record({
  // The most fill the room for kept triangles, and the shortest are too small to be kept.
  blades: fc.constantFrom(7, 60, 300, 2500),
  radius: fc.constantFrom(0.2, 1, 3),
  x: real(-1, 1),
  depth: real(-0.3, 0.3),
  perspective: fc.constantFrom('none', 'some', 'all'),
  shader: int(0, 3),
});

function corners({ blades, radius, x, depth, perspective }) {
  return Array.from({ length: 3 * blades }, (_, i) => {
    const [blade, corner] = [Math.floor(i / 3), i % 3];
    const angle = (2 * Math.PI * (blade + corner)) / blades;
    const reach = corner === 0 ? 0 : radius;
    const w = perspective === 'all' || (perspective === 'some' && blade % 3 === 0) ? 1 + corner / 2 : 1;
    return [x + reach * Math.cos(angle), reach * Math.sin(angle), depth + (reach * Math.sin(angle)) / 9, 1].map(
      (value) => value * w,
    );
  });
}

// No triangle of a draw that changes the stencil is kept.
it.each([1, 4])('kept triangles are interpolated to the same bits as others: %i samples', async (samples) => {
  const r = await createRasterizer({ width: 4, height: 4, threads: 1 });
  onTestFinished(() => r.dispose());
  const target = r.createRenderTarget({ width: 130, height: 70, samples, stencil: true, color: { format: 'rgba32f' } });
  const programs = [program(r, 1, ''), program(r, 2, ''), program(r, 4, 'centroid'), program(r, 9, '')];
  const frame = (fans, state) => {
    r.clear({ target });
    for (const { shader, ...shape } of fans) {
      r.draw({ target, program: programs[shader], geometry: mesh(r, { position: corners(shape) }), ...state });
    }
    return Buffer.from(target.color.read().buffer);
  };
  forAll(40, fc.array(fan, { minLength: 1, maxLength: 3 }), (fans) => {
    const kept = frame(fans, {});
    expect(new Set(kept).size).toBeGreaterThan(16);
    expect(kept.equals(frame(fans, { stencil: { pass: 'increment' } }))).toBe(true);
  });
});
