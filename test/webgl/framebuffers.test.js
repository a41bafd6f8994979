import { mesh } from '../pipeline/support.js';
import { describeAgainstWebGl } from './compare.js';
import { prefixOf, RENDERABLE } from './formats.js';
import { COMPARISONS, drawScatter, SIZE, show, tinted, tinyTriangles, withOutputs } from './scenery.js';

const SMALL = { width: 32, height: 16 };
const placing = { size: SMALL };
const OPERATIONS = ['keep', 'zero', 'replace', 'increment', 'decrement', 'invert', 'increment-wrap', 'decrement-wrap'];
const EQUATIONS = ['add', 'subtract', 'reverse-subtract', 'min', 'max'];
const FACTORS = ['source', 'destination', 'constant']
  .flatMap((whose) => [`${whose}-color`, `${whose}-alpha`])
  .flatMap((factor) => [factor, `one-minus-${factor}`])
  .concat('zero', 'one', 'source-alpha-saturate');
const VALUES = { '': 'shade * 3. - 1.', i: 'ivec4(shade * 200.) - 100', u: 'uvec4(shade * vec4(200, 200, 200, 4))' };
const CLEARS = { '': [0.2, 0.4, 0.6, 1], i: [-7, 5, 100, -1], u: [7, 5, 200, 2] };
/** rastra keeps more bits than these formats have. */
const COARSE = {
  rgb565: { tolerance: 5 },
  rgba4: { tolerance: 9 },
  rgb5a1: { tolerance: 5 },
  rgb10a2: { floatTolerance: 2e-3 },
  rg11b10f: { floatTolerance: 0.04 },
};

function formats(matches) {
  function drawInto(r, random, names, samples, value = VALUES[prefixOf(names[0])]) {
    const prefix = prefixOf(names[0]);
    const program = withOutputs(r, `out ${prefix}vec4 color;`, `color = ${value};`);
    return names.map((format) => {
      const target = r.createRenderTarget({ ...SMALL, samples, color: { format } });
      r.clear({ target, color: CLEARS[prefix] });
      drawScatter(r, random, { target, program, placing });
      drawScatter(r, random, {
        target,
        program,
        placing,
        vertices: 6,
        depthTest: false,
        colorMask: [true, false, true, true],
      });
      return target.color.read();
    });
  }
  for (const [prefix, samples] of [
    ['', 1],
    ['', 4],
    ['i', 1],
    ['u', 1],
  ]) {
    const names = RENDERABLE.filter((format) => prefixOf(format) === prefix && !COARSE[format]);
    matches(`${prefix}vec4 into every format, ${samples}×`, (r, random) => drawInto(r, random, names, samples), {
      floatTolerance: 2e-3,
      tolerance: 2,
    });
  }
  for (const [format, limits] of Object.entries(COARSE)) {
    matches(`drawing into ${format}`, (r, random) => drawInto(r, random, [format], 1, 'vec4(shade.rgb, 1)'), limits);
  }
  for (const format of ['depth16', 'depth24', 'depth24stencil8', 'depth32fstencil8']) {
    const scene = (r, random) => {
      const target = r.createRenderTarget({ ...SIZE, color: false, depth: { format } });
      drawScatter(r, random, { target });
      show(r, 'sampler2D', target.depth, 'texture(image, uv)');
      return [target.readDepth()];
    };
    matches(`drawing into ${format} alone`, scene, { depthTolerance: 4e-5 });
  }
}

