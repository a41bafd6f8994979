import { it } from 'vitest';
import { describeBackends, expectPixels, painter, RED } from './support.js';

describeBackends('texture coordinates that stand still at 0', (open) => {
  it.each([
    'sqrt(max(uv.x - 2., 0.))',
    'pow(uv.x - 2., .5)',
    'length(max(abs(uv) - 2., 0.))',
    'exp2(log2(max(uv.x - 2., 0.)) * 2.2)',
    'max(sqrt(uv.x - 2.), 0.)',
    'min(log2(uv.x - 2.), 0.)',
  ])('read the first level: %s', async (coordinate) => {
    const r = await open();
    const data = Uint8Array.of(255, 0, 0, 255, 0, 0, 255, 255);
    const ramp = r.createTexture({ width: 2, height: 1, data, wrap: 'clamp' });
    const paint = painter(r, `uniform sampler2D ramp; void main() { color = texture(ramp, vec2(${coordinate}, .5)); }`);
    expectPixels(paint({ ramp }), () => RED);
  });
});
