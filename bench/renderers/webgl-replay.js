/**
 * Replays the packed workload in the page's file input: the WebGL2 twin of llvmpipe.c. Playwright sends this function to
 * the page as text, so it can use nothing from outside itself.
 */
export async function replayInWebgl({ OP, frames }) {
  const packed = await document.querySelector('input').files[0].arrayBuffer();
  const words = new Int32Array(packed);
  let cursor = 0;
  const word = () => words[cursor++];
  const bytes = () => {
    const view = new Uint8Array(packed, (cursor + 1) * 4, words[cursor]);
    cursor += 2 + (view.length >> 2);
    return view;
  };
  const text = () => new TextDecoder().decode(bytes());
  const table = (read) => Array.from({ length: word() }, (_, i) => read(i));

  const gl = new OffscreenCanvas(1, 1).getContext('webgl2', { antialias: false, depth: false });
  if (!gl) throw new Error('no WebGL2 context');
  const width = word();
  const height = word();
  const samples = word();
  const stencil = word();
  gl.getExtension('EXT_color_buffer_float');

  const buffers = table(() => {
    const target = word();
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, bytes(), gl.STATIC_DRAW);
    return buffer;
  });
  const textures = table(() => {
    const w = word();
    const h = word();
    const minify = word();
    const magnify = word();
    const wrap = word();
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minify);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magnify);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap);
    const texels = bytes();
    if (texels.length === 0) {
      const framebuffer = gl.createFramebuffer();
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA16F, w, h);
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      return { texture, framebuffer, width: w, height: h };
    }
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, w, h, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    if (minify === gl.LINEAR_MIPMAP_LINEAR) gl.generateMipmap(gl.TEXTURE_2D);
    return { texture };
  });
  const programs = table(() => {
    const program = gl.createProgram();
    for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, text());
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    }
    table((i) => gl.bindAttribLocation(program, i, text()));
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    gl.useProgram(program);
    table((unit) => gl.uniform1i(gl.getUniformLocation(program, text()), unit));
    return program;
  });
  const setters = {
    [gl.FLOAT]: '1fv',
    [gl.FLOAT_VEC2]: '2fv',
    [gl.FLOAT_VEC3]: '3fv',
    [gl.FLOAT_VEC4]: '4fv',
    [gl.FLOAT_MAT2]: 'Matrix2fv',
    [gl.FLOAT_MAT3]: 'Matrix3fv',
    [gl.FLOAT_MAT4]: 'Matrix4fv',
    [gl.BOOL]: '1iv',
    [gl.INT]: '1iv',
    [gl.INT_VEC2]: '2iv',
    [gl.INT_VEC3]: '3iv',
    [gl.INT_VEC4]: '4iv',
  };
  const uniforms = table(() => {
    const program = programs[word()];
    const name = text();
    const location = gl.getUniformLocation(program, name);
    if (!location) return () => {};
    const { type } = gl.getActiveUniform(program, gl.getUniformIndices(program, [name])[0]);
    if (!setters[type]) throw new Error(`unsupported uniform type 0x${type.toString(16)}`);
    return gl[`uniform${setters[type]}`].bind(gl, location, ...(setters[type].startsWith('Matrix') ? [false] : []));
  });
  const vaos = table(() => {
    const vao = gl.createVertexArray();
    gl.bindVertexArray(vao);
    table((i) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffers[word()]);
      gl.vertexAttribPointer(i, word(), gl.FLOAT, false, 0, 0);
      gl.enableVertexAttribArray(i);
    });
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[word()] ?? null);
    return vao;
  });
  const commands = table(() => ({
    op: word(),
    a: word(),
    b: word(),
    values: new Float32Array(bytes().slice().buffer),
  }));

  function createFramebuffer(samples, withDepth) {
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    const attachments = [
      [gl.RGBA8, gl.COLOR_ATTACHMENT0],
      stencil ? [gl.DEPTH24_STENCIL8, gl.DEPTH_STENCIL_ATTACHMENT] : [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT],
    ];
    for (const [format, point] of attachments.slice(0, withDepth ? 2 : 1)) {
      const storage = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, storage);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples > 1 ? samples : 0, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, storage);
    }
    if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE)
      throw new Error('incomplete framebuffer');
    return framebuffer;
  }

  function drawInto(target) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, target.framebuffer);
    gl.viewport(0, 0, target.width, target.height);
  }

  function replay() {
    for (const { op, a, b, values } of commands) {
      switch (op) {
        case OP.CLEAR:
          gl.clearColor(...values);
          gl.clear(a);
          break;
        case OP.PROGRAM:
          gl.useProgram(programs[a]);
          break;
        case OP.VAO:
          gl.bindVertexArray(vaos[a]);
          break;
        case OP.TEXTURE:
          gl.activeTexture(gl.TEXTURE0 + a);
          gl.bindTexture(gl.TEXTURE_2D, textures[b].texture);
          break;
        case OP.TOGGLE:
          gl[b ? 'enable' : 'disable'](a);
          break;
        case OP.DEPTH_MASK:
          gl.depthMask(a);
          break;
        case OP.UNIFORM:
          uniforms[a](values);
          break;
        case OP.ELEMENTS:
          gl.drawElements(gl.TRIANGLES, a, gl.UNSIGNED_INT, 0);
          break;
        case OP.ARRAYS:
          gl.drawArrays(gl.TRIANGLES, 0, a);
          break;
        case OP.DEPTH_FUNC:
          gl.depthFunc(a);
          break;
        case OP.COLOR_MASK:
          gl.colorMask(...values);
          break;
        case OP.STENCIL_FUNC:
          gl.stencilFunc(a, b, 255);
          break;
        case OP.STENCIL_OP:
          gl.stencilOp(gl.KEEP, gl.KEEP, a);
          break;
        case OP.REWRITE:
          gl.bindBuffer(gl.ARRAY_BUFFER, buffers[a]);
          gl.bufferSubData(gl.ARRAY_BUFFER, 0, values);
          break;
        case OP.TARGET:
          drawInto(textures[a] ?? screen);
          break;
      }
    }
  }

  const resolved = samples > 1 && createFramebuffer(1, false);
  const screen = { framebuffer: createFramebuffer(samples, true), width, height };
  gl.disable(gl.DITHER);
  gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

  const pixels = new Uint8Array(width * height * 4);
  const times = [];
  while (times.length < frames) {
    const start = performance.now();
    replay();
    if (resolved) {
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, resolved);
      gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, resolved);
    }
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    times.push(performance.now() - start);
  }
  const error = gl.getError();
  if (error) throw new Error(`GL error 0x${error.toString(16)}`);

  const renderer = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  return { renderer, times, pixels };
}
