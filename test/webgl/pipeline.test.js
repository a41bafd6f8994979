import { compile, mesh } from '../pipeline/support.js';
import { describeAgainstWebGl } from './compare.js';
import { COMPARISONS, drawScatter, noise, scatter, show, tinted } from './scenery.js';

const BLENDS = ['none', 'alpha', 'premultiplied', 'additive'];
const FILTERS = ['nearest', 'linear'];
const WRAPS = ['repeat', 'clamp', 'mirror'];
/** GL leaves a line's values across its width to each implementation. */
const LINES = { tolerance: 4, depthTolerance: 0.02 };

function primitives(matches) {
  for (const qualifier of ['smooth', 'flat']) {
    for (const mode of ['triangles', 'triangle-strip', 'triangle-fan']) {
      matches(`${qualifier} ${mode}`, (r, random) => {
        const program = tinted(r, undefined, qualifier);
        drawScatter(r, random, { mode, program, cull: 'back', first: 1, count: 20 });
        const indices = random.list(12, (i) => (5 * i) % 12);
        r.draw({ program, geometry: mesh(r, scatter(random, 12), indices), mode, first: 3 });
      });
    }
    for (const mode of ['lines', 'line-strip', 'line-loop']) {
      const scene = (r, random) => {
        drawScatter(r, random, { vertices: 6 });
        drawScatter(r, random, { mode, vertices: 8, placing: { margin: 2 }, program: tinted(r, undefined, qualifier) });
      };
      matches(`${qualifier} ${mode}`, scene, LINES);
    }
  }
  const cut = { placing: { margin: -30, depth: 1.6 } };
  // SwiftShader cuts at the viewport and snaps again, which moves edges a little.
  const moved = { ...LINES, outliers: 16 };
  matches('clipped lines', (r, random) => drawScatter(r, random, { mode: 'lines', ...cut }), moved);
  matches('clipped triangles', (r, random) => drawScatter(r, random, cut), moved);
  matches(
    'clipped flat triangles',
    (r, random) => drawScatter(r, random, { ...cut, program: tinted(r, undefined, 'flat') }),
    moved,
  );
  matches(
    'antialiased lines',
    (r, random) => drawScatter(r, random, { mode: 'lines', vertices: 8, placing: { margin: 2 } }),
    { samples: 4, tolerance: 4, outliers: 16 },
  );
  for (const samples of [1, 4]) {
    matches(
      `points, ${samples}×`,
      (r, random) => {
        const program = tinted(r, 'color = vec4(gl_PointCoord, shade.b, 1);');
        drawScatter(r, random, { mode: 'points', vertices: 40, placing: { depth: 1.3 }, program });
      },
      { samples },
    );
  }
  matches(
    'a wireframe',
    (r, random) => drawScatter(r, random, { wireframe: true, vertices: 9, placing: { margin: 2 } }),
    LINES,
  );
}

