import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  BLEND_EQUATIONS,
  BLEND_FACTORS,
  COMPARISONS,
  SHORT_ONE,
  STENCIL_OPERATIONS,
} from '../../../src/core/backend/index.js';
import { forAll, int, real, several } from '../../pipeline/support.js';
import { backend, drawer, framebuffer, image, read, rect, write } from './backend.js';

const oneOf = (values) => fc.constantFrom(...values);
const tinted = drawer('uniform vec4 tint; out vec4 color; void main() { color = tint; }');
const discarding = drawer('uniform vec4 tint; out vec4 color; void main() { if (tint.r < 0.) discard; color = tint; }');

describe('blending', () => {
  const TERMS = {
    zero: () => 0,
    one: () => 1,
    'source-alpha-saturate': ({ source, destination }, c) => (c === 3 ? 1 : Math.min(source[3], 1 - destination[3])),
  };
  function factor(name, colors, channel) {
    if (name.startsWith('one-minus-')) return 1 - factor(name.slice(10), colors, channel);
    const [whose, part] = name.split('-');
    return TERMS[name]?.(colors, channel) ?? colors[whose][part === 'alpha' ? 3 : channel];
  }
  const byAlpha = oneOf(['zero', 'one', 'source-alpha', 'one-minus-source-alpha']);
  const any = fc.record({
    equation: oneOf(BLEND_EQUATIONS),
    source: oneOf(BLEND_FACTORS),
    destination: oneOf(BLEND_FACTORS),
  });
  const functions = fc.oneof(any, fc.record({ equation: fc.constant('add'), source: byAlpha, destination: byAlpha }));
  const color = several(4, real(-0.5, 1.5));

  it.each([
    ['byte4', 255, 1.01],
    ['short4', SHORT_ONE, 0.51],
    ['float4', 1, 1e-6],
  ])('follows the equations, masks and channels of %s', (layout, one, tolerance) => {
    const fit = (value) => (one > 1 ? Math.max(0, Math.min(value, 1)) : value);
    const blends = fc.record({ color: functions, alpha: functions, constant: color });
    forAll(600, fc.tuple(blends, color, color, int(0, 15), int(1, 4)), ([blend, tint, old, colorMasks, channels]) => {
      const padded = old.map((value, c) => one * (c < channels ? fit(value) : Number(c === 3)));
      const target = write(image(layout, 1, 1, { channels }), padded);
      const colors = {
        source: tint.map(fit),
        destination: read(target).map((value) => value / one),
        constant: blend.constant.map(fit),
      };
      tinted(framebuffer([target]), { uniforms: tint, blend, colorMasks });
      for (const [c, stored] of read(target).entries()) {
        const { equation, source, destination } = c < 3 ? blend.color : blend.alpha;
        const [s, d] = [colors.source[c], colors.destination[c]];
        const [sf, df] = [s * factor(source, colors, c), d * factor(destination, colors, c)];
        const blended = {
          add: sf + df,
          subtract: sf - df,
          'reverse-subtract': df - sf,
          min: Math.min(s, d),
          max: Math.max(s, d),
        };
        const expected = c < channels && colorMasks & (1 << c) ? fit(blended[equation]) : d;
        expect(Math.abs(stored - one * expected)).toBeLessThanOrEqual(tolerance + (one === 255 ? 0.5 : 0));
      }
    });
  });

  it('writes each of eight outputs to its own buffer, and leaves a buffer with none alone', () => {
    const draw =
      drawer(`layout(location = 0) out vec4 a; layout(location = 2) out uvec4 b; layout(location = 7) out vec4 c;
      void main() { a = vec4(.2); b = uvec4(0xfffffffeu, 1, 2, 3); c = vec4(1.0001, -7e4, 2, 3); }`);
    const colors = [image('byte4', 1, 1), write(image('byte4', 1, 1), [1, 2, 3, 4]), image('word4', 1, 1)];
    colors[7] = image('float4', 1, 1, { half: true });
    const doubling = { equation: 'add', source: 'constant-alpha', destination: 'zero' };
    draw(framebuffer(colors), {
      colorMasks: ~(4 << 28),
      blend: { color: doubling, alpha: doubling, constant: [0, 0, 0, 2] },
    });
    expect([0, 1, 2, 7].map((location) => read(colors[location]))).toEqual([
      [51, 51, 51, 51],
      [1, 2, 3, 4],
      [-2, 1, 2, 3],
      [2, -Infinity, 0, 6],
    ]);
  });
});

