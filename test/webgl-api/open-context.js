// A context on a canvas whose events, tasks and warnings a test can see.

import { onTestFinished } from 'vitest';
import { createContextHandle } from '../../src/webgl/context.js';

export function openContext({ version = 2, backend = 'wasm', size = 4, attributes = { antialias: false } } = {}) {
  const tasks = [];
  const warnings = [];
  const events = [];
  const host = {
    canvas: { width: size, height: size },
    changed() {},
    dispatch: (type) => events.push(type) > 0,
    later: (task) => tasks.push(task),
    warn: (message) => warnings.push(message),
    isImageSource: (value) => Boolean(value?.isImage),
    pixelsOf: (source) => ({ ...source, premultiplied: false, isBitmap: false }),
  };
  const handle = createContextHandle(version, host, attributes, { backend, threads: 1, timeLimit: 60 });
  onTestFinished(() => handle.destroy());
  function nextTask() {
    for (const task of tasks.splice(0)) task();
  }
  return { gl: handle.gl, handle, warnings, events, nextTask };
}

/** Links a program and makes it current. */
export function useProgram(gl, vertex, fragment, captured) {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  if (captured) gl.transformFeedbackVaryings(program, captured, gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  return program;
}

export function boundBuffer(gl, target, contents) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, contents, gl.STATIC_DRAW);
  return buffer;
}

/** Gives attribute 0 a triangle that covers the viewport. */
export function coverViewport(gl) {
  const buffer = boundBuffer(gl, gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3));
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  return buffer;
}
