import { describe, expect, test } from 'vitest';
import { WebGL2RenderingContext, WebGLBuffer, WebGLRenderingContext } from '../../src/webgl/classes.js';
import { boundBuffer, coverViewport, openContext, useProgram } from './open-context.js';

const VERTEX = 'attribute vec4 position; void main() { gl_Position = position; }';
const TINTED = 'uniform highp vec4 tint; void main() { gl_FragColor = tint; }';
const es300 = (source) => `#version 300 es\nprecision highp float;\n${source}`;
const WHITE = es300('out vec4 color; void main() { color = vec4(1); }');
const firstPixel = (handle) => [...handle.readPicture().data.subarray(0, 4)];

describe('interfaces', () => {
  test('are shaped as WebIDL has them', () => {
    const { gl } = openContext();
    expect(gl).toBeInstanceOf(WebGL2RenderingContext);
    expect(gl).not.toBeInstanceOf(WebGLRenderingContext);
    expect(Reflect.ownKeys(gl)).toEqual([]);
    expect(WebGLRenderingContext.TRIANGLES).toBe(4);
    expect(WebGLRenderingContext.prototype.createQuery).toBeUndefined();
    expect(`${gl.createBuffer()}`).toBe('[object WebGLBuffer]');
    expect(() => new WebGLBuffer()).toThrow(TypeError);
  });

  test('convert arguments, and refuse those of another type', () => {
    const { gl } = openContext();
    gl.viewport('1', 2.9, 2 ** 32 + 3, { valueOf: () => 4 });
    expect([...gl.getParameter(gl.VIEWPORT)]).toEqual([1, 2, 3, 4]);
    expect(() => gl.viewport(1, 2, 3)).toThrow(TypeError);
    expect(() => gl.bindBuffer(gl.ARRAY_BUFFER, gl.createProgram())).toThrow(/argument 2/);
    expect(() => gl.linkProgram(null)).toThrow(TypeError);
    expect(() => gl.flush.call({})).toThrow(TypeError);
  });

  test('record each kind of error once, and say why', () => {
    const { gl, warnings } = openContext();
    gl.enable(1);
    gl.enable(2);
    gl.lineWidth(0);
    expect([gl.getError(), gl.getError(), gl.getError()]).toEqual([gl.INVALID_ENUM, gl.INVALID_VALUE, gl.NO_ERROR]);
    expect(warnings[0]).toBe('WebGL: INVALID_ENUM: enable: 0x0001 is not a valid capability');
  });

  test('unlock an enum only with its extension', () => {
    const { gl } = openContext({ version: 1 });
    gl.blendEquation(0x8007);
    expect(gl.getError()).toBe(gl.INVALID_ENUM);
    gl.blendEquation(gl.getExtension('ext_BLEND_minmax').MIN_EXT);
    expect(gl.getParameter(gl.BLEND_EQUATION)).toBe(0x8007);
  });
});

describe('objects', () => {
  test('a deleted buffer lives on in a vertex array that is not bound', () => {
    const { gl, handle } = openContext();
    gl.uniform4f(gl.getUniformLocation(useProgram(gl, VERTEX, TINTED), 'tint'), 0, 1, 0, 1);
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    const buffer = coverViewport(gl);
    gl.bindVertexArray(null);
    gl.deleteBuffer(buffer);
    gl.bindVertexArray(array);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    expect(gl.isBuffer(buffer)).toBe(false);
    expect(firstPixel(handle)).toEqual([0, 255, 0, 255]);
  });

  test('a deleted program lasts while it is current', () => {
    const { gl } = openContext();
    const program = useProgram(gl, VERTEX, TINTED);
    gl.deleteProgram(program);
    expect(gl.getProgramParameter(program, gl.DELETE_STATUS)).toBe(true);
    gl.useProgram(null);
    expect(gl.isProgram(program)).toBe(false);
  });

  test('an endless shader loses the context, which can be restored without its objects', () => {
    const { gl, handle, events, nextTask } = openContext();
    const losing = gl.getExtension('WEBGL_lose_context');
    const endless = es300('out vec4 color; void main() { while (gl_FragCoord.x > 0.0) color += 1.0; }');
    useProgram(gl, es300('in vec4 position; void main() { gl_Position = position; }'), endless);
    const buffer = coverViewport(gl);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    expect(firstPixel(handle)).toEqual([0, 0, 0, 0]);
    expect([gl.getError(), gl.getError()]).toEqual([gl.CONTEXT_LOST_WEBGL, gl.NO_ERROR]);
    expect(gl.getParameter(gl.VIEWPORT)).toBeNull();
    nextTask();
    losing.restoreContext();
    nextTask();
    expect(events).toEqual(['webglcontextlost', 'webglcontextrestored']);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    expect(gl.getError()).toBe(gl.INVALID_OPERATION);
  });

  test('a buffer that memory cannot hold keeps what it had', () => {
    const { gl } = openContext();
    boundBuffer(gl, gl.ARRAY_BUFFER, 8);
    gl.bufferData(gl.ARRAY_BUFFER, 2 ** 31 - 1, gl.STATIC_DRAW);
    expect(gl.getError()).toBe(gl.OUT_OF_MEMORY);
    expect(gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE)).toBe(8);
  });
});