it('takes each sample through the masks, the stencil test, the depth test and the query', () => {
  const [comparison, operation] = [oneOf(Object.keys(COMPARISONS)), oneOf(STENCIL_OPERATIONS)];
  const byte = fc.oneof(oneOf([0, 1, 255]), int(0, 255));
  const face = fc.record({
    compare: comparison,
    reference: byte,
    readMask: byte,
    writeMask: byte,
    fail: operation,
    depthFail: operation,
    pass: operation,
  });
  const states = fc.record({
    stencil: fc.record({ front: face, back: face }),
    frontFace: oneOf(['ccw', 'cw']),
    depthCompare: comparison,
    depthWrite: fc.boolean(),
    sampleMask: int(0, 15),
    alphaToCoverage: fc.boolean(),
  });
  const compare = (name, a, b) =>
    ({
      always: true,
      less: a < b,
      equal: a === b,
      'less-equal': a <= b,
      greater: a > b,
      'not-equal': a !== b,
      'greater-equal': a >= b,
    })[name];
  const shading = fc.record({
    draw: oneOf([tinted, discarding]),
    red: oneOf([-1, 1]),
    alpha: oneOf([0.1, 0.3, 0.5, 0.7, 0.9]),
  });
  const cases = fc.tuple(states, shading, several(4, byte), several(4, oneOf([0.25, 0.5, 0.75])));

  forAll(1500, cases, ([state, { draw, red, alpha }, stencils, depths]) => {
    const [color, depth, stencil] = ['float4', 'float1', 'word1'].map((layout) => image(layout, 1, 1, { samples: 4 }));
    const query = backend.createQuery();
    draw(framebuffer([color], { depth: write(depth, depths), stencil: write(stencil, stencils) }), {
      ...state,
      query,
      uniforms: [red, 1, 0, alpha],
    });

    const { reference, readMask, writeMask, ...side } = state.stencil[state.frontFace === 'ccw' ? 'front' : 'back'];
    const expected = stencils.map((old, n) => {
      const covered =
        state.sampleMask & (1 << n) &&
        !(draw === discarding && red < 0) &&
        (!state.alphaToCoverage || alpha >= (n + 1) / 5);
      if (!covered) return [0, depths[n], old];
      const passesStencil = compare(side.compare, reference & readMask, old & readMask);
      const passes = passesStencil && compare(state.depthCompare, 0.5, depths[n]);
      const results = [old, 0, reference, Math.min(old + 1, 255), Math.max(old - 1, 0), ~old, old + 1, old - 1];
      const result =
        results[STENCIL_OPERATIONS.indexOf(passes ? side.pass : passesStencil ? side.depthFail : side.fail)];
      return [passes ? 1 : 0, passes && state.depthWrite ? 0.5 : depths[n], (result & writeMask) | (old & ~writeMask)];
    });
    expect([0, 1, 2, 3].map((n) => [read(color)[4 * n + 1], read(depth)[n], read(stencil)[n]])).toEqual(expected);
    expect(query.read()).toBe(expected.filter(([passed]) => passed).length);
  });
});

it('maps depth into a range that runs either way', () => {
  const draw = drawer(
    'out vec4 color; void main() { color = vec4(gl_FragCoord.xyz, gl_DepthRange.diff); }',
    'void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, .5, 1); }',
  );
  const [color, depth] = [image('float4', 1, 2), image('float1', 1, 2)];
  draw(framebuffer([color], { depth }), {
    depthNear: 0.75,
    depthFar: 0.25,
    depthWrite: true,
    scissor: rect(0, 1, 1, 1),
  });
  expect(read(color)).toEqual([0, 0, 0, 0, 0.5, 1.5, 0.375, -0.5]);
  expect(read(depth)).toEqual([1, 0.375]);
});

describe('limits', () => {
  it('charges the pixels inside the scissor, and refuses a draw that is too much before it draws any', () => {
    const color = image('byte4', 100, 100);
    const budget = { pixels: 10_000, refusal: 'too much' };
    const state = { budget, uniforms: [1, 1, 1, 1], scissor: rect(0, 0, 50, 50) };
    backend.takeCounters();
    tinted(framebuffer([color]), { ...state, cull: 'front' });
    expect(budget.pixels).toBe(10_000);
    tinted(framebuffer([color]), { ...state, colorMasks: 0 });
    expect(budget.pixels / 7500).toBeCloseTo(1, 1);
    expect(() => tinted(framebuffer([color]), { ...state, instances: 2 ** 27 })).toThrow('too much');
    expect(read(color).some(Boolean)).toBe(false);
    expect(backend.takeCounters()).toMatchObject({ triangles: 2, culled: 1, fragments: 2500 });
  });

  it("stops within a row once the frame's draws have used their time, and works afterwards", () => {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 10));
    onTestFinished(() => {
      clock.mockRestore();
      backend.timeLimit = Infinity;
    });
    const [wide, small] = [image('byte4', 4000, 1), image('byte4', 1, 1)].map((color) => framebuffer([color]));
    tinted(wide);
    expect(clock).not.toHaveBeenCalled();

    backend.timeLimit = 1000;
    const tooLong = expect.objectContaining({ code: 'TIME_LIMIT' });
    expect(() => tinted(wide)).toThrow(tooLong);
    expect(now).toBeLessThan(1050);
    for (let frame = 0; frame < 50; frame++) {
      tinted(small);
      backend.endFrame();
    }
    expect(() => Array.from({ length: 50 }, () => tinted(small))).toThrow(tooLong);
  });
});