function attachments(matches) {
  const mixes = {
    1: ['rgba8', 'rgba16f', 'rg32ui', 'srgba8', 'r8', 'rgba16i', 'r32f', 'rgb8'],
    4: ['rgba8', 'rgba16f', 'rg8', 'rgba32f'],
  };
  for (const samples of [1, 4]) {
    const names = mixes[samples];
    const scene = (r, random) => {
      const prefixes = names.map(prefixOf);
      const program = withOutputs(
        r,
        prefixes.map((prefix, i) => `layout(location = ${i}) out ${prefix}vec4 color${i};`).join(''),
        prefixes.map((prefix, i) => `color${i} = (${VALUES[prefix]}).${'xyzwxyzwxyz'.slice(i, i + 4)};`).join(''),
      );
      const masks = () => names.map(() => random.list(4, () => random() < 0.7));
      const target = r.createRenderTarget({ ...SMALL, samples, color: names.map((format) => ({ format })) });
      drawScatter(r, random, { target, program, placing });
      const color = prefixes.map((prefix, i) => i !== 1 && CLEARS[prefix]);
      r.clear({ target, color, colorMask: masks(), scissor: { x: 3, y: 2, width: 17, height: 9 } });
      drawScatter(r, random, { target, program, placing, vertices: 9, colorMask: masks() });
      return names.map((_, i) => target.colors[i].read());
    };
    matches(`${names.length} attachments, ${samples}×`, scene, { floatTolerance: 2e-3 });

    for (const [kind, shape] of Object.entries({
      '2D': {},
      cube: { cube: true },
      array: { layers: 3 },
      '3D': { depth: 8 },
    })) {
      matches(
        `a level and a layer of a ${kind} texture, ${samples}×`,
        (r, random) => {
          const texture = r.createTexture({ width: 64, height: 64, levels: 3, ...shape });
          const last = kind === '2D' ? 0 : 2;
          const target = r.createRenderTarget({ samples, color: { texture, level: 1, layer: last } });
          r.clear({ target });
          drawScatter(r, random, { target, placing: { size: { width: 32, height: 32 } } });
          if (kind === '2D') show(r, 'sampler2D', texture, 'textureLod(image, uv * 2., 1.)');
          return [
            [1, last],
            [1, 0],
            [0, last],
            [2, 0],
          ].map(([level, layer]) => texture.read({ level, layer, layers: 1 }));
        },
        { tolerance: 2 },
      );
    }
  }
  matches('a layer of a depth and stencil array', (r, random) => {
    const texture = r.createTexture({ ...SIZE, layers: 2, format: 'depth24stencil8' });
    const target = r.createRenderTarget({ ...SIZE, depth: { texture, layer: 1 } });
    r.clear({ target });
    drawScatter(r, random, { target, stencil: { pass: 'increment' } });
    show(r, 'sampler2DArray', texture, 'texture(image, vec3(uv, 1))');
    return [target.readStencil()];
  });
}

function blits(matches) {
  for (const [format, samples] of [
    ['rgba8', 1],
    ['rgba8', 4],
    ['rgba16f', 4],
    ['srgba8', 1],
  ]) {
    for (const filter of ['nearest', 'linear']) {
      const scene = (r, random) => {
        const target = r.createRenderTarget({ ...SMALL, samples, color: { format } });
        drawScatter(r, random, { target, placing });
        const from = { target, rect: { x: 4, y: 2, width: 20, height: 10 } };
        r.blit({ from: { target }, filter, flipY: true, scissor: { x: 5, y: 7, width: 80, height: 70 } });
        r.blit({ from, to: { rect: { x: -9, y: 50, width: 60, height: 50 } }, filter, flipX: true });
        r.blit({ from: { target }, to: { rect: { x: 70, y: 3, width: 11, height: 5 } }, filter });
      };
      matches(`${filter} blits from ${format}, ${samples}×`, scene, { tolerance: 2, outliers: 11 });
    }
  }
  const depthAndStencil = (r, random) => {
    const target = r.createRenderTarget({ ...SIZE, stencil: true });
    drawScatter(r, random, { target, stencil: { pass: 'increment' } });
    r.blit({
      from: { target },
      buffers: ['depth', 'stencil'],
      flipX: true,
      scissor: { x: 9, y: 3, width: 70, height: 60 },
    });
    drawScatter(r, random, { stencil: { compare: 'less', reference: 0 } });
    return [r.readStencil()];
  };
  matches('a blit of depth and stencil', depthAndStencil, { stencil: true });
}

function stencil(matches) {
  const DRAWS = {
    opaque: {},
    blended: { blend: 'alpha' },
    discarding: { body: 'if (shade.r < .4) discard; color = shade;' },
    'depth-writing': { body: 'gl_FragDepth = shade.g; color = shade;' },
    colourless: { colorMask: [false, false, false, false] },
  };
  for (const samples of [1, 4]) {
    for (const size of ['tiny', 'large']) {
      for (const [name, { body, ...state }] of Object.entries(DRAWS)) {
        const scene = (r, random) => {
          const program = tinted(r, body, 'flat');
          r.clear({ color: false, stencil: 254, scissor: { x: 0, y: 0, width: 50, height: 80 } });
          r.clear({ color: false, stencil: 0x55, stencilMask: 0x0f, scissor: { x: 20, y: 30, width: 60, height: 21 } });
          for (let i = 0; i < 8; i++) {
            const face = (turn) => ({
              compare: COMPARISONS[(i + turn) % 8],
              fail: OPERATIONS[(3 * i + turn) % 8],
              depthFail: OPERATIONS[(i + 2 * turn + 5) % 8],
              pass: OPERATIONS[(5 * i + turn) % 8],
            });
            const masks = { readMask: i % 3 ? 255 : 0x0f, writeMask: i % 3 === 1 ? 0x3c : 255 };
            const call = {
              ...state,
              program,
              stencil: { ...face(0), ...masks, reference: random.pick([1, 5, 254]), back: face(3) },
            };
            if (size === 'large') drawScatter(r, random, { ...call, vertices: 12 });
            else r.draw({ ...call, geometry: mesh(r, tinyTriangles(random, 300)), cull: 'none' });
          }
          // This shows the stencil of every sample.
          show(r, 'sampler2D', r.createTexture({ width: 1, height: 1 }), 'uv, 1, .3 + texture(image, uv).a', {
            blend: 'alpha',
            stencil: { compare: 'equal', readMask: 1 },
          });
          return [r.readStencil()];
        };
        matches(`stencil, ${size} ${name} triangles, ${samples}×`, scene, {
          samples,
          stencil: true,
          tolerance: 2,
          outliers: 2,
        });
      }
    }
  }
  const others = (r, random) => {
    const state = {
      stencil: { pass: 'increment', back: { pass: 'invert' } },
      depthTest: false,
      placing: { margin: 2 },
    };
    for (const mode of ['points', 'lines'])
      drawScatter(r, random, { ...state, mode, program: tinted(r, undefined, 'flat') });
    return [r.readStencil()];
  };
  matches('stencil of lines and points', others, { stencil: true, outliers: 2 });
}

