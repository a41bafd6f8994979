// Bad input to buffers, textures, targets, blits and the state that goes with them.
import { expect, it } from 'vitest';
import { RastraError } from '../../src/index.js';
import { compile, cover, describeBackends, expectPixels, flatProgram, GREEN, PASS_POSITION, unit } from './support.js';

const SIZE = { width: 4, height: 4 };

function toolsFor(r) {
  const buffer = r.createBuffer({ byteLength: 48 });
  const call = { program: flatProgram(r), geometry: cover(r), uniforms: { tint: unit(GREEN) } };
  const capturing = (feedback = { varyings: ['gl_Position'] }) =>
    r.createProgram({
      vertex: 'attribute vec4 position; void main() { gl_Position = position; }',
      fragment: 'void main() {}',
      feedback,
    });
  const draw = (options) => r.draw({ ...call, ...options });
  const shade = (fragment, uniforms) => draw({ program: compile(r, PASS_POSITION, fragment), uniforms });
  return {
    ...{ r, buffer, draw, capturing },
    texture: (options) => r.createTexture({ ...SIZE, ...options }),
    target: (options) => r.createRenderTarget({ ...SIZE, ...options }),
    geometry: (layout, indices) =>
      r.createGeometry({ attributes: { position: { buffer, size: 4, ...layout } }, indices }),
    capture: (feedback, options) => draw({ program: capturing(), uniforms: {}, feedback, ...options }),
    sample: (type, map) =>
      shade(`uniform highp ${type} map; void main() { color = vec4(textureSize(map, 0).x); }`, { map }),
    block: (Data) => shade('uniform Data { vec4 value; }; void main() { color = value; }', { Data }),
  };
}

const disposed = (handle) => {
  handle.dispose();
  return handle;
};