test('uniforms are set from any element on, and transposed', () => {
  const { gl } = openContext();
  const vertex = es300(`uniform float weights[3]; uniform mat2x3 turn; uniform bvec2 flags;
    void main() { gl_Position = vec4(turn * vec2(flags), weights[1]); }`);
  const program = useProgram(gl, vertex, WHITE);
  const at = (name) => gl.getUniformLocation(program, name);
  gl.uniform1fv(at('weights[1]'), [9, 5, 6, 7], 1);
  gl.uniformMatrix2x3fv(at('turn'), true, [1, 2, 3, 4, 5, 6]);
  gl.uniform2f(at('flags'), 0, 0.5);
  expect([0, 1, 2].map((index) => gl.getUniform(program, at(`weights[${index}]`)))).toEqual([0, 5, 6]);
  expect([...gl.getUniform(program, at('turn'))]).toEqual([1, 3, 5, 2, 4, 6]);
  expect(gl.getUniform(program, at('flags'))).toEqual([false, true]);
  expect(at('weights[3]')).toBeNull();
  gl.uniform1i(at('weights'), 1);
  expect(gl.getError()).toBe(gl.INVALID_OPERATION);
});

describe.each(['wasm', 'js'])('draws on %s', (backend) => {
  test('read nothing past a buffer', () => {
    const { gl, warnings } = openContext({ backend });
    useProgram(gl, VERTEX, TINTED);
    coverViewport(gl);
    boundBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2, 3));
    const errorOf = (_) => gl.getError();
    expect(errorOf(gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0))).toBe(gl.NO_ERROR);
    expect(errorOf(gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 1))).toBe(gl.INVALID_OPERATION);
    expect(errorOf(gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 2))).toBe(gl.INVALID_OPERATION);
    expect(errorOf(gl.drawArrays(gl.TRIANGLE_STRIP, 1, 2 ** 31 - 1))).toBe(gl.INVALID_OPERATION);
    expect(warnings[0]).toContain('reads 4 vertices, but attribute "position" has 3');
  });

  test('capture instances with a uniform block, and answer a query only in a later task', () => {
    const { gl, nextTask } = openContext({ backend });
    const vertex = es300(`in float start; uniform Steps { float step; }; out float value;
      void main() { value = start + step * float(gl_VertexID); }`);
    useProgram(gl, vertex, WHITE, ['value']);
    boundBuffer(gl, gl.ARRAY_BUFFER, Float32Array.of(100, 200));
    gl.vertexAttribPointer(0, 1, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(0, 1);
    gl.enableVertexAttribArray(0);
    const steps = boundBuffer(gl, gl.UNIFORM_BUFFER, Float32Array.of(0, 0, 0, 0, 3, 0, 0, 0));
    gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, steps, 16, 16);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, boundBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 20));
    const query = gl.createQuery();
    gl.beginQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    gl.beginTransformFeedback(gl.POINTS);
    gl.drawArraysInstanced(gl.POINTS, 1, 2, 2);
    gl.drawArrays(gl.POINTS, 0, 2);
    expect(gl.getError()).toBe(gl.INVALID_OPERATION);
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 4, gl.STATIC_DRAW);
    expect(gl.getError()).toBe(gl.INVALID_OPERATION);
    gl.drawArrays(gl.POINTS, 0, 1);
    gl.endTransformFeedback();
    gl.endQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    const captured = new Float32Array(5);
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, captured);
    expect([...captured]).toEqual([103, 106, 203, 206, 100]);
    expect(gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)).toBe(false);
    nextTask();
    expect(gl.getQueryParameter(query, gl.QUERY_RESULT)).toBe(5);
  });

  test('number each draw of a multi-draw', () => {
    const { gl, handle } = openContext({ backend, version: 1 });
    const multi = gl.getExtension('WEBGL_multi_draw');
    const vertex = `#extension GL_ANGLE_multi_draw : require
      attribute vec4 position; varying float id; void main() { id = float(gl_DrawID); gl_Position = position; }`;
    useProgram(gl, vertex, 'varying highp float id; void main() { gl_FragColor = vec4(id / 5.0, 0, 0, 1); }');
    coverViewport(gl);
    multi.multiDrawArraysWEBGL(gl.TRIANGLES, [0, 0, 0], 0, [9, 3, 0, 3], 1, 3);
    expect(firstPixel(handle)).toEqual([102, 0, 0, 255]);
  });
});
