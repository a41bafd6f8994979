import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { coveredSamples } from './coverage-oracle.js';
import {
  compile,
  describeBackends,
  expectPixels,
  flatProgram,
  forAll,
  int,
  mesh,
  PASS_POSITION,
  several,
  toClip,
  unit,
} from './support.js';

const [WIDTH, HEIGHT] = [70, 19];

const COMPARE = {
  never: () => false,
  less: (a, b) => a < b,
  equal: (a, b) => a === b,
  'less-equal': (a, b) => a <= b,
  greater: (a, b) => a > b,
  'not-equal': (a, b) => a !== b,
  'greater-equal': (a, b) => a >= b,
  always: () => true,
};

/** One channel, from the source's value and alpha (0..1) and the destination's value. */
const BLEND = {
  none: (source) => source,
  alpha: (source, alpha, destination, channel) => source * (channel < 3 ? alpha : 1) + destination * (1 - alpha),
  premultiplied: (source, alpha, destination) => source + destination * (1 - alpha),
  additive: (source, alpha, destination, channel) => source * (channel < 3 ? alpha : 1) + destination,
};

/** The frame as an array of samples, to which every step is done at once. */
class Model {
  constructor(samples) {
    this.frame = { width: WIDTH, height: HEIGHT, samples };
    this.samples = Array.from({ length: WIDTH * HEIGHT * samples }, (_, i) => ({
      x: Math.floor(i / samples) % WIDTH,
      y: Math.floor(i / samples / WIDTH),
      color: [0, 0, 0, 255],
      depth: 1,
    }));
  }

  clear({ color, depth, scissor }) {
    for (const sample of this.samples.filter((sample) => isInside(sample, scissor))) {
      if (color) sample.color = color;
      if (depth !== false) sample.depth = depth;
    }
  }

  draw({ triangles, shader, tint, state: { scissor, depthTest, depthWrite, blend, colorMask } }) {
    for (const { corners, depth: triangleDepth } of triangles) {
      const depth = shader === 'writesDepth' ? 1 - triangleDepth : triangleDepth;
      for (const sample of coveredSamples(corners, this.frame).map((i) => this.samples[i])) {
        if (!isInside(sample, scissor) || (shader === 'discards' && (sample.x + HEIGHT - sample.y) % 3 === 0)) continue;
        if (depthTest && !COMPARE[depthTest](depth, sample.depth)) continue;
        if (depthTest && depthWrite) sample.depth = depth;
        sample.color = sample.color.map((old, channel) =>
          colorMask?.[channel] === false
            ? old
            : Math.min(255, BLEND[blend](tint[channel], tint[3] / 255, old, channel)),
        );
      }
    }
  }

  resolve(x, y) {
    const count = this.frame.samples;
    const samples = this.samples.slice((y * WIDTH + x) * count, (y * WIDTH + x + 1) * count);
    return [0, 1, 2, 3].map((channel) => samples.reduce((sum, { color }) => sum + color[channel], 0) / count);
  }
}

function isInside({ x, y }, rect) {
  return !rect || (x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height);
}

const usually = (value, otherwise) => fc.oneof({ weight: 3, arbitrary: fc.constant(value) }, otherwise);
const color = fc.noBias(several(4, int(0, 255)));
const depth = int(1, 7).map((eighths) => eighths / 8);
const scissor = usually(undefined, fc.record({ x: int(-3, 66), y: int(-3, 9), width: int(0, 70), height: int(0, 20) }));
const corner = fc.noBias(fc.tuple(int(-30 * 256, (WIDTH + 30) * 256), int(-20 * 256, (HEIGHT + 20) * 256)));
const draw = fc.record({
  triangles: fc.array(fc.record({ corners: several(3, corner), depth }), { minLength: 1, maxLength: 3 }),
  shader: usually('flat', fc.constantFrom('discards', 'discards', 'writesDepth')),
  tint: color,
  state: fc.record({
    scissor,
    depthTest: usually('less', fc.constantFrom(false, ...Object.keys(COMPARE))),
    depthWrite: usually(true, fc.constant(false)),
    blend: fc.constantFrom('none', 'none', ...Object.keys(BLEND)),
    colorMask: usually(undefined, several(4, fc.boolean())),
  }),
});
const clear = fc.record({ color: usually(false, color), depth: fc.oneof(depth, fc.constant(false)), scissor });
const step = fc.oneof({ weight: 8, arbitrary: fc.record({ draw }) }, fc.record({ clear }), fc.constant({ read: true }));

describeBackends('draws take effect in order', (open) => {
  describe.each([1, 4])('with %i samples', (samples) => {
    it('in any mix of opaque, blended and discarding draws, clears and reads', async () => {
      const r = await open({ width: WIDTH, height: HEIGHT, samples });
      const tinted = (body) => compile(r, PASS_POSITION, `uniform vec4 tint; void main() { ${body} color = tint; }`);
      const programs = {
        flat: flatProgram(r),
        discards: tinted('if (int(gl_FragCoord.x + gl_FragCoord.y) % 3 == 0) discard;'),
        writesDepth: tinted('gl_FragDepth = 1. - gl_FragCoord.z;'),
      };
      forAll(120, fc.array(step, { minLength: 1, maxLength: 12, size: 'max' }), (steps) => {
        const model = new Model(samples);
        let roundings = 0.5;
        r.clear();
        for (const { draw, clear, read } of [...steps, { read: true }]) {
          if (read) expectPixels(r.readPixels(), (x, y) => model.resolve(x, y), roundings);
          if (clear) {
            r.clear({ ...clear, color: clear.color && unit(clear.color) });
            model.clear(clear);
          }
          if (!draw) continue;
          const position = draw.triangles.flatMap(({ corners, depth }) =>
            corners.map(([x, y]) => toClip(r, [x / 256, y / 256], 2 * depth - 1)),
          );
          const geometry = mesh(r, { position });
          const uniforms = { tint: unit(draw.tint) };
          r.draw({ program: programs[draw.shader], geometry, uniforms, cull: 'none', ...draw.state });
          model.draw(draw);
          if (draw.state.blend !== 'none') roundings += draw.triangles.length;
        }
        const depths = r.readDepth().data;
        expect(depths.findIndex((depth, i) => Math.abs(depth - model.samples[i * samples].depth) > 1e-6)).toBe(-1);
      });
    });
  });
});