const CASES = [
  [(t) => t.r.createBuffer({}), /byteLength/],
  [(t) => t.r.createBuffer({ data: [1, 2] }), /data must be a typed array/],
  [(t) => t.r.createBuffer({ byteLength: 2 ** 31 }), /byteLength/],
  [(t) => t.r.createBuffer({ byteLength: 2, data: new Uint8Array(3) }), /3 do not fit/],
  [(t) => t.buffer.update(new Uint8Array(4), 45), /4 do not fit from byte 45/],
  [(t) => t.buffer.read(40, 9), /byteLength/],
  [(t) => t.geometry({ byteOffset: 2 }), /byteOffset must be a multiple of 4/],
  [(t) => t.geometry({ byteStride: 0 }), /byteStride must be above 0/],
  [(t) => t.geometry({ type: 'float64' }), /type/],
  [(t) => t.geometry({ type: 'int-2-10-10-10', size: 3 }), /size must be 4/],
  [(t) => t.geometry({ stride: 4 }), /stride/],
  [(t) => t.geometry({}, { buffer: t.buffer }), /indices: type/],
  [(t) => t.geometry().updateAttribute('position', [0, 0, 0, 0]), /update the buffer/],
  [(t) => t.draw({ geometry: t.geometry(), count: 6 }), /only 3 to draw/],
  [
    (t) =>
      t.draw({
        geometry: t.geometry({}, { buffer: t.r.createBuffer({ data: Uint8Array.of(0, 1, 3) }), type: 'uint8' }),
      }),
    /index is 3/,
  ],
  [(t) => t.draw({ geometry: [t.geometry(), disposed(t.buffer)][0] }), /a buffer of the geometry has been disposed/],
  [(t) => t.block({ buffer: t.buffer, byteOffset: 36 }), /takes 16 bytes, but its buffer has 12/],
  [(t) => t.block(disposed(t.buffer)), /disposed/],
  [(t) => t.capturing({ varyings: ['nothing'] }), /nothing/],
  [(t) => t.capturing(0), /feedback/],
  [(t) => t.draw({ feedback: [t.buffer] }), /captures nothing/],
  [(t) => t.capture(null), /feedback must be an array of 1/],
  [(t) => t.capture([t.buffer], { instances: 2 }), /takes 96 bytes/],
  [(t) => t.capture([t.buffer], { mode: 'line-loop' }), /feedback needs/],
  [(t) => t.capture([t.buffer], { geometry: t.geometry() }), /another use/],
  [(t) => t.texture({ layers: 2, depth: 2 }), /only one of/],
  [(t) => t.texture({ layers: 2049 }), /layers/],
  [(t) => t.texture({ levels: 4 }), /levels/],
  [(t) => t.texture({ depth: 2, data: new Uint8Array(64) }), /4×4×2 rgba8 texels need 128/],
  [(t) => t.texture({ format: 'r16i', data: new Uint16Array(16) }), /Int16Array/],
  [(t) => t.texture({ format: 'r8ui', filter: 'bilinear' }), /must be "nearest"/],
  [(t) => t.texture({ format: 'r8ui' }).generateMipmaps(), /cannot be averaged/],
  [(t) => t.texture().sampledWith({ baseLevel: 3 }), /baseLevel/],
  [(t) => t.texture().sampledWith({ minLod: 2, maxLod: 1 }), /above maxLod/],
  [(t) => t.texture().sampledWith({ anisotropy: 17 }), /anisotropy/],
  [(t) => t.texture({ layers: 2 }).read({ layer: 1, layers: 2 }), /layers/],
  [(t) => t.sample('sampler3D', t.texture({ layers: 2 })), /is an array, but its type is sampler3D/],
  [(t) => t.sample('usampler2D', t.texture({ format: 'r8i' })), /one of uints/],
  [(t) => t.target({ color: Array(9).fill({}) }), /number of colour buffers/],
  [(t) => t.target({ color: [null] }), /color/],
  [(t) => t.target({ color: Array(2) }), /color/],
  [(t) => t.target({ color: { format: 'rgb9e5' } }), /color.format/],
  [(t) => t.target({ color: false, depth: false }), /at least one buffer/],
  [(t) => t.target({ color: { texture: t.texture({ levels: 2 }), level: 1 } }), /is 2×2 at that level/],
  [(t) => t.target({ color: { texture: t.texture(), level: 1 } }), /mipmaps are generated/],
  [(t) => t.target({ color: { texture: t.texture(), layer: 1 } }), /color.layer/],
  [(t) => t.target({ color: Array(2).fill({ texture: t.texture() }) }), /twice/],
  [(t) => t.target({ depth: { texture: t.texture() } }), /format of depth.texture/],
  [(t) => t.target({ color: { format: 'r8i' } }).readPixels(), /holds integers/],
  [(t) => t.target({ depth: false }).readDepth(), /no depth buffer/],
  [(t) => t.draw({ target: t.target({ color: { format: 'r8i' } }) }), /gives floats, but colour buffer 0/],
  [(t) => t.draw({ stencil: {} }), /stencil: true/],
  [(t) => t.draw({ target: t.target({ stencil: true }), stencil: { back: { pass: 'add' } } }), /stencil.*pass/],
  [(t) => t.draw({ blend: { source: 'src-alpha' } }), /blend.source/],
  [(t) => t.draw({ blend: { constant: [0, 0, NaN, 0] } }), /blend.constant/],
  [(t) => t.draw({ depthRange: [0, 2] }), /depthRange/],
  [(t) => t.draw({ depthRange: Array(2) }), /depthRange/],
  [(t) => t.draw({ sampleCoverage: { value: 2 } }), /sampleCoverage.value/],
  [(t) => t.draw({ query: disposed(t.r.createQuery()) }), /the query has been disposed/],
  [(t) => t.draw({ budget: 100 }), /budget/],
  [(t) => t.draw({ budget: Object.freeze({ pixels: 99, refusal: '' }) }), /budget/],
  [(t) => t.r.clear({ stencil: 256 }), /stencil/],
  [
    (t) =>
      t.r.clear({
        color: [
          [0, 0, 0, 0],
          [0, 0, 0, 0],
        ],
      }),
    /number of colours/,
  ],
  [(t) => t.r.clear({ color: ['0', 0, 0, 1] }), /color/],
  [(t) => t.r.clear({ color: [] }), /color/],
  [(t) => t.r.clear({ target: t.target({ color: { format: 'r8ui' } }), color: [0.5, 0, 0, 0] }), /each of color/],
  [(t) => t.r.blit({ to: { target: t.target({ samples: 4 }) } }), /four samples/],
  [(t) => t.r.blit({ from: { target: t.target({ color: { format: 'r8i' } }) } }), /cannot turn/],
  [(t) => t.r.blit({ from: { index: 1 } }), /from.index/],
  [(t) => t.r.blit({ buffers: ['depth'], filter: 'linear' }), /cannot be filtered/],
  [(t) => t.r.blit({ buffers: Array(1) }), /each of buffers/],
  [(t) => Object.assign(t.r, { timeLimit: 0 }), /timeLimit/],
];

describeBackends('bad input is named, and the rasterizer still works', (open) => {
  it.each(CASES)('%s', async (action, message) => {
    const tools = toolsFor(await open({ threads: 1 }));
    expect(() => action(tools)).toThrow(
      expect.toSatisfy((error) => error instanceof RastraError && message.test(error.message)),
    );
    tools.draw();
    expectPixels(tools.r.readPixels(), () => GREEN);
  });
});
