import { createProgram, createQuery, draw } from './draw.js';
import { createBuffer, createGeometry } from './geometry.js';
import { gl, reads } from './gl.js';
import { blit, clear, createRenderTarget } from './targets.js';
import { createTexture, readAttachment } from './textures.js';

const geometry = createGeometry({ attributes: { position: { data: Float32Array.of(-1, -1, 3, -1, -1, 3), size: 2 } } });
const covering = (fragment) =>
  createProgram({
    vertex: '#version 300 es\nin vec4 position; void main() { gl_Position = position; }',
    fragment: `#version 300 es\nprecision highp float; out vec4 color; ${fragment}`,
  });
const showDepth = covering(
  'uniform highp sampler2D depth; void main() { color = texelFetch(depth, ivec2(gl_FragCoord.xy), 0); }',
);
const showValue = covering('uniform float value; void main() { color = vec4(value); }');

/** The first colour buffer, top row first. */
function readRows({ width, height, faces, color }, face = 0) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, faces[face].resolved);
  gl.readBuffer(gl.COLOR_ATTACHMENT0);
  const { values } = readAttachment(color.format, width, height);
  return Array.from({ length: height }, (_, y) =>
    values.slice(4 * width * (height - 1 - y), 4 * width * (height - y)),
  ).flat();
}

const readRed = (target) => readRows(target).filter((_, at) => at % 4 === 0);

/** WebGL can read neither depth nor stencil, so draws turn them into colours. */
function createReadableTarget(options) {
  const target = createRenderTarget(options);
  const floats = (depth) =>
    createRenderTarget({ width: target.width, height: target.height, color: { format: 'rgba32f' }, depth });
  return Object.assign(target, {
    readPixels: (_, face) => void reads.push({ kind: 'bytes', values: readRows(target, face ?? 0) }),
    readDepth() {
      const copy = floats();
      draw({ program: showDepth, geometry, uniforms: { depth: target.depth }, target: copy });
      reads.push({ kind: 'depth', values: readRed(copy) });
    },
    readStencil() {
      const copy = floats({ ...options.depth, texture: target.depth });
      for (let value = 1; value < 256; value *= 2) {
        const stencil = { compare: 'equal', reference: value, readMask: value };
        draw({
          program: showValue,
          geometry,
          uniforms: { value },
          target: copy,
          stencil,
          depthTest: false,
          blend: { destination: 'one' },
        });
      }
      reads.push({ kind: 'exact', values: readRed(copy) });
    },
  });
}

/** Replays the calls that `record` noted, and returns what each read gave. */
globalThis.replay = async (json) => {
  const { options, calls } = JSON.parse(json, (_, value) =>
    value?.typedArray ? globalThis[value.typedArray].from(value.values) : value,
  );
  reads.length = 0;
  const target = createReadableTarget(options);
  const rasterizer = {
    ...{ ...target, createProgram, createBuffer, createGeometry, createTexture, createQuery },
    createRenderTarget: createReadableTarget,
    clear: (call) => clear({ target, ...call }),
    draw: (call) => draw({ target, ...call }),
    blit: (call) => blit({ ...call, from: { target, ...call.from }, to: { target, ...call.to } }),
  };
  const objects = [rasterizer];
  function resolve(value) {
    if (value?.path) return value.path.reduce((object, key) => object[key], objects);
    if (Array.isArray(value)) return value.map(resolve);
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, resolve(field)]));
  }
  for (const { path, args } of calls) objects.push(resolve({ path })(...resolve(args)));
  const error = gl.getError();
  if (error) throw new Error(`WebGL error 0x${error.toString(16)}`);
  return (await Promise.all(reads)).map(({ kind, values }) => ({ kind, text: values.join() }));
};
