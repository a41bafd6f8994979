// rastra's API on top of WebGL2, just enough to be an oracle. It runs in the page, so it may use nothing outside itself.

/** Replays the calls that `record` noted, and returns what each read gave, top row first. */
export function replay(json) {
  globalThis.oracleCanvas ??= new OffscreenCanvas(1, 1);
  const gl = globalThis.oracleCanvas.getContext('webgl2');
  gl.getExtension('EXT_color_buffer_float');
  gl.getExtension('OES_texture_float_linear');

  const COMPARISONS = ['never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always'];
  const comparison = (name) => gl.NEVER + COMPARISONS.indexOf(name);
  const constant = (name) => gl[name.toUpperCase().replace('-', '_')];
  const toggle = (capability, on) => (on ? gl.enable(capability) : gl.disable(capability));
  const WRAPS = { repeat: gl.REPEAT, clamp: gl.CLAMP_TO_EDGE, mirror: gl.MIRRORED_REPEAT };
  const FILTERS = { nearest: ['nearest', 'none'], bilinear: ['linear', 'none'], trilinear: ['linear', 'linear'] };
  const FORMATS = {
    rgba8: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE],
    srgba8: [gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE],
    rgba32f: [gl.RGBA32F, gl.RGBA, gl.FLOAT],
    depth: [gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT],
  };
  const BLENDS = {
    none: [gl.ONE, gl.ZERO, gl.ONE, gl.ZERO],
    alpha: [gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA],
    premultiplied: [gl.ONE, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA],
    additive: [gl.SRC_ALPHA, gl.ONE, gl.ONE, gl.ONE],
  };
  const TYPES = {
    Int8Array: gl.BYTE,
    Uint8Array: gl.UNSIGNED_BYTE,
    Int16Array: gl.SHORT,
    Uint16Array: gl.UNSIGNED_SHORT,
    Int32Array: gl.INT,
    Uint32Array: gl.UNSIGNED_INT,
    Float32Array: gl.FLOAT,
  };
  const UNIFORMS = { [gl.FLOAT]: 'uniform1f', [gl.FLOAT_VEC4]: 'uniform4fv' };

  function createTexture(options) {
    const { width, height, data, cube, format = 'rgba8', mipmaps, wrap = 'repeat', compare = 'less-equal' } = options;
    const [texel, mip] = FILTERS[options.filter ?? (format === 'depth' ? 'nearest' : 'trilinear')];
    const { magFilter = texel, minFilter = texel, mipFilter = mip, wrapS = wrap, wrapT = wrap } = options;
    const [internal, layout, type] = FORMATS[format];
    const kind = cube ? gl.TEXTURE_CUBE_MAP : gl.TEXTURE_2D;
    const side = (face) => (cube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : kind);
    const levels = mipFilter === 'none' ? 1 : 1 + (mipmaps?.length ?? Math.floor(Math.log2(Math.max(width, height))));
    const handle = gl.createTexture();
    gl.bindTexture(kind, handle);
    gl.texStorage2D(kind, levels, internal, width, height);
    const minify = mipFilter === 'none' ? minFilter : `${minFilter}_mipmap_${mipFilter}`;
    gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, constant(minify));
    gl.texParameteri(kind, gl.TEXTURE_MAG_FILTER, constant(magFilter));
    gl.texParameteri(kind, gl.TEXTURE_WRAP_S, WRAPS[wrapS]);
    gl.texParameteri(kind, gl.TEXTURE_WRAP_T, WRAPS[wrapT]);
    gl.texParameteri(kind, gl.TEXTURE_COMPARE_FUNC, comparison(compare));
    const bind = () => gl.bindTexture(kind, handle);
    const changed = () => levels > 1 && !mipmaps && gl.generateMipmap(kind);
    function update({ data, x = 0, y = 0, face = 0, level = 0, ...size }) {
      const [w, h] = [size.width ?? Math.max(1, width >> level), size.height ?? Math.max(1, height >> level)];
      bind();
      gl.texSubImage2D(side(face), level, x, y, w, h, layout, type, data);
      changed();
    }
    for (const [level, faces] of (data ? [data, ...(mipmaps ?? [])] : []).entries()) {
      for (const [face, data] of (cube ? faces : [faces]).entries()) update({ data, face, level });
    }
    return { handle, kind, side, bind, changed, update };
  }

  function createRenderTarget({ samples = 1, cube, color, depth, ...size }) {
    const attachments = [gl.COLOR_ATTACHMENT0, gl.DEPTH_ATTACHMENT];
    const target = { color: {}, depth: {} };
    let faces;
    function createBuffers(samples) {
      const framebuffer = gl.createFramebuffer();
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      for (const [i, [format]] of [FORMATS.rgba8, FORMATS.depth].entries()) {
        const buffer = gl.createRenderbuffer();
        gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, target.width, target.height);
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachments[i], gl.RENDERBUFFER, buffer);
      }
      return framebuffer;
    }
    function createFace(face) {
      const resolved = gl.createFramebuffer();
      gl.bindFramebuffer(gl.FRAMEBUFFER, resolved);
      for (const [i, { side, handle }] of [target.color, target.depth].entries()) {
        gl.framebufferTexture2D(gl.FRAMEBUFFER, attachments[i], side(face), handle, 0);
      }
      // Chromium garbles a resolve that goes straight into a cube's face.
      return samples > 1
        ? { resolved, drawn: createBuffers(samples), between: createBuffers(0) }
        : { resolved, drawn: resolved };
    }
    target.resize = (width, height) => {
      Object.assign(target, { width, height });
      const shape = { width, height, cube, wrap: 'clamp' };
      Object.assign(target.color, createTexture({ ...shape, filter: 'bilinear', ...color }));
      Object.assign(target.depth, createTexture({ ...shape, format: 'depth', ...depth, mipFilter: 'none' }));
      faces = Array.from({ length: cube ? 6 : 1 }, (_, face) => createFace(face));
      for (const face of faces.keys()) clear({ target, face, color: [0, 0, 0, 0] });
    };
    /** Runs `work` on a face, then brings the textures up to date. */
    target.change = (face, scissor, work) => {
      const { width, height } = target;
      gl.bindFramebuffer(gl.FRAMEBUFFER, faces[face].drawn);
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(...fromBottom(target, scissor));
      work();
      gl.disable(gl.SCISSOR_TEST);
      const both = gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT;
      for (const next of samples > 1 ? [faces[face].between, faces[face].resolved] : []) {
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, next);
        gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, both, gl.NEAREST);
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, next);
      }
      target.color.bind();
      target.color.changed();
    };
    target.read = (face, data, type) => {
      const { width, height } = target;
      gl.bindFramebuffer(gl.FRAMEBUFFER, faces[face].resolved);
      gl.readPixels(0, 0, width, height, gl.RGBA, type, data);
      const row = (y) => [...data.subarray(4 * width * y, 4 * width * (y + 1))];
      return Array.from({ length: height }, (_, y) => row(height - 1 - y)).flat();
    };
    target.readPixels = (_, face = 0) => {
      const bytes = target.read(face ?? 0, new Uint8Array(4 * target.width * target.height), gl.UNSIGNED_BYTE);
      reads.push(bytes.join());
    };
    target.resize(size.width, size.height);
    return target;
  }

  function fromBottom(target, { x = 0, y = 0, width, height } = target) {
    return [x, target.height - y - height, width, height];
  }

  function clear({ color = [0, 0, 0, 1], depth = 1, scissor, target = frame, face = 0 } = {}) {
    target.change(face, scissor, () => {
      gl.colorMask(true, true, true, true);
      gl.depthMask(true);
      if (color) gl.clearBufferfv(gl.COLOR, 0, color);
      if (depth !== false) gl.clearBufferfv(gl.DEPTH, 0, [depth]);
    });
  }

  function createProgram(sources) {
    const program = gl.createProgram();
    for (const [stage, source] of Object.entries(sources)) {
      const shader = gl.createShader(constant(`${stage}_shader`));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    return program;
  }

  function createGeometry({ attributes, indices }) {
    const buffers = {};
    function upload(name, kind, data, byte) {
      buffers[name] ??= gl.createBuffer();
      gl.bindBuffer(kind, buffers[name]);
      if (byte === undefined) gl.bufferData(kind, data, gl.DYNAMIC_DRAW);
      else gl.bufferSubData(kind, byte, data);
    }
    for (const [name, { data }] of Object.entries(attributes)) upload(name, gl.ARRAY_BUFFER, data);
    if (indices) upload('indices', gl.ELEMENT_ARRAY_BUFFER, Uint32Array.from(indices));
    const { data, size, stride = size } = attributes.position;
    return {
      count: indices?.length ?? data.length / stride,
      indexed: Boolean(indices),
      updateIndices: (data, first = 0) => upload('indices', gl.ELEMENT_ARRAY_BUFFER, Uint32Array.from(data), 4 * first),
      updateAttribute(name, data, first = 0) {
        const { size, stride = size } = attributes[name];
        upload(name, gl.ARRAY_BUFFER, data, first * stride * data.BYTES_PER_ELEMENT);
      },
      bind(program) {
        gl.bindVertexArray(gl.createVertexArray());
        gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers.indices ?? null);
        for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES); i++) {
          const { name, type } = gl.getActiveAttrib(program, i);
          if (name.startsWith('gl_')) continue;
          const { data, size, normalized = false, stride = size, offset = 0, divisor = 0 } = attributes[name];
          const at = gl.getAttribLocation(program, name);
          const layout = [stride * data.BYTES_PER_ELEMENT, offset * data.BYTES_PER_ELEMENT];
          const stored = TYPES[data.constructor.name];
          gl.bindBuffer(gl.ARRAY_BUFFER, buffers[name]);
          gl.enableVertexAttribArray(at);
          gl.vertexAttribDivisor(at, divisor);
          if (type === gl.INT_VEC4 || type === gl.UNSIGNED_INT_VEC4)
            gl.vertexAttribIPointer(at, size, stored, ...layout);
          else gl.vertexAttribPointer(at, size, stored, normalized, ...layout);
        }
      },
    };
  }

  function setUniforms(program, uniforms) {
    for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); i++) {
      const { name, type } = gl.getActiveUniform(program, i);
      const [location, value] = [gl.getUniformLocation(program, name), uniforms[name]];
      if (!value?.bind) {
        gl[UNIFORMS[type]](location, value);
        continue;
      }
      const compares = type === gl.SAMPLER_2D_SHADOW || type === gl.SAMPLER_CUBE_SHADOW;
      gl.activeTexture(gl.TEXTURE1 + i);
      value.bind();
      gl.texParameteri(value.kind, gl.TEXTURE_COMPARE_MODE, compares ? gl.COMPARE_REF_TO_TEXTURE : gl.NONE);
      gl.uniform1i(location, 1 + i);
    }
    gl.activeTexture(gl.TEXTURE0);
  }

  function draw({ program, geometry, uniforms = {}, target = frame, face = 0, ...state }) {
    const { mode = 'triangles', first = 0, count = geometry.count - first, instances = 1 } = state;
    const { cull = 'back', frontFace = 'ccw', depthTest = true, depthWrite = true, blend = 'none' } = state;
    gl.useProgram(program);
    geometry.bind(program);
    setUniforms(program, uniforms);
    gl.viewport(...fromBottom(target, state.viewport));
    toggle(gl.CULL_FACE, cull !== 'none');
    gl.cullFace(cull === 'front' ? gl.FRONT : gl.BACK);
    gl.frontFace(constant(frontFace));
    toggle(gl.DEPTH_TEST, depthTest);
    gl.depthFunc(typeof depthTest === 'string' ? comparison(depthTest) : gl.LESS);
    gl.depthMask(depthWrite);
    toggle(gl.POLYGON_OFFSET_FILL, state.polygonOffset);
    gl.polygonOffset(state.polygonOffset?.factor ?? 0, state.polygonOffset?.units ?? 0);
    toggle(gl.BLEND, blend !== 'none');
    gl.blendFuncSeparate(...BLENDS[blend]);
    gl.colorMask(...(state.colorMask ?? [true, true, true, true]));
    target.change(face, state.scissor, () => {
      if (state.wireframe) for (let at = 0; at < count; at += 3) gl.drawArrays(gl.LINE_LOOP, first + at, 3);
      else if (geometry.indexed) gl.drawElementsInstanced(constant(mode), count, gl.UNSIGNED_INT, 4 * first, instances);
      else gl.drawArraysInstanced(constant(mode), first, count, instances);
    });
  }

  /** WebGL cannot read depth, so a shader spells it out: 24 bits, in red, green and blue. */
  function readDepth() {
    const target = createRenderTarget({ width: frame.width, height: frame.height });
    const program = createProgram({
      vertex: '#version 300 es\nin vec4 position; void main() { gl_Position = position; }',
      fragment: `#version 300 es
        precision highp float; precision highp int; uniform highp sampler2D depth; out vec4 color;
        void main() {
          uint bits = uint(texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r * 16777215.);
          color = vec4(uvec4(bits >> 16, bits >> 8, bits, 255) & 255u) / 255.;
        }`,
    });
    const position = { data: Float32Array.of(-1, -1, 3, -1, -1, 3), size: 2 };
    draw({ program, geometry: createGeometry({ attributes: { position } }), uniforms: { depth: frame.depth }, target });
    target.readPixels();
  }

  const reads = [];
  const { options, calls } = JSON.parse(json, (_, value) =>
    value?.typedArray ? globalThis[value.typedArray].from(value.values) : value,
  );
  const frame = createRenderTarget(options);
  const { resize, readPixels } = frame;
  const makers = { createProgram, createGeometry, createTexture, createRenderTarget };
  const objects = [{ ...makers, clear, draw, resize, readPixels, readDepth }];
  function resolve(value) {
    if (value?.object !== undefined) return value.part ? objects[value.object][value.part] : objects[value.object];
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, resolve(field)]));
  }
  for (const { on, method, args } of calls) {
    objects.push(objects[on][method](...args.map(resolve)));
    const error = gl.getError();
    if (error) throw new Error(`WebGL error 0x${error.toString(16)} in ${method}`);
  }
  return reads;
}
