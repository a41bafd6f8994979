// One covering triangle, drawn through the back ends' contract and in a browser's WebGL, from the same plain data.
//
// A scene is `{ frame, outputs, textures, block }`. `outputs` has 'float' or 'int' for each attachment; `block` holds the
// words that every uniform block reads; a texture is `{ kind, layout, size, layers, levels, sampler }`, with the texels
// of each level. Both functions give, for each program, the channels of each attachment.

import { ALL_CHANNELS, LAYOUTS, layersAt } from '../../../src/core/backend/index.js';
import { Device } from '../../../src/device/device.js';
import { compileProgram } from '../../../src/glsl/index.js';

const SAMPLER = { magnify: 'linear', minify: 'linear', mipmap: 'linear', minLod: -1000, maxLod: 1000, anisotropy: 1 };
const WRAPS = { wrapS: 'repeat', wrapT: 'repeat', wrapR: 'repeat', compare: 'less-equal' };
export const DEPTH_RANGE = [0.25, 0.875];

function boxOf(data, size, layers, length) {
  const box = { x: 0, y: 0, width: size, height: size, layer: 0, layers };
  return [box, { data, start: 0, rowPitch: size * length, layerPitch: size * size * length }];
}

export function drawOnDevice(backendName, { frame, outputs, textures = {}, block = [0], programs }) {
  const device = new Device({ backend: backendName, threads: 1 });
  const { backend } = device;
  const createImage = (kind, layout, size, layers, levels) => {
    const format = { layout, channels: LAYOUTS[layout].length, half: false };
    return backend.createImage({ kind, width: size, height: size, layers, levels, samples: 1, format, sampled: true });
  };
  const createBuffer = ({ buffer }) => {
    const created = backend.createBuffer(buffer.byteLength);
    created.write(0, new Uint8Array(buffer));
    return created;
  };
  const views = {};
  for (const [name, { kind, layout, size, layers, levels, sampler }] of Object.entries(textures)) {
    const { Words, length } = LAYOUTS[layout];
    const image = createImage(kind, layout, size, layers, levels.length);
    for (const [level, texels] of levels.entries())
      image.write(level, ...boxOf(Words.from(texels), size >> level, layersAt({ kind, layers }, level), length));
    views[name] = backend.createView(image, {
      baseLevel: 0,
      maxLevel: levels.length - 1,
      sampler: { ...SAMPLER, ...WRAPS, ...sampler },
    });
  }
  const position = { buffer: createBuffer(new Float32Array([-1, -1, 3, -1, -1, 3])), offset: 0, stride: 8, size: 2 };
  const blockSlice = { buffer: createBuffer(Int32Array.from(block)), offset: 0 };
  const rect = { x: 0, y: 0, width: frame, height: frame };

  const results = programs.map((sources) => {
    const compiled = compileProgram(sources);
    const { uniformWords, samplers, blocks } = compiled.interface;
    const images = outputs.map((base) => createImage('2d', base === 'int' ? 'word4' : 'float4', frame, 1, 1));
    backend.draw({
      framebuffer: {
        width: frame,
        height: frame,
        samples: 1,
        colors: images.map((image) => ({ image, level: 0, layer: 0 })),
      },
      program: device.createProgram(compiled),
      uniforms: new Int32Array(uniformWords),
      blocks: blocks.map(({ used }) => (used ? blockSlice : undefined)),
      textures: samplers.map(({ name, used }) => (used ? views[name] : undefined)),
      inputs: [{ ...position, type: 'float32', as: 'float', divisor: 0, constant: new Int32Array(4) }],
      ...{ primitive: 'triangles', primitiveCount: 1, firstVertex: 0, vertexCount: 3, instances: 1 },
      ...{ viewport: rect, scissor: rect, cull: 'none', frontFace: 'ccw', lineWidth: 1 },
      ...{ depthNear: DEPTH_RANGE[0], depthFar: DEPTH_RANGE[1], depthCompare: 'always', depthWrite: false },
      ...{ depthSlopeBias: 0, depthBias: 0, sampleMask: 15, alphaToCoverage: false, colorMasks: ALL_CHANNELS },
    });
    return images.map((image) => {
      const data = new LAYOUTS[image.shape.format.layout].Words(4 * frame * frame);
      image.read(0, ...boxOf(data, frame, 1, 4));
      return [...data];
    });
  });
  device.dispose();
  return results;
}