function attributes(matches) {
  const withInput = (r, type, value) =>
    compile(
      r,
      `in vec4 position; in ${type} tint; out vec4 shade; void main() { gl_Position = position; shade = ${value}; }`,
      'in vec4 shade; void main() { color = shade; }',
    );
  const positions = (random, count) => ({ data: Float32Array.from(scatter(random, count).position.flat()), size: 4 });

  for (const Type of [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array]) {
    matches(`attributes in a ${Type.name}, interleaved`, (r, random) => {
      const integer = Type.name.startsWith('U') ? 'uvec4' : 'ivec4';
      for (const [type, value, normalized] of [
        ['vec4', 'tint * .5 + .5', true],
        ['vec4', `tint / ${2 ** (8 * Type.BYTES_PER_ELEMENT)}. + .4`, false],
        [integer, `vec4(tint & ${integer}(15)) / 15.`, false],
      ]) {
        const data = Type.from(random.list(9 * 8, () => random(0, 2 ** 32)));
        const tint = { data, size: 3, stride: 8, offset: 4, normalized };
        const geometry = r.createGeometry({ attributes: { position: positions(random, 9), tint } });
        r.draw({ program: withInput(r, type, value), geometry, cull: 'none' });
      }
    });
  }

  matches('instances, with divisors', (r, random) => {
    const program = compile(
      r,
      `in vec4 position, tint; in float lift; out vec4 shade;
       void main() {
         gl_Position = position + vec4(float(gl_InstanceID - 3) / 6., lift / 10., float(gl_InstanceID) / 99., 0) * position.w;
         shade = vec4(tint.rg, float(gl_VertexID) / 9., 1);
       }`,
      'in vec4 shade; void main() { color = shade; }',
    );
    const attributes = {
      position: { data: Float32Array.from(scatter(random, 9, { margin: 25 }).position.flat()), size: 4 },
      tint: { data: noise(random, 3), size: 4, normalized: true, divisor: 3 },
      lift: { data: Float32Array.of(-4, 3, 0, 5, -2, 1, -5), size: 1, divisor: 1 },
    };
    r.draw({ program, geometry: r.createGeometry({ attributes }), instances: 7, first: 3, cull: 'none' });
  });

  matches('geometry updated between draws', (r, random) => {
    const geometry = mesh(r, scatter(random, 9), [0, 1, 2, 3, 4, 5]);
    const draw = { program: tinted(r), geometry, mode: 'triangle-strip', cull: 'none', depthTest: 'always' };
    r.draw(draw);
    geometry.updateAttribute('position', positions(random, 5).data, 1);
    r.draw({ ...draw, count: 4 });
    geometry.updateIndices([8, 7, 6], 1);
    r.draw({ ...draw, count: 4 });
  });
}

