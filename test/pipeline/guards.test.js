// What stops a frame, and what counts its work.
import { expect, it, onTestFinished } from 'vitest';
import { createRasterizerSync } from '../../src/index.js';
import { compile, cover, describeBackends, expectPixels, flatProgram, GREEN, PASS_POSITION, unit } from './support.js';

const LONG_LOOP = (start) => `float sum = ${start}; for (int i = 0; i < 999000; i++) sum = sin(sum) + 1.;`;
const greenDraw = (r) => ({
  program: flatProgram(r),
  geometry: cover(r),
  uniforms: { tint: unit(GREEN) },
  depthTest: false,
});

function expectToWork(r) {
  r.clear();
  r.draw(greenDraw(r));
  expectPixels(r.readPixels(), () => GREEN);
}

const finishing = (r, draw) => () => {
  draw();
  r.readPixels();
};

describeBackends('guards', (open, backend) => {
  // Without the limit, each of these frames takes many minutes.
  const ENDLESS = {
    fragments: (r) => ({
      program: compile(r, PASS_POSITION, `void main() { ${LONG_LOOP('gl_FragCoord.x')} color = vec4(sum); }`),
      geometry: cover(r),
    }),
    vertices: (r) => ({
      program: compile(
        r,
        `void main() { ${LONG_LOOP('float(gl_VertexID)')} gl_Position = vec4(sum); }`,
        'void main() {}',
      ),
      count: 3e6,
    }),
    layers: (r) => ({ ...greenDraw(r), blend: 'alpha', instances: 2 ** 26 }),
  };
  for (const threads of backend === 'js' ? [1] : [1, 3]) {
    it.each(Object.keys(ENDLESS))(
      `the time limit stops endless %s on ${threads} threads, and the next frame works`,
      async (name) => {
        const r = await open({ width: 256, height: 256, threads, timeLimit: 0.05 });
        expect(finishing(r, () => r.draw(ENDLESS[name](r)))).toThrow(expect.objectContaining({ code: 'TIME_LIMIT' }));
        r.timeLimit = Infinity;
        expectToWork(r);
      },
    );
  }

  it('a budget lets draws through until it is spent, and binds only those that name it', async () => {
    const r = await open({ width: 64, height: 64 });
    const budget = { pixels: 20 * 64 * 64, refusal: 'too many layers' };
    const call = { ...greenDraw(r), budget };
    r.draw({ ...call, instances: 4 });
    expectPixels(r.readPixels(), () => GREEN);
    expect(budget.pixels).toBeGreaterThan(0);
    expect(budget.pixels).toBeLessThanOrEqual(17 * 64 * 64);
    const refusal = expect.objectContaining({ code: 'LIMIT_EXCEEDED', message: 'too many layers' });
    expect(finishing(r, () => r.draw({ ...call, instances: 2 ** 20 }))).toThrow(refusal);
    expect(finishing(r, () => r.draw(call))).toThrow(refusal);
    expectToWork(r);
  });

  it.each([1, 4])(
    'a query counts each of %i samples that passes, and starts again when it is read',
    async (samples) => {
      const r = await open({ width: 70, height: 9, samples });
      const query = r.createQuery();
      const call = { ...greenDraw(r), depthTest: true, query };
      r.draw({ ...call, scissor: { x: 3, y: 1, width: 65, height: 5 } });
      expect(query.takeSamples()).toBe(65 * 5 * samples);
      r.draw(call);
      r.draw(call);
      expect([query.takeSamples(), query.takeSamples()]).toEqual([(70 * 9 - 65 * 5) * samples, 0]);
    },
  );

  it.each([1, 3, 'auto'])('a rasterizer that is created synchronously with threads: %s draws at once', (threads) => {
    const r = createRasterizerSync({ width: 200, height: 200, backend, threads });
    onTestFinished(() => r.dispose());
    expectToWork(r);
  });
});
