// Frames that use all of the fixed-function state at once, each a function of its seed alone.

import { BLEND_EQUATIONS, BLEND_FACTORS, STENCIL_OPERATIONS } from '../../src/core/backend/index.js';
import { prefixOf } from '../webgl/formats.js';
import { COMPARISONS, scatter, seeded, tinyTriangles, withOutputs } from '../webgl/scenery.js';
import { mesh } from './support.js';

const FORMATS = [
  'rgba8',
  'rgba8',
  'rgba8',
  'rg8',
  'rgb8',
  'srgba8',
  'rgb10a2',
  'rgba16f',
  'r16f',
  'rgba32f',
  'rgba32i',
  'rg16ui',
];
const VALUES = { '': 'shade * 1.25 - .125', i: 'ivec4(shade * 256.) - 99', u: 'uvec4(shade * 256.)' };
const EFFECTS = ['', '', 'if ((int(gl_FragCoord.x) & 3) == int(shade.b * 4.)) discard;', 'gl_FragDepth = shade.g;'];

function randomState(random, { width, height }, formats) {
  const whole = (min, max) => Math.floor(random(min, max));
  const sometimes = (make, chance = 0.3) => (random() < chance ? make() : undefined);
  const rect = () => ({
    x: whole(-9, width / 2),
    y: whole(-9, height / 2),
    width: whole(1, width + 9),
    height: whole(1, height + 9),
  });
  const face = () => ({
    compare: random.pick([...COMPARISONS, 'always', 'always']),
    reference: random.pick([0, 1, 2, 255]),
    readMask: random.pick([255, 3]),
    writeMask: random.pick([255, 255, 0x35, 0]),
    ...Object.fromEntries(['fail', 'depthFail', 'pass'].map((name) => [name, random.pick(STENCIL_OPERATIONS)])),
  });
  const factors = () => ({
    equation: random.pick(BLEND_EQUATIONS),
    source: random.pick(BLEND_FACTORS),
    destination: random.pick(BLEND_FACTORS),
  });
  const blend = () =>
    random.pick(['alpha', 'premultiplied', { ...factors(), alpha: factors(), constant: random.list(4) }]);
  return {
    scissor: sometimes(rect),
    colorMask: sometimes(() => formats.map(() => random.list(4, () => random() < 0.6)), formats.length && 0.3),
    viewport: sometimes(rect, 0.15),
    cull: random.pick(['none', 'none', 'back', 'front']),
    depthTest: random.pick([true, 'less-equal', 'less-equal', false, ...COMPARISONS.slice(3)]),
    depthWrite: random() < 0.8,
    depthRange: sometimes(() => random.list(2), 0.15),
    stencil: sometimes(() => ({ ...face(), back: sometimes(face, 0.5) }), 0.5),
    blend: sometimes(blend, 0.4),
    alphaToCoverage: random() < 0.15,
    sampleCoverage: sometimes(() => ({ value: random(), invert: random() < 0.5 }), 0.15),
  };
}

/** It may leave out some of the outputs. */
function randomProgram(r, random, prefixes, effect) {
  const outputs = [...prefixes.entries()].filter(() => random() < 0.9);
  return withOutputs(
    r,
    outputs.map(([i, prefix]) => `layout(location = ${i}) out ${prefix}vec4 color${i};`).join(''),
    effect + outputs.map(([i, prefix]) => `color${i} = (${VALUES[prefix]}).${'xyzwxyzwxyz'.slice(i, i + 4)};`).join(''),
  );
}

/** Returns all that the frame leaves, by name. With `interrupts`, a pass ends after every call. */
export function drawRandomFrame(r, seed, interrupts = false) {
  const random = seeded(`frame number ${seed} of many`);
  const size = { width: Math.floor(random(9, 150)), height: Math.floor(random(9, 90)) };
  const formats = random.list(random.pick([0, 1, 1, 1, 1, 2, 3, 8]), () => random.pick(FORMATS));
  const [samples, hasDepth] = [random.pick([1, 4]), random() < 0.85];
  const color = formats.map((format) => ({ format }));
  const target = r.createRenderTarget({ ...size, samples, color, depth: hasDepth && {}, stencil: true });
  const prefixes = formats.map(prefixOf);
  const programs = ['', random.pick(EFFECTS), random.pick(EFFECTS)].map((effect) =>
    randomProgram(r, random, prefixes, effect),
  );
  const query = r.createQuery();

  for (let step = 0; step < 12; step++) {
    const state = { target, ...randomState(random, size, formats) };
    if (random() < (step ? 0.15 : 0.7)) {
      const { scissor, colorMask } = state;
      const colors = prefixes.map(
        (prefix) => random() < 0.8 && random.list(4, () => (prefix ? Math.floor(random(0, 99)) : random())),
      );
      const stencil = { stencil: random.pick([false, 1, 254]), stencilMask: random.pick([255, 0x0f]) };
      r.clear({ target, scissor, colorMask, color: colors, depth: random.pick([false, 1, 0.6]), ...stencil });
    } else {
      const geometry = mesh(
        r,
        random() < 0.5 ? tinyTriangles(random, 200, size) : scatter(random, 12, { size, margin: -9 }),
      );
      const mode = random.pick([...Array(6).fill('triangles'), 'points', 'lines']);
      r.draw({ ...state, mode, geometry, program: random.pick(programs), query: random() < 0.4 ? query : undefined });
    }
    if (interrupts) r.takeCounters();
  }
  const results = {
    ...Object.fromEntries(formats.map((format, i) => [`${format} ${i}`, target.colors[i].read()])),
    ...(hasDepth && { depth: target.readDepth().data }),
    stencil: target.readStencil().data,
    samples: Float64Array.of(query.takeSamples()),
  };
  target.dispose();
  return results;
}