function states(matches) {
  for (const depthTest of [...COMPARISONS, false]) {
    matches(`depth test ${depthTest}`, (r, random) => {
      r.clear({ color: false, depth: 0.6 });
      const geometry = mesh(r, scatter(random, 12));
      r.draw({ program: tinted(r), geometry, cull: 'none', count: 6, depthTest: 'always' });
      r.draw({ program: tinted(r, 'color = shade.gbra;'), geometry, cull: 'none', first: 3, depthTest });
    });
  }
  for (const units of [-4, 4]) {
    matches(`a polygon offset of ${units} units, on the same surface`, (r, random) => {
      const draw = {
        geometry: mesh(r, scatter(random, 6)),
        cull: 'none',
        depthTest: units < 0 ? 'less' : 'less-equal',
      };
      r.draw({ ...draw, program: tinted(r) });
      r.draw({ ...draw, program: tinted(r, 'color = shade.gbra;'), polygonOffset: { units } });
    });
  }
  for (const samples of [1, 4]) {
    const limits = { samples, tolerance: 2 };
    const withState = (name, state, body, qualifier) =>
      matches(
        `${name}, ${samples}×`,
        (r, random) => {
          drawScatter(r, random, { vertices: 9 });
          drawScatter(r, random, { ...state, program: tinted(r, body, qualifier) });
        },
        limits,
      );
    for (const blend of BLENDS) withState(`blend ${blend}`, { blend });
    withState('colour mask', { colorMask: [true, false, true, false] });
    withState('no depth writes', { depthWrite: false });
    withState('polygon offset', { polygonOffset: { factor: 2.5 } });
    withState('scissor', { scissor: { x: 11, y: -5, width: 60, height: 72 } });
    for (const frontFace of ['ccw', 'cw']) {
      withState(`gl_FrontFacing, ${frontFace}`, { frontFace }, 'color = vec4(gl_FrontFacing, shade.gb, 1);');
      withState(`cull front, ${frontFace}`, { frontFace, cull: 'front' });
    }
    withState('gl_FragDepth', {}, 'color = shade; gl_FragDepth = shade.r * 1.5 - .25;');
    withState('gl_FragCoord', {}, 'color = vec4(gl_FragCoord.zw, gl_FragCoord.xy / 99.);');
    withState('discard', {}, 'if (int(gl_FragCoord.x + gl_FragCoord.y) % 5 < 2) discard; color = shade;');

    for (const viewport of [
      { x: 9, y: 3, width: 71, height: 50 },
      { x: -30, y: 21, width: 110, height: 90 },
    ]) {
      withState(`viewport at ${viewport.x}`, { viewport, placing: { size: viewport } });
    }
    matches(
      `resizing, and clearing a part, ${samples}×`,
      (r, random) => {
        drawScatter(r, random);
        r.resize(131, 37);
        drawScatter(r, random, { placing: { size: { width: 131, height: 37 } } });
        r.clear({ color: [1, 0, 0, 1], depth: 0.25, scissor: { x: 50, y: 3, width: 21, height: 9 } });
      },
      limits,
    );
  }

  // GL lets a centroid lie anywhere in both pixel and triangle, so the picture shows only whether it is inside.
  for (const qualifier of ['smooth', 'centroid']) {
    matches(
      `${qualifier} varyings at antialiased edges`,
      (r, random) => {
        const tint = random.list(24, (i) => [0, 1, 2].map((corner) => Number(i % 3 === corner)));
        const program = tinted(r, 'color = vec4(lessThan(shade.rgb, vec3(-.002)), 1);', qualifier);
        r.draw({ program, geometry: mesh(r, { ...scatter(random, 24), tint }), cull: 'none', depthTest: false });
      },
      { samples: 4 },
    );
  }

  for (let seed = 0; seed < 16; seed++) {
    matches(
      `a mix of states, seed ${seed}`,
      (r, random) => {
        const { pick } = random;
        const bodies = [
          'color = shade;',
          'color = shade; gl_FragDepth = shade.g;',
          'if (gl_FragCoord.y < 30.) discard; color = shade;',
        ];
        const programs = [...bodies.map((body) => tinted(r, body)), tinted(r, undefined, 'flat')];
        for (let draw = 0; draw < 10; draw++) {
          const mode = pick(
            seed % 2 ? [undefined, undefined, 'points'] : ['triangles', 'triangle-strip', 'triangle-fan', 'points'],
          );
          drawScatter(r, random, {
            mode,
            vertices: 9,
            program: pick([programs[0], pick(programs)]),
            cull: pick(['none', 'back', 'front']),
            frontFace: pick(['cw', 'ccw']),
            depthTest: pick([true, false, pick(COMPARISONS)]),
            depthWrite: pick([true, true, false]),
            blend: pick(['none', pick(BLENDS)]),
            colorMask: pick([undefined, undefined, random.list(4, () => random() < 0.5)]),
            // SwiftShader offsets points too, by a slope left over from some triangle.
            polygonOffset: mode === 'points' ? undefined : pick([undefined, { factor: random(-1, 1) }]),
            scissor: pick([undefined, { x: pick([0, 7, 63]), y: pick([1, 30]), width: 33, height: pick([35, 64]) }]),
          });
        }
      },
      { samples: seed % 2 ? 4 : 1, tolerance: 3 },
    );
  }
}

