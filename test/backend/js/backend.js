// Calls the TypeScript back end as a client does, with no pipeline between.

import { createJsBackend } from '../../../src/backend/js/index.js';
import { LAYOUTS, layersAt, sizeAt } from '../../../src/core/backend/index.js';
import { blankDrawCall } from '../../../src/device/calls.js';
import { emitJs } from '../../../src/glsl/emit/js/index.js';
import { compileProgram } from '../../../src/glsl/index.js';
import { glsl } from './draw.js';

export const backend = createJsBackend();

export function image(layout, width, height, { channels = 4, half = false, ...shape } = {}) {
  const format = { layout, channels: Math.min(channels, LAYOUTS[layout].length), half };
  return backend.createImage({
    kind: '2d',
    width,
    height,
    layers: 1,
    levels: 1,
    samples: 1,
    sampled: true,
    format,
    ...shape,
  });
}

function wholeLevel({ shape }, level, values) {
  const { Words, length } = LAYOUTS[shape.format.layout];
  const [width, height, layers] = [sizeAt(shape.width, level), sizeAt(shape.height, level), layersAt(shape, level)];
  const rowPitch = width * length * shape.samples;
  const data = ArrayBuffer.isView(values) ? values : new Words(values ?? rowPitch * height * layers);
  return [
    level,
    { x: 0, y: 0, width, height, layer: 0, layers },
    { data, start: 0, rowPitch, layerPitch: rowPitch * height },
  ];
}

export function write(target, values, level = 0) {
  target.write(...wholeLevel(target, level, values));
  return target;
}

export function read(source, level = 0) {
  const whole = wholeLevel(source, level);
  source.read(...whole);
  return [...whole[2].data];
}

export const surface = (of, level = 0, layer = 0) => of && { image: of, level, layer };
export const rect = (x, y, width, height) => ({ x, y, width, height });

export function framebuffer(colors, { depth, stencil } = {}) {
  const { width, height, samples } = [...colors, depth, stencil].find(Boolean).shape;
  return {
    width,
    height,
    samples,
    colors: colors.map((color) => surface(color)),
    depth: surface(depth),
    stencil: surface(stencil),
  };
}

export function buffer(data) {
  const made = backend.createBuffer(data.byteLength);
  made.write(0, new Uint8Array(data.buffer));
  return made;
}

/** Covers the view. Each instance is one triangle. */
export const COVER =
  'void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, .25) * 4. - vec4(1, 1, 0, 0); }';

/** Returns a function that draws one triangle, or what its `state` says, into a framebuffer. */
export function drawer(fragment, vertex = COVER, options = {}) {
  const compiled = compileProgram({ vertex: glsl(vertex), fragment: glsl(fragment) }, options);
  const program = backend.createProgram(compiled.interface, emitJs(compiled));
  return (target, { uniforms = [], ...state } = {}) => {
    const whole = rect(0, 0, target?.width ?? 1, target?.height ?? 1);
    backend.draw({
      ...blankDrawCall(),
      ...{
        program,
        framebuffer: target,
        viewport: whole,
        scissor: whole,
        primitiveCount: 1,
        vertexCount: 3,
        instances: 1,
      },
      uniforms: new Int32Array(Float32Array.from(uniforms).buffer),
      ...state,
    });
  };
}