function blending(matches) {
  const targets = [
    ['rgba8', 1],
    ['rgba8', 4],
    ['rgb8', 1],
    ['srgba8', 1],
    ['rgba16f', 1],
    ['rgba32f', 1],
    ['rgba32f', 4],
  ];
  for (const [turn, [format, samples]] of targets.entries()) {
    const scene = (r, random) => {
      const program = tinted(r, 'color = shade * 1.4 - .2;', 'flat');
      const target = r.createRenderTarget({ ...SMALL, samples, color: { format }, depth: false });
      return FACTORS.map((source, i) => {
        // WebGL forbids a constant colour with a constant alpha.
        const other = FACTORS[(i + 2 * turn + 1) % 15];
        const destination = source.includes('constant') && other.includes('constant') ? source : other;
        const alpha = { equation: EQUATIONS[i % 5], source: FACTORS[(i + 7) % 15], destination: random.pick(FACTORS) };
        const blend = {
          equation: i % 7 === 6 ? EQUATIONS[3 + (i % 2)] : EQUATIONS[(i + turn) % 3],
          source,
          destination,
          alpha,
          constant: random.list(4),
        };
        r.clear({ target, color: random.list(4) });
        drawScatter(r, random, { target, program, placing, blend, vertices: 6 });
        return target.color.read();
      });
    };
    matches(`every blend into ${format}, ${samples}×`, scene, {
      tolerance: 3,
      floatTolerance: format === 'rgba16f' ? 6e-3 : 1e-4,
    });
  }
}

function coverage(matches) {
  matches('depth ranges', (r, random) => {
    for (const depthRange of [
      [0.2, 0.6],
      [0.5, 0.5],
      [0, 0.9],
    ]) {
      drawScatter(r, random, {
        depthRange,
        program: tinted(r, 'color = vec4(gl_FragCoord.z, gl_DepthRange.diff, gl_DepthRange.near, 1);'),
      });
    }
  });
  matches('culling both sides', (r, random) => {
    drawScatter(r, random, { cull: 'both' });
    drawScatter(r, random, { cull: 'both', mode: 'points' });
  });
  for (const samples of [1, 4]) {
    const alpha = (r, random) =>
      drawScatter(r, random, { alphaToCoverage: true, vertices: 60, program: tinted(r, undefined, 'flat') });
    matches(`alpha to coverage, ${samples}×`, alpha, { samples });
    const shares = (r, random) => {
      for (const value of [0, 0.25, 0.5, 0.75, 1]) {
        for (const invert of [false, true]) drawScatter(r, random, { sampleCoverage: { value, invert }, vertices: 6 });
      }
    };
    matches(`sample coverage, ${samples}×`, shares, { samples });
    const queries = (r, random) => {
      const query = r.createQuery();
      const discarding = { program: tinted(r, 'color = shade; if (shade.r < 2.) discard;') };
      const states = [
        {},
        { depthTest: 'never' },
        discarding,
        { colorMask: Array(4).fill(false), depthTest: false },
        { stencil: { compare: 'never' } },
        { cull: 'both' },
      ];
      return states.map((state) => {
        drawScatter(r, random, { query, ...state });
        return query.takeSamples();
      });
    };
    matches(`queries, ${samples}×`, queries, { samples, stencil: true });
  }
}

describeAgainstWebGl('framebuffers against WebGL2', (matches) => {
  for (const suite of [formats, attachments, blits, stencil, blending, coverage]) suite(matches);
});
