import { expect, onTestFinished, test, vi } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import { runInNode } from '../../support/process.js';

const SHADERS = {
  vertex:
    '#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }',
  fragment: '#version 300 es\nout lowp vec4 color; void main() { color = vec4(gl_FragCoord.xy / 999., 0, 1); }',
};

// Each holds 75 MB. Unless its end says so, the loop never yields to the event loop.
test.each([
  ['are disposed', 300, 1, 'r.dispose()'],
  ['are disposed while their workers start, and kept', 500, 2, 'r.dispose(); kept.push(r, program)'],
  ['are left to the collector', 1500, 1, 'await new Promise(setImmediate)'],
])('forty large rasterizers that %s stay under %i MB', async (_, most, frames, end) => {
  const peak = await runInNode(`const kept = [];
    for (let round = 0; round < 40; round++) {
      const r = await rastra.createRasterizer({ width: 1920, height: 1080, samples: 4 });
      const program = r.createProgram(${JSON.stringify(SHADERS)});
      for (let frame = 0; frame < ${frames}; frame++) { r.clear(); r.draw({ program, count: 3 }); r.readPixels(); }
      ${end};
    }
    console.log(peakMegabytes());`);
  expect(Number(peak)).toBeLessThan(most);
});

test('textures that are dropped with no call are freed before they pile up', async () => {
  const peak = await runInNode(`const r = await rastra.createRasterizer({ width: 8, height: 8 });
    const data = new Uint8Array(4 * 1024 * 1024);
    for (let frame = 0; frame < 300; frame++) {
      r.createTexture({ width: 1024, height: 1024, data, filter: 'bilinear' });
      await new Promise(setImmediate);
    }
    console.log(peakMegabytes());`);
  expect(Number(peak)).toBeLessThan(700);
});

test('a host that reserves less still gets a rasterizer, which names its smaller limit', async () => {
  const { Memory } = WebAssembly;
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(
    class {
      constructor(limits) {
        if (limits.maximum > 3000) throw new RangeError('Out of memory');
        // biome-ignore lint/correctness/noConstructorReturn: it stands in for the real class
        return new Memory(limits);
      }
    },
  );
  onTestFinished(() => vi.restoreAllMocks());
  const r = await createRasterizer({ width: 2, height: 2, threads: 2 });
  onTestFinished(() => r.dispose());
  expect(() => r.createTexture({ width: 8192, height: 8192 })).toThrow(/holds at most 128 MB here/);
  r.draw({ program: r.createProgram(SHADERS), count: 3 });
  expect([r.threads, ...r.readPixels().data.subarray(0, 4)]).toEqual([2, 0, 0, 0, 255]);
});

test('a rasterizer shows nothing of the one whose memory it takes over', async () => {
  const options = { width: 70, height: 70, threads: 2 };
  const first = await createRasterizer(options);
  first.clear({ color: [1, 1, 1, 1], depth: 0.5 });
  first.createTexture({ width: 9, height: 9, data: new Uint8Array(324).fill(255) });
  first.readPixels();
  first.dispose();

  const r = await createRasterizer(options);
  onTestFinished(() => r.dispose());
  expect([new Set(r.readPixels().data), new Set(r.readDepth().data)]).toEqual([new Set([0]), new Set([1])]);
  const fragment = `#version 300 es
    uniform sampler2D map; out lowp vec4 color; void main() { color = texture(map, gl_FragCoord.xy / 70.); }`;
  const uniforms = { map: r.createTexture({ width: 9, height: 9 }) };
  r.draw({ program: r.createProgram({ ...SHADERS, fragment }), uniforms, count: 3 });
  expect(new Set(r.readPixels().data)).toEqual(new Set([0]));
});
