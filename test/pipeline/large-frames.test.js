import { describe, it } from 'vitest';
import { compile, describeBackends, expectPixels } from './support.js';

const [WIDTH, HEIGHT] = [331, 203];
const PIXELS = WIDTH * HEIGHT;

/** Square n of the geometry covers pixel n, counted from the top left and round again, and has n as its colour. */
function squares(r, count) {
  const corners = [0, 0, 0, 1, 1, 1, 1, 0];
  const data = Float32Array.from({ length: 8 * count }, (_, i) => corners[i % 8]);
  const indices = Uint32Array.from({ length: 6 * count }, (_, i) => 4 * Math.floor(i / 6) + [0, 1, 2, 0, 2, 3][i % 6]);
  const program = compile(
    r,
    `in vec2 corner; uniform int base; flat out int n;
    void main() {
      n = base + gl_VertexID / 4 + gl_InstanceID;
      vec2 at = (vec2(n % ${WIDTH}, n / ${WIDTH} % ${HEIGHT}) + corner) / vec2(${WIDTH}, ${HEIGHT});
      gl_Position = vec4(2. * at.x - 1., 1. - 2. * at.y, 0, 1);
    }`,
    'flat in int n; void main() { color = vec4(vec3(ivec3(n) >> ivec3(0, 8, 16) & 255) / 255., 1); }',
  );
  return { program, geometry: r.createGeometry({ attributes: { corner: { data, size: 2 } }, indices }) };
}

/** Each pixel shows the last square that fell on it. */
function expectLastOf(r, count) {
  expectPixels(r.readPixels(), (x, y) => {
    const n = count - 1 - ((count - 1 - (y * WIDTH + x)) % PIXELS);
    return [n & 255, (n >> 8) & 255, n >> 16, 255];
  });
}

describeBackends('a large frame keeps every primitive, in order', (open) => {
  describe.each([
    [1, 'none'],
    [4, 'alpha'],
  ])('with %i samples and blend %s', (samples, blend) => {
    const frame = { width: WIDTH, height: HEIGHT, samples };
    const state = { depthTest: 'less-equal', blend };

    it('in one mesh', async () => {
      const r = await open(frame);
      r.draw({ ...squares(r, 300_000), ...state });
      expectLastOf(r, 300_000);
    });

    it('in instances', async () => {
      const r = await open(frame);
      r.draw({ ...squares(r, 1), ...state, instances: 100_000 });
      expectLastOf(r, 100_000);
    });

    it('in draws', async () => {
      const r = await open(frame);
      const call = { ...squares(r, 1000), ...state, count: 6, uniforms: { base: 0 } };
      for (let n = 0; n < 100_000; n++) {
        call.first = 6 * (n % 1000);
        call.uniforms.base = n - (n % 1000);
        r.draw(call);
      }
      expectLastOf(r, 100_000);
    });
  });
});
