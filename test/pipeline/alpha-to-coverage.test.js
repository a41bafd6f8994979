import { expect, it } from 'vitest';
import { withOutputs } from '../webgl/scenery.js';
import { COVER, describeBackends, mesh } from './support.js';

describeBackends('alpha to coverage', (open) => {
  it.each([
    ['rgba8', 'vec4', '1, 1, 1, .199', 0],
    ['rgba8', 'vec4', '1, 1, 1, .201', 1],
    ['rgba16f', 'vec4', '1, 1, 1, .799', 3],
    ['rgba8', 'vec3', '0, 0, 0', 4],
    ['rgba8ui', 'uvec4', '0, 0, 0, 0', 4],
  ])('into %s, %s(%s) covers %i samples', async (format, type, value, samples) => {
    const r = await open();
    const target = r.createRenderTarget({ width: 1, height: 1, samples: 4, color: { format } });
    const program = withOutputs(r, `out ${type} color;`, `color = ${type}(${value});`);
    const query = r.createQuery();
    r.draw({ program, geometry: mesh(r, { position: COVER, tint: COVER }), target, query, alphaToCoverage: true });
    expect(query.takeSamples()).toBe(samples);
  });
});