function textures(matches) {
  const levels = (random, sizes) => sizes.map(([width, height]) => noise(random, width * height));
  const chain = [
    [16, 8],
    [8, 4],
    [4, 2],
    [2, 1],
    [1, 1],
  ];
  const filtered = { tolerance: 3 };
  for (const minFilter of FILTERS) {
    for (const mipFilter of ['none', ...FILTERS]) {
      const magFilter = minFilter === 'linear' ? 'nearest' : 'linear';
      matches(
        `min ${minFilter}, mag ${magFilter}, mip ${mipFilter}`,
        (r, random) => {
          const [data, ...mipmaps] = levels(random, chain);
          const image = r.createTexture({
            width: 16,
            height: 8,
            data,
            minFilter,
            magFilter,
            mipFilter,
            ...(mipFilter !== 'none' && { mipmaps }),
          });
          show(r, 'sampler2D', image, 'textureLod(image, uv * 2., floor(uv.x * 12.) * .45 - .7)');
        },
        filtered,
      );
    }
  }
  for (const [index, wrapS] of WRAPS.entries()) {
    for (const filter of ['nearest', 'bilinear']) {
      const wrapT = WRAPS[(index + 1) % 3];
      matches(
        `${filter}, ${wrapS} by ${wrapT}`,
        (r, random) => {
          const image = r.createTexture({ width: 5, height: 3, data: noise(random, 15), filter, wrapS, wrapT });
          show(r, 'sampler2D', image, 'texture(image, uv * 4. - 1.503)');
        },
        filtered,
      );
    }
  }
  for (const format of ['rgba8', 'srgba8', 'rgba32f']) {
    const texels = (random, count) =>
      format === 'rgba32f' ? Float32Array.from(random.list(4 * count, () => random(-1, 2))) : noise(random, count);
    matches(
      `${format}, with generated mipmaps, updated between draws`,
      (r, random) => {
        const image = r.createTexture({ width: 16, height: 8, format, data: texels(random, 128) });
        const expression = 'textureLod(image, uv * 2., uv.y * 4.)';
        show(r, 'sampler2D', image, expression);
        image.update({ data: texels(random, 35), x: 3, y: 1, width: 7, height: 5 });
        show(r, 'sampler2D', image, expression, { scissor: { x: 0, y: 0, width: 48, height: 80 } });
      },
      filtered,
    );
    for (const filter of ['nearest', 'trilinear']) {
      matches(
        `a ${filter} ${format} cube map`,
        (r, random) => {
          const image = r.createTexture({
            width: 4,
            height: 4,
            format,
            filter,
            cube: true,
            data: random.list(6, () => texels(random, 16)),
          });
          show(r, 'samplerCube', image, 'textureLod(image, direction, uv.x * 3. - 1.)');
        },
        { tolerance: 6 },
      );
    }
  }
}

function renderTargets(matches) {
  const size = { width: 40, height: 40 };
  function drawnTarget(r, random, options) {
    const target = r.createRenderTarget({ ...size, ...options });
    for (let face = 0; face < (options.cube ? 6 : 1); face++) {
      r.clear({ target, face, color: random.list(4), depth: 0.9 });
      drawScatter(r, random, { target, face, vertices: 12, placing: { size } });
    }
    return target;
  }
  const filtered = { tolerance: 3 };
  for (const samples of [1, 4]) {
    matches(
      `a target's colour, before and after more drawing, ${samples}×`,
      (r, random) => {
        const target = drawnTarget(r, random, { samples });
        show(r, 'sampler2D', target.color, 'texture(image, uv * 1.2 - .1)');
        target.resize(30, 50);
        drawScatter(r, random, { target, placing: { size: { width: 30, height: 50 } } });
        show(r, 'sampler2D', target.color, 'texture(image, uv)', { scissor: { x: 0, y: 0, width: 48, height: 80 } });
        return [target.readPixels()];
      },
      filtered,
    );
    matches(
      `a cube target's colour, ${samples}×`,
      (r, random) => {
        const target = drawnTarget(r, random, { samples, cube: true });
        show(r, 'samplerCube', target.color, 'texture(image, direction)');
        return [target.readPixels(undefined, 3)];
      },
      { tolerance: 6 },
    );
    matches(`a target's depth, ${samples}×`, (r, random) => {
      show(r, 'sampler2D', drawnTarget(r, random, { samples }).depth, 'texture(image, uv + .001)');
    });
  }
  for (const compare of COMPARISONS) {
    matches(
      `a shadow sampler, ${compare}`,
      (r, random) => {
        const { depth } = drawnTarget(r, random, { depth: { compare, filter: 'bilinear' } });
        show(r, 'sampler2DShadow', depth, 'texture(image, vec3(uv, .3 + uv.x * .4)), uv, 1');
      },
      filtered,
    );
  }
  for (const filter of ['nearest', 'bilinear']) {
    matches(
      `a ${filter} cube shadow sampler`,
      (r, random) => {
        const { depth } = drawnTarget(r, random, { cube: true, depth: { filter } });
        show(r, 'samplerCubeShadow', depth, 'texture(image, vec4(direction, .55)), uv, 1');
      },
      filtered,
    );
  }
}

describeAgainstWebGl('the pipeline, against WebGL2', (matches) => {
  for (const family of [primitives, attributes, states, textures, renderTargets]) family(matches);
});