/** Runs in the page. `webgl: 1` has only float outputs and 2D and cube textures, and all extensions. */
export function drawInWebgl({ webgl = 2, frame, outputs, textures = {}, block = [0], programs, depthRange }) {
  const gl = new OffscreenCanvas(1, 1).getContext(webgl === 2 ? 'webgl2' : 'webgl');
  for (const name of gl.getSupportedExtensions()) gl.getExtension(name);
  const constant = (name) => gl[name.toUpperCase()];
  for (const [unit, { kind, layout, size, layers, levels, sampler = {} }] of Object.values(textures).entries()) {
    const target = { '2d': gl.TEXTURE_2D, cube: gl.TEXTURE_CUBE_MAP, array: gl.TEXTURE_2D_ARRAY, '3d': gl.TEXTURE_3D }[
      kind
    ];
    const [internal, format, type, Words] = {
      byte4: [gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array],
      float1: [gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT, Float32Array],
      word4: sampler.unsigned
        ? [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT, Uint32Array]
        : [gl.RGBA32I, gl.RGBA_INTEGER, gl.INT, Int32Array],
    }[layout];
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, gl.createTexture());
    for (const [level, texels] of levels.entries()) {
      const [side, data] = [size >> level, Words.from(texels)];
      if (kind === 'array' || kind === '3d') {
        gl.texImage3D(
          target,
          level,
          internal,
          side,
          side,
          kind === '3d' ? Math.max(layers >> level, 1) : layers,
          0,
          format,
          type,
          data,
        );
        continue;
      }
      for (let face = 0; face < layers; face++) {
        const faceTarget = kind === 'cube' ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
        gl.texImage2D(
          faceTarget,
          level,
          internal,
          side,
          side,
          0,
          format,
          type,
          data.subarray((face * data.length) / layers),
        );
      }
    }
    const { magnify = 'linear', minify = 'linear', mipmap = 'linear', minLod, maxLod } = sampler;
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, constant(magnify));
    gl.texParameteri(
      target,
      gl.TEXTURE_MIN_FILTER,
      constant(levels.length > 1 ? `${minify}_mipmap_${mipmap}` : minify),
    );
    if (minLod) gl.texParameterf(target, gl.TEXTURE_MIN_LOD, minLod);
    if (maxLod) gl.texParameterf(target, gl.TEXTURE_MAX_LOD, maxLod);
    if (layout === 'float1') gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  }
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  if (webgl === 2) {
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, Int32Array.from(block), gl.STATIC_DRAW);
  }
  gl.viewport(0, 0, frame, frame);
  gl.depthRange(...depthRange);
  gl.activeTexture(gl.TEXTURE0 + Object.keys(textures).length);
  const transfer = (base) => (base === 'int' ? [gl.RGBA_INTEGER, gl.INT] : [gl.RGBA, gl.FLOAT]);
  const attach = (location, texture) =>
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + location, gl.TEXTURE_2D, texture, 0);

  return programs.map(({ vertex, fragment }) => {
    const program = gl.createProgram();
    for (const [i, source] of [vertex, fragment].entries()) {
      const shader = gl.createShader(i === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader) + source);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    for (const [unit, name] of Object.keys(textures).entries())
      gl.uniform1i(gl.getUniformLocation(program, name), unit);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    const targets = outputs.map((base, location) => {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      const internal = webgl === 1 ? gl.RGBA : base === 'int' ? gl.RGBA32I : gl.RGBA32F;
      gl.texImage2D(gl.TEXTURE_2D, 0, internal, frame, frame, 0, ...transfer(base), null);
      attach(location, texture);
      return texture;
    });
    const buffers = outputs.map((_, location) => gl.COLOR_ATTACHMENT0 + location);
    if (webgl === 2) gl.drawBuffers(buffers);
    else gl.getExtension('WEBGL_draw_buffers').drawBuffersWEBGL(buffers);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    return outputs.map((base, location) => {
      const data = new (base === 'int' ? Int32Array : Float32Array)(4 * frame * frame);
      attach(0, targets[location]);
      gl.readPixels(0, 0, frame, frame, ...transfer(base), data);
      if (gl.getError()) throw new Error(`WebGL refused to draw ${fragment}`);
      return [...data];
    });
  });
}
