// Evaluates GLSL expressions on many inputs, in rastra and in WebGL2, and reads back all 32 bits of each result.

import { createRasterizer } from '../../../src/index.js';
import { HEADER } from './run.js';

/** A picture has a row for each expression, and in it a pixel for each lane. Four pictures hold the four components. */
const LANES = 64;

/**
 * In each lane: `u` and `w` are any bits, `i` and `j` the same as ints, `a`, `b` and `c` floats within ±4, `p` floats
 * from 1/16 up, and `t` floats within ±1. `lane` is the column, and `at` is the pixel's centre.
 */
const library = ({ globals = '', expressions }) => `
  uniform int component;
  uvec4 u, w; ivec4 i, j; vec4 a, b, c, p, t; int lane; vec2 at;
  uvec4 hash(int seed) {
    uvec4 h = (uvec4(4 * seed) + uvec4(1, 2, 3, 4)) * 0x9e3779b9u;
    h = (h ^ h >> 15) * 0x85ebca6bu;
    return h ^ h >> 13;
  }
  vec4 spread(int seed) { return (vec4(hash(seed) >> 20) - 2047.5) / 512.0; }
  uvec4 bits(vec4 x) { return floatBitsToUint(x); }
  uvec4 bits(ivec4 x) { return uvec4(x); }
  uvec4 bits(uvec4 x) { return x; }
  uvec4 bits(bvec4 x) { return uvec4(x); }
  ${globals}
  uvec4 evaluate(int row) {
    u = hash(lane); w = hash(lane + 100); i = ivec4(u); j = ivec4(w);
    a = spread(lane + 200); b = spread(lane + 300); c = spread(lane + 400); p = b * b + 0.0625; t = a / 4.0;
    ${expressions.map((expression, row) => `if (row == ${row}) return bits(${expression});`).join('\n')}
    return uvec4(0);
  }
  vec4 bytesAt(vec2 centre, int row) {
    at = centre; lane = int(at.x);
    return vec4(uvec4(evaluate(row)[component]) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
  }`;

/** Two rows of pixels for each expression keep every quad on one path, as derivatives need. */
function programFor(stage, family) {
  const height = 2 * family.expressions.length;
  const sources =
    stage === 'vertex'
      ? {
          vertex: `${library(family)} flat out vec4 result;
            void main() {
              vec2 centre = vec2(gl_VertexID % ${LANES}, gl_VertexID / ${LANES}) + 0.5;
              result = bytesAt(centre, int(centre.y) / 2);
              gl_Position = vec4(centre / vec2(${LANES}, ${height}) * 2.0 - 1.0, 0, 1);
              gl_PointSize = 1.0;
            }`,
          fragment: 'flat in vec4 result; out vec4 color; void main() { color = result; }',
        }
      : {
          vertex: `out vec2 uv;
            void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0; gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); }`,
          fragment: `in vec2 uv; ${library(family)} out vec4 color;
            void main() { color = bytesAt(gl_FragCoord.xy, int(gl_FragCoord.y) / 2); }`,
        };
  const shape = stage === 'vertex' ? { mode: 'points', count: LANES * height } : { mode: 'triangles', count: 3 };
  return { vertex: HEADER + sources.vertex, fragment: HEADER + sources.fragment, width: LANES, height, ...shape };
}

/** Runs in the page. Gives each component's picture as words, top row first. */
function drawInWebgl({ vertex, fragment, width, height, mode, count }) {
  const gl = new OffscreenCanvas(width, height).getContext('webgl2', { antialias: false });
  const program = gl.createProgram();
  for (const [kind, source] of Object.entries({ VERTEX_SHADER: vertex, FRAGMENT_SHADER: fragment })) {
    const shader = gl.createShader(gl[kind]);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const pictures = [0, 1, 2, 3].map((component) => {
    gl.uniform1i(gl.getUniformLocation(program, 'component'), component);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl[mode.toUpperCase()], 0, count);
    const words = new Uint32Array(width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(words.buffer));
    return Array.from({ length: height }, (_, y) => [...words.subarray(y * width, (y + 1) * width)]).reverse();
  });
  return JSON.stringify(pictures.map((rows) => rows.flat()));
}

/** For each expression, the words of all its lanes and components. */
function byExpression(pictures, { expressions }) {
  const rowsOf = (picture, n) => [...picture.slice(2 * LANES * n, 2 * LANES * (n + 1))];
  return expressions.map((_, n) => Uint32Array.from(pictures.flatMap((picture) => rowsOf(picture, n)))).reverse();
}

export async function evaluateInWebgl(page, stage, family) {
  return byExpression(JSON.parse(await page.evaluate(drawInWebgl, programFor(stage, family))), family);
}

export async function evaluateInRastra(backend, stage, family) {
  const { vertex, fragment, width, height, mode, count } = programFor(stage, family);
  const rasterizer = await createRasterizer({ width, height, backend, threads: 1 });
  const program = rasterizer.createProgram({ vertex, fragment });
  const pictures = [0, 1, 2, 3].map((component) => {
    rasterizer.clear({ color: [0, 0, 0, 0] });
    rasterizer.draw({ program, mode, count, uniforms: { component } });
    return new Uint32Array(rasterizer.readPixels().data.buffer);
  });
  rasterizer.dispose();
  return byExpression(pictures, family);
}
