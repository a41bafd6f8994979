import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pixelHistory } from '../../src/debug/index.js';
import {
  COVER,
  compile,
  cover,
  describeBackends,
  flatProgram,
  forAll,
  int,
  mesh,
  PASS_POSITION,
  painter,
  real,
  several,
} from '../pipeline/support.js';

const expectNear = (actual, expected, tolerance) =>
  expect(Math.max(...expected.map((value, i) => Math.abs(actual[i] - value)))).toBeLessThanOrEqual(tolerance);
const noise = (length) => Uint8Array.from({ length }, (_, i) => Math.imul(i, 0x9e3779b1) >>> 24);

describeBackends('pixelHistory', (open, backend) => {
  it('lists sorted fragments as they are blended', async () => {
    const r = await open({ samples: 4 });
    const program = flatProgram(r);
    const sorted = { sorted: true, blend: 'alpha' };
    const draw = (z, tint, state) => r.draw({ program, geometry: cover(r, z), uniforms: { tint }, ...state });
    const { fragments, color } = pixelHistory(r, 1, 2, () => {
      r.clear();
      draw(0.5, [0, 0, 1, 1]);
      draw(-0.5, [1, 0, 0, 0.2], sorted);
      draw(0.75, [1, 1, 1, 1], sorted);
      draw(0, [0, 1, 0, 0.2], sorted);
      draw(0, [1, 0, 0, 0.2], { blend: 'additive' });
    });
    const bytes = (state) => state.color.slice(0, 3).map((value) => Math.round(255 * value));
    expect(fragments.map((f) => [f.draw, f.sorted, f.outcome, ...bytes(f.before), ...bytes(f.after)])).toEqual([
      [0, false, 'passed', 0, 0, 0, 0, 0, 255],
      [2, true, 'depth', 0, 0, 255, 0, 0, 255],
      [3, true, 'passed', 0, 0, 255, 0, 51, 204],
      [1, true, 'passed', 0, 51, 204, 51, 41, 163],
      [4, false, 'passed', 51, 41, 163, 102, 41, 163],
    ]);
    expect(color).toEqual(fragments.at(-1).after.color);
  });

  it('ends with the real colour where sorted surfaces cross between samples', async () => {
    const r = await open({ samples: 4 });
    const program = flatProgram(r);
    const { fragments, color } = pixelHistory(r, 1, 1, () => {
      r.draw({ program, geometry: cover(r), uniforms: { tint: [1, 1, 1, 1] }, sorted: true, blend: 'alpha' });
      r.clear();
      for (const slope of [-0.1, 0.1]) {
        const geometry = mesh(r, { position: COVER.map(([x, y]) => [x, y, slope * (x + 0.25)]) });
        const tint = slope < 0 ? [1, 0, 0, 1] : [0, 1, 0, 1];
        r.draw({ program, geometry, uniforms: { tint }, sorted: true, blend: 'alpha' });
      }
    });
    expectNear(color, [0.5, 0.5, 0, 1], 0.005);
    expect(fragments[1].before.color).toEqual([0, 0, 0, 1]);
    expectNear(fragments[2].after.color, color, 0.005);
  });

  it('lists each fragment with what stopped it', async () => {
    const r = await open();
    const program = compile(
      r,
      PASS_POSITION,
      'uniform vec4 tint; void main() { if (tint.a == 0.) discard; color = tint; }',
    );
    const other = r.createRenderTarget({ width: 4, height: 4 });
    const draw = (z, tint, state) => r.draw({ program, geometry: cover(r, z), uniforms: { tint }, ...state });
    const { fragments, color, depth } = pixelHistory(r, 1, 2, () => {
      r.clear({ color: [0, 0, 1, 1], scissor: { x: 1, y: 2, width: 1, height: 1 } });
      draw(0, [1, 0, 0, 1]);
      draw(0, [1, 1, 1, 1], { target: other });
      draw(0.5, [0, 1, 0, 1]);
      draw(-0.5, [0, 1, 0, 0]);
      draw(-0.5, [0, 1, 0, 1], { cull: 'front' });
      draw(-0.5, [0, 1, 0, 1], { scissor: { x: 0, y: 0, width: 1, height: 1 } });
      draw(-0.5, [0, 1, 0, 1], { blend: 'additive' });
    });
    expect(fragments.map((f) => [f.draw, f.outcome, f.depth, f.color, f.after.color])).toEqual([
      [0, 'passed', 0.5, [1, 0, 0, 1], [1, 0, 0, 1]],
      [2, 'depth', 0.75, [0, 1, 0, 1], [1, 0, 0, 1]],
      [3, 'discard', 0.25, undefined, [1, 0, 0, 1]],
      [4, 'culled', 0.25, [0, 1, 0, 1], [1, 0, 0, 1]],
      [5, 'scissor', 0.25, [0, 1, 0, 1], [1, 0, 0, 1]],
      [6, 'passed', 0.25, [0, 1, 0, 1], [1, 1, 0, 1]],
    ]);
    expect(fragments[0].before).toEqual({ color: [0, 0, 1, 1], colors: [[0, 0, 1, 1]], depths: [1], stencils: [] });
    expect([color, depth]).toEqual([[1, 1, 0, 1], 0.25]);
  });

  it.each([1, 4])('agrees with the picture and the mesh in random frames, with %i samples', async (samples) => {
    const r = await open({ width: 16, height: 16, samples });
    const program = compile(
      r,
      'in vec4 position; out vec4 at; void main() { gl_Position = at = position; gl_PointSize = 9.; }',
      'in vec4 at; uniform sampler2D map; void main() { color = texture(map, at.xy); }',
    );
    const map = r.createTexture({ width: 8, height: 8, data: noise(256), format: 'srgba8' });
    const frames = fc.record({
      position: several(6, fc.tuple(real(-2, 2), real(-2, 2), real(-2, 2), real(-0.3, 2))),
      indices: several(9, fc.noBias(int(0, 5))),
      mode: fc.constantFrom('triangles', 'triangle-strip', 'triangle-fan', 'line-strip', 'points'),
      blend: fc.constantFrom('none', 'alpha'),
      wireframe: fc.constantFrom(false, true),
      at: several(2, int(4, 11)),
    });
    let seen = 0;
    forAll(250, frames, ({ position, indices, at, ...state }) => {
      const geometry = mesh(r, { position }, indices);
      const history = pixelHistory(r, ...at, () => {
        r.clear();
        r.draw({ program, geometry, uniforms: { map }, first: 1, lineWidth: 6, ...state });
      });
      const last = history.fragments.at(-1)?.after ?? { color: [0, 0, 0, 1], depths: [1] };
      expectNear(last.color, history.color, backend === 'js' ? 0 : 4 / 255);
      expectNear(last.depths, [history.depth], 1e-4);
      for (const { primitive, vertices, barycentrics, varyings } of history.fragments) {
        seen++;
        const mixed = [0, 1, 2, 3].map((axis) =>
          vertices.reduce((sum, id, i) => sum + barycentrics[i] * position[id][axis], 0),
        );
        expectNear(varyings.at, mixed, 1e-3);
        const newest = { triangles: 3 * primitive + 2, 'line-strip': primitive + 1, points: primitive }[state.mode];
        if (!state.wireframe) expect(vertices.at(-1)).toBe(indices[1 + (newest ?? primitive + 2)]);
      }
    });
    expect(seen).toBeGreaterThan(80);
  });

  it('names the stencil and coverage tests, and starts from each sample as it is', async () => {
    const r = await open({ width: 4, height: 5, samples: 4, stencil: true });
    const [program, geometry] = [flatProgram(r), cover(r)];
    const draw = (alpha, state) => r.draw({ program, geometry, uniforms: { tint: [1, 1, 1, alpha] }, ...state });
    r.clear({ stencil: 2 });
    draw(1, { sampleCoverage: { value: 0.5 }, stencil: { pass: 'increment' } });
    const { fragments, stencil } = pixelHistory(r, 1, 2, () => {
      draw(1, { sampleCoverage: { value: 0 } });
      draw(0.1, { alphaToCoverage: true, depthTest: false });
      draw(1, { stencil: { compare: 'never', fail: 'increment' } });
      draw(1, { stencil: { compare: 'equal', reference: 4, depthFail: 'zero' } });
      draw(0.7, { alphaToCoverage: true, stencil: { reference: 9, pass: 'replace' } });
    });
    expect(fragments[0].before).toMatchObject({
      depths: [0.5, 0.5, 1, 1],
      color: [128 / 255, 128 / 255, 128 / 255, 1],
    });
    expect(fragments.map((f) => [f.outcome, f.coverage, f.passedSamples, f.after.stencils])).toEqual([
      ['coverage', 15, 0, [3, 3, 2, 2]],
      ['coverage', 15, 0, [3, 3, 2, 2]],
      ['stencil', 15, 0, [4, 4, 3, 3]],
      ['depth', 15, 0, [0, 0, 3, 3]],
      ['passed', 15, 0b0100, [0, 0, 9, 3]],
    ]);
    expect(stencil).toBe(0);
  });

  it('gives every output, in any format, level and layer', async () => {
    const r = await open();
    const texture = r.createTexture({ width: 4, height: 4, layers: 3, levels: 2, format: 'rgba16f' });
    const target = r.createRenderTarget({
      color: [{ texture, level: 1, layer: 2 }, { format: 'rg32ui' }],
      depth: false,
    });
    const program = r.createProgram({
      vertex: `#version 300 es\n${PASS_POSITION}`,
      fragment: `#version 300 es
        layout(location = 0) out highp vec4 light; layout(location = 1) out highp uvec4 id;
        void main() { light = vec4(gl_FragCoord.xy, -3, 1); id = uvec4(0xffffffffu, 7, 8, 9); }`,
    });
    const drawFrame = () => {
      r.clear({ target, color: [[10, 10, 10, 10], false] });
      r.draw({ target, program, geometry: cover(r), blend: 'additive' });
    };
    const { fragments, colors } = pixelHistory(r, 1, 0, drawFrame, { target });
    expect(fragments[0].colors).toEqual([
      [1.5, 1.5, -3, 1],
      [2 ** 32 - 1, 7, 8, 9],
    ]);
    expect(colors).toEqual([
      [11.5, 11.5, 7, 11],
      [2 ** 32 - 1, 7, 0, 1],
    ]);
    expect(fragments[0].after).toEqual({ color: colors[0], colors, depths: [], stencils: [] });
  });

  it('sees what a blit, or a target that shares its texture, does to the pixel', async () => {
    const r = await open();
    const texture = r.createTexture({ width: 4, height: 4, filter: 'nearest' });
    const [target, twin] = [0, 1].map(() => r.createRenderTarget({ color: { texture } }));
    const look = () => r.draw({ target, program: flatProgram(r), geometry: cover(r), depthTest: 'never' });
    const drawFrame = () => {
      look();
      r.clear({ color: [1, 0, 0, 1] });
      r.blit({ to: { target } });
      look();
      r.clear({ target: twin, color: [0, 1, 0, 1] });
      look();
    };
    const { fragments } = pixelHistory(r, 1, 2, drawFrame, { target });
    expect(fragments.map(({ before }) => before.color.join())).toEqual(['0,0,0,0', '1,0,0,1', '0,1,0,1']);
  });

  it('shows a block and an attribute that only a useless line reads', async () => {
    const r = await open();
    const program = compile(
      r,
      'in vec4 position; in float had, lacked; flat out vec2 both; void main() { gl_Position = position; both = vec2(had, lacked); }',
      'flat in vec2 both; uniform Idle { float kept; }; void main() { vec3 spare = vec3(both, kept); color = vec4(1); }',
    );
    const geometry = mesh(r, { position: COVER, had: [[5], [5], [5]] });
    const { fragments } = pixelHistory(r, 1, 2, () => r.draw({ program, geometry, uniforms: { kept: 6 } }));
    expect(fragments[0].assignments[0].values).toEqual([5, 0, 6]);
  });

  it('gives the value of each line, through loops and calls', async () => {
    const r = await open();
    const program = r.createProgram({
      vertex: `#version 300 es\n${PASS_POSITION}`,
      fragment: `#version 300 es
        precision highp float; uniform int trips; out vec4 color;
        float twice(float x, out bool big) { big = x > 1.;
          return 2. * x; }
        void main() {
          float sum = 1.; bool flag; uint unused = ~0u;
          for (int i = 0; i < trips; i++)
            sum = twice(sum, flag);
          if (sum < 0.) sum = 9.;
          color.xy = vec2(sum, dFdx(gl_FragCoord.x * gl_FragCoord.x));
        }`,
    });
    const trace = (trips, options) =>
      pixelHistory(r, 3, 1, () => r.draw({ program, geometry: cover(r), uniforms: { trips } }), options).fragments[0];
    const trip = (x, i) => [
      `3 x ${x}`,
      `3 big ${x > 1}`,
      `4 return ${2 * x}`,
      `8 flag ${x > 1}`,
      `8 sum ${2 * x}`,
      `7 i ${i}`,
    ];
    expect(trace(2).assignments.map(({ line, name, values }) => `${line} ${name} ${values}`)).toEqual([
      '6 sum 1',
      '6 unused 4294967295',
      '7 i 0',
      ...trip(1, 1),
      ...trip(2, 2),
      '10 color.xy 4,6',
    ]);
    expect(trace(5000, { maxAssignments: 7 })).toMatchObject({ truncated: true, assignments: { length: 7 } });
    const { lastAssignments } = trace(20, { maxAssignments: 7 });
    expect(lastAssignments.map(({ line, name, values, count }) => `${line} ${name} ${values} ×${count}`)).toEqual([
      '6 sum 1 ×1',
      '6 unused 4294967295 ×1',
      '7 i 20 ×21',
      ...trip(2 ** 19)
        .slice(0, -1)
        .map((text) => `${text} ×20`),
      `10 color.xy ${2 ** 20},6 ×1`,
    ]);
  });

  it('follows textures that change within the frame, and those that only a useless line samples', async () => {
    const r = await open();
    const paint = painter(
      r,
      'uniform sampler2D map, idle; void main() { vec4 spare = texture(idle, uv); color = texture(map, uv); }',
    );
    const target = r.createRenderTarget({ width: 2, height: 2 });
    const idle = r.createTexture({ width: 1, height: 1, format: 'rgba32f', data: Float32Array.of(1, 2, 3, 4) });
    const { fragments } = pixelHistory(r, 0, 0, () => {
      r.clear({ target, color: [1, 0, 0, 1] });
      paint({ map: target.color, idle });
      r.clear({ target, color: [0, 1, 0, 1] });
      paint({ map: target.color });
    });
    expect(fragments.map(({ assignments }) => assignments.map(({ values }) => values.join()))).toEqual([
      ['1,2,3,4', '1,0,0,1'],
      ['0,0,0,0', '0,1,0,1'],
    ]);
  });

  it('copies neither a texture, a buffer nor the frame', async () => {
    const r = await open({ width: 2048, height: 2048, samples: 4 });
    const program = compile(r, PASS_POSITION, 'uniform sampler2D map; void main() { color = texture(map, vec2(.5)); }');
    const map = r.createTexture({ width: 2048, height: 2048, data: new Uint8Array(4 * 2048 ** 2).fill(51) });
    const first = 2 ** 21;
    const data = new Float32Array(2 * first + 6);
    data.set(COVER.flat(), 2 * first);
    const geometry = r.createGeometry({ attributes: { position: { data, size: 2 } } });
    const scissor = { x: 0, y: 0, width: 4, height: 4 };
    const before = process.memoryUsage().arrayBuffers;
    const { fragments } = pixelHistory(r, 1, 2, () => r.draw({ program, geometry, first, scissor, uniforms: { map } }));
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 22);
    expectNear(fragments[0].color, [0.2, 0.2, 0.2, 0.2], 1e-4);
  });

  it("gives a hash the picture's own value", async () => {
    const r = await open();
    const paint = painter(
      r,
      'void main() { color = vec4(fract(sin(dot(gl_FragCoord.xy, vec2(12.9898, 78.233))) * 43758.5453)); }',
    );
    for (let x = 0; x < 4; x++) {
      const { fragments, color } = pixelHistory(r, x, 1, () => paint());
      expect(fragments[0].after.color).toEqual(color);
    }
  });

  it('counts instances, and leaves the counters alone', async () => {
    const r = await open();
    const program = compile(
      r,
      'in vec4 position; in float z; void main() { gl_Position = position; gl_Position.z = z; }',
      'void main() { color = vec4(1); }',
    );
    const geometry = r.createGeometry({
      attributes: { position: { data: [-1, -1, 3, -1, -1, 3], size: 2 }, z: { data: [0, -0.5], size: 1, divisor: 2 } },
    });
    const { fragments } = pixelHistory(r, 0, 0, () => r.draw({ program, geometry }));
    expect(fragments.map(({ instance, outcome }) => `${instance} ${outcome}`)).toEqual([
      '0 passed',
      '1 depth',
      '2 passed',
      '3 depth',
    ]);
    expect(r.takeCounters().triangles).toBe(4);
  });

  it('refuses bad calls, and works afterwards', async () => {
    const r = await open();
    const frame = () => r.draw({ program: flatProgram(r), geometry: cover(r) });
    expect(() => pixelHistory(r, 4, 0, frame)).toThrow(/x must be a whole number from 0 to 3/);
    expect(() => pixelHistory(r, 0, 0, async () => {})).toThrow(/promise/);
    expect(() => pixelHistory(r, 0, 0, () => pixelHistory(r, 0, 0, frame))).toThrow(/inside another/);
    expect(() => pixelHistory(r, 0, 0, () => r.resize(2, 2))).toThrow(/resized/);
    expect(pixelHistory(r, 0, 0, frame).fragments).toHaveLength(1);
  });

  it.runIf(backend === 'js')('follows shader functions', async () => {
    const r = await open();
    const program = r.createProgram({
      attributes: { position: 'vec4' },
      varyings: { xy: 'vec2' },
      vertex: ({ attributes: { position } }) => ({ position, varyings: { xy: position.slice(0, 2) } }),
      fragment: ({ varyings }) => [...varyings.xy, 0, 1],
    });
    const [fragment] = pixelHistory(r, 3, 1, () => r.draw({ program, geometry: cover(r) })).fragments;
    expectNear(fragment.varyings.xy, [0.75, 0.25], 1e-9);
    expectNear(fragment.color, [0.75, 0.25, 0, 1], 1e-9);
  });
});
