import { describe, expect, it } from 'vitest';
import { walk } from '../../src/glsl/passes/walk.js';
import { interpret } from './support/interpret.js';
import { compileFragment, compilePair } from './support/wasm-shader.js';

/** How often each kind of statement, or operation, occurs. */
function census({ body }) {
  const counts = {};
  walk(body, ({ kind, op = kind }) => {
    counts[op] = (counts[op] ?? 0) + 1;
  });
  return counts;
}

const CONTROL = ['if', 'block', 'loop', 'load', 'store', 'loadAt', 'storeAt', 'uniformAt'];
const controlIn = ({ fragment }) => CONTROL.filter((kind) => census(fragment)[kind]);

describe('straight code is made of', () => {
  it('early returns', () => {
    const pick = 'float pick(float x) { if (x < 0.0) return 1.0; if (x > 2.0) return x * x; return x; }';
    expect(controlIn(compileFragment(`in float a; ${pick}`, 'color = vec4(pick(a));'))).toEqual([]);
  });

  it('a loop over an array of lights', () => {
    const program = compileFragment(
      'in vec3 n; struct Light { vec3 way; vec4 color; }; uniform Light lights[4];',
      'for (int i = 0; i < 4; i++) { if (dot(n, lights[i].way) < 0.0) continue; color += lights[i].color; }',
    );
    expect(controlIn(program)).toEqual([]);
  });

  it('a local array that only counters index', () => {
    const main = `float w[20]; for (int i = 0; i < 20; i++) w[i] = a * float(i);
      for (int i = 19; i >= 0; i -= 2) color.r += w[i];`;
    const program = compileFragment('in float a;', main);
    expect(controlIn(program)).toEqual([]);
    expect(program.fragment.arrays).toEqual([]);
  });
});

it('marks a long counted loop as short only if it surely ends soon', () => {
  const shortness = (header) => {
    const { fragment } = compileFragment('in float a; uniform int n;', `for (${header}) color.r = sin(color.r + a);`);
    return fragment.body.find(({ kind }) => kind === 'loop').short;
  };
  expect(shortness('int i = 0; i < 100 && color.r < 0.9; i++')).toBe(true);
  expect(shortness('int i = 0; i < n; i++')).toBe(false);
  expect(shortness('int i = 0; i != 101; i += 2')).toBe(false);
});

describe('the interface', () => {
  const program = compilePair(
    `in vec3 unread; in vec2 forDead; in vec4 position; uniform float deadScale, scale; uniform sampler2D deadMap;
     out vec2 dead; flat out int id; centroid out float edge; out float unwritten, plain; out vec2 uv;
     void main() {
       gl_Position = position * scale; dead = forDead * deadScale + texture(deadMap, forDead).xy;
       id = gl_VertexID; edge = position.x; plain = position.y; uv = position.zw;
     }`,
    `in vec2 dead; flat in int id; centroid in float edge; in float unwritten, plain; in vec2 uv;
     uniform sampler2D map; struct S { float a, b; }; uniform S list[2]; out vec4 color;
     void main() { color = texture(map, uv) * vec4(edge, unwritten, plain, list[id].b) + vec4(dead * 0.0, 0, 0); }`,
  );
  const { attributes, attributeSlots, uniforms, samplers, varyings } = program.interface;
  const used = (list) => list.filter((item) => item.used).map(({ name }) => name);

  it('lists only what the picture depends on', () => {
    expect(attributes).toMatchObject([{ name: 'position', firstSlot: 0 }]);
    expect(attributeSlots).toBe(4);
    expect(used(uniforms).sort()).toEqual(['list[0].b', 'list[1].b', 'scale']);
    expect(used(samplers)).toEqual(['map']);
  });

  it('groups varyings by kind, those with gradients first', () => {
    const layout = { smooth: 4, centroidStart: 4, centroid: 1, flatStart: 8, flat: 1, slots: 12, gradients: 2 };
    expect(varyings).toEqual({ ...layout, gradientsWithoutShadows: 2, pointCoord: -1 });
    expect([0, 1, 4, 8].map((slot) => program.varyings[slot].name)).toEqual(['uv.x', 'uv.y', 'edge', 'id']);
  });

  it('has a zero for a varying that is never written', () => {
    const slot = program.varyings.findIndex((component) => component?.name === 'unwritten');
    expect(interpret(program.vertex, () => 5)[`varying${slot}`]).toBe(0);
  });

  it('keeps gl_PointCoord in two slots side by side', () => {
    const points = compileFragment('in float a;', 'color = vec4(a, dFdx(gl_PointCoord.y), 0, 1);');
    expect(points.interface.varyings).toMatchObject({ pointCoord: 0, gradients: 2, smooth: 3 });
  });
});

describe('derivatives', () => {
  const declarations = `in vec4 p; centroid in vec2 edge; uniform mat3 m; uniform int n;
    uniform sampler2D map; uniform samplerCube sky;`;

  it.each([
    ['color = texture(map, (m * vec3(p.xy, 1)).xy);', false, true],
    ['color = textureProj(map, p);', false, true],
    ['color = texture(sky, normalize(p.xyz));', false, true],
    ['color = texture(map, gl_FragCoord.xy / m[0].xy);', false, true],
    ['for (int i = 0; i < n; i++) color += texture(map, p.xy + float(i));', false, true],
    ['color = vec4(cross(dFdx(p.xyz), dFdy(p.xyz)), 1);', false, false],
    ['color = vec4(dFdx(p.x * p.y));', true, true],
    ['color = texture(map, fract(p.xy));', true, true],
    ['color = texture(map, edge);', true, true],
  ])('%s', (main, needsQuads, gradientsOnlyPickLevels) => {
    expect(compileFragment(declarations, main).interface.features).toMatchObject({
      needsQuads,
      gradientsOnlyPickLevels,
    });
  });

  it('fall back on quads when the gradient slots run out', () => {
    const { features, varyings } = compileFragment(
      'in vec4 a; in mat4 b;',
      'color = dFdx(a) + dFdx(b[0]) + dFdx(b[1]) + dFdx(b[2]) + dFdx(b[3]);',
    ).interface;
    expect([features.needsQuads, varyings.gradients]).toEqual([true, 0]);
  });

  it.each([
    'p.x / p.y',
    'length(p.xy) * -p.x',
    'sin(p.x) - cos(p.y * 3.0)',
    'pow(p.x, p.y)',
    'abs(p.x - p.y) + min(p.x, p.y) + 3.0 * max(p.x, p.y)',
    'p.x < p.y ? p.x * p.x : p.y',
  ])('the chain rule agrees with a difference for %s', (u) => {
    const program = compileFragment('in vec2 p; uniform sampler2D map;', `color = texture(map, vec2(${u}, 0));`);
    const [start, gradient, step] = [[0.7, 1.3], [0.5, -0.25], 0.01];
    const operandsAt = (x) => {
      const operands = {};
      interpret(program.fragment, ({ op, immediate }, args) => {
        operands[op] = args;
        if (op === 'varying') return start[immediate] + x * gradient[immediate];
        return op === 'gradientX' ? gradient[immediate] : op === 'sampleGradients' ? [0, 0, 0, 0] : 0;
      });
      return operands;
    };
    const difference = (operandsAt(step).sampleGradients[0] - operandsAt(-step).sampleGradients[0]) / (2 * step);
    expect(program.interface.features.needsQuads).toBe(false);
    expect(operandsAt(0).sampleGradients[4]).toBeCloseTo(difference, 3);
  });
});
