// Every form of texture call, against Chromium's WebGL2.

import { expect, test } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import { describeInChromium } from '../support/browser.js';
import { BACKENDS, COVERING_TRIANGLE, COVERING_VERTEX, HEADER } from './support/run.js';

const FRAME = 48;
const SIZE = 16;
const LEVELS = 5;

/** Waves that differ by face and level, so that reading the wrong one shows. */
const colors = (face, level) => {
  const size = SIZE >> level;
  return Array.from({ length: 4 * size * size }, (_, i) => {
    const [x, y] = [(i >> 2) % size, Math.floor(i / 4 / size)];
    return Math.round([128 + 100 * Math.sin(x + face), 128 + 100 * Math.cos(y + 2 * face), 50 * level, 255][i & 3]);
  });
};
const depths = (face) => Array.from({ length: SIZE * SIZE }, (_, i) => ((i * 7 + face * 3) % 11) / 10.3 + 0.013);
const facesOf = (count, make) => Array.from({ length: count }, (_, face) => make(face));
const levelsOf = (faces) => Array.from({ length: LEVELS }, (_, level) => facesOf(faces, (face) => colors(face, level)));

/** For each sampler, its texels by level and face. */
const TEXTURES = {
  map: levelsOf(1),
  nearestLevel: levelsOf(1),
  cube: levelsOf(6),
  shadow: [facesOf(1, depths)],
  cubeShadow: [facesOf(6, depths)],
};

/**
 * SwiftShader only estimates a cube map's level, and shifts both blended levels by one distance. For such calls a
 * second expression spells out the specification's rule, and WebGL2 runs that.
 */
const CALLS = [
  'texture(map, p * 7.0)',
  'texture(map, p * 3.0, 2.0)',
  'textureProj(map, vec3(p, 0.2))',
  'textureProj(map, vec4(p, 9, 0.2))',
  'textureLod(map, p, 3.0 * p.x)',
  'textureGrad(map, p, vec2(0.3 * p.y, 0), vec2(0, 0.1))',
  'textureOffset(map, p, ivec2(3, -2))',
  'textureLodOffset(map, p, floor(3.9 * p.x), ivec2(1, -2))',
  [
    'textureLodOffset(map, p, 1.0 + p.x, ivec2(1, -2))',
    'mix(textureLodOffset(map, p, 1.0, ivec2(1, -2)), textureLodOffset(map, p, 2.0, ivec2(1, -2)), p.x)',
  ],
  'textureProjGradOffset(map, vec3(p, 2), vec2(0.25, 0), vec2(0), ivec2(-1, 1))',
  'textureProjLod(map, vec3(p, 2), 1.0)',
  'textureProjOffset(map, vec3(p, 2), ivec2(-8, 7), -1.0)',
  'textureProjLodOffset(map, vec4(p, 9, 2), 1.0, ivec2(2, 3))',
  'textureProjGrad(map, vec4(p, 9, 2), vec2(0.3 * p.x, 0), vec2(0))',
  'textureGradOffset(map, p, vec2(0), vec2(0, 0.125), ivec2(3, 1))',
  'textureLod(nearestLevel, p, 3.0 * p.x)',
  'textureLodOffset(nearestLevel, p, 3.0 * p.x, ivec2(1, -2))',
  'texelFetch(map, ivec2(p * 8.0), 1)',
  'texelFetchOffset(map, ivec2(p * 8.0), 0, ivec2(5, 2))',
  'vec4(textureSize(map, 2), textureSize(cube, 0)) / 16.0',
  ['texture(cube, direction)', 'textureLod(cube, direction, cubeLevel(direction, dFdx(direction), dFdy(direction)))'],
  [
    'texture(cube, direction, 1.5)',
    'textureLod(cube, direction, cubeLevel(direction, dFdx(direction), dFdy(direction)) + 1.5)',
  ],
  'textureLod(cube, direction, 1.0)',
  ['textureGrad(cube, direction, p.xyx, p.yxx)', 'textureLod(cube, direction, cubeLevel(direction, p.xyx, p.yxx))'],
  'vec4(texture(shadow, vec3(p, 0.5)))',
  'vec4(textureProjOffset(shadow, vec4(p, 1, 2), ivec2(2, 1)))',
  'vec4(texture(shadow, vec3(p, 0.3), 1.0), textureProj(shadow, vec4(p, 1, 2)), textureLod(shadow, p.xyx, 0.0), 1)',
  'vec4(textureOffset(shadow, p.xyy, ivec2(-3, 1)), textureLodOffset(shadow, p.yxx, 0.0, ivec2(1, 4)), 0, 1)',
  'vec4(textureProjLod(shadow, vec4(p, 1, 2), 0.0), textureProjLodOffset(shadow, vec4(p, 1, 3), 0.0, ivec2(2)), 0, 1)',
  'vec4(textureGrad(shadow, p.xyx, p, p), textureGradOffset(shadow, p.xyy, p, p, ivec2(5, -5)), 0, 1)',
  'vec4(textureProjGrad(shadow, vec4(p, 1, 2), p, p), textureProjGradOffset(shadow, vec4(p, 1, 3), p, p, ivec2(1)), 0, 1)',
  'vec4(textureSize(shadow, 0), textureSize(cubeShadow, 0)) / 32.0',
  'vec4(texture(cubeShadow, vec4(direction, p.x), 1.0), textureGrad(cubeShadow, vec4(direction, 0.4), p.xyx, p.yxx), 0, 1)',
  'vec4(texture(cubeShadow, vec4(direction, 0.5)))',
  'vec4(dFdx(p.x * p.x), dFdy(p.y * p.y), fwidth(p.x - p.y), 1) * 20.0',
].map((entry) => [entry].flat());

const fragmentFor = (call) => `${HEADER}
  uniform highp sampler2D map, nearestLevel; uniform highp samplerCube cube;
  uniform highp sampler2DShadow shadow; uniform highp samplerCubeShadow cubeShadow;
  out vec4 color;
  float cubeLevel(vec3 d, vec3 dx, vec3 dy) {
    vec3 axis = step(max(abs(d.yzx), abs(d.zxy)), abs(d)), onFace = d / dot(d, axis);
    vec3 right = d + 0.001 * dx, up = d + 0.001 * dy;
    float longer = max(distance(right / dot(right, axis), onFace), distance(up / dot(up, axis), onFace));
    return log2(longer / 0.001 * ${SIZE / 2}.0);
  }
  void main() {
    vec2 p = gl_FragCoord.xy / ${FRAME}.0, turn = p * vec2(6.2, 3.1) - vec2(0, 1.53);
    vec3 direction = 2.0 * vec3(cos(turn.x) * cos(turn.y), sin(turn.y), sin(turn.x) * cos(turn.y));
    color = ${call};
  }`;

/** Runs in the page. Gives the pixels for each fragment shader, top row first. */
function drawInWebgl({ vertex, fragments, textures, frame, size }) {
  const gl = new OffscreenCanvas(frame, frame).getContext('webgl2', { antialias: false });
  for (const [unit, [name, levels]] of Object.entries(textures).entries()) {
    const [isCube, isDepth] = [levels[0].length === 6, levels.length === 1];
    const target = isCube ? gl.TEXTURE_CUBE_MAP : gl.TEXTURE_2D;
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, gl.createTexture());
    for (const [level, faces] of levels.entries()) {
      for (const [face, texels] of faces.entries()) {
        const image = [isCube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target, level];
        const extent = [size >> level, size >> level, 0];
        if (isDepth)
          gl.texImage2D(
            ...image,
            gl.DEPTH_COMPONENT32F,
            ...extent,
            gl.DEPTH_COMPONENT,
            gl.FLOAT,
            new Float32Array(texels),
          );
        else gl.texImage2D(...image, gl.RGBA8, ...extent, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texels));
      }
    }
    const mipmapped = name === 'nearestLevel' ? gl.LINEAR_MIPMAP_NEAREST : gl.LINEAR_MIPMAP_LINEAR;
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, isDepth ? gl.LINEAR : mipmapped);
    if (isDepth) gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  }
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);

  return fragments.map((fragment) => {
    const program = gl.createProgram();
    for (const [kind, source] of [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    for (const [unit, name] of Object.keys(textures).entries())
      gl.uniform1i(gl.getUniformLocation(program, name), unit);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const pixels = new Uint8Array(4 * frame * frame);
    for (let row = 0; row < frame; row++)
      gl.readPixels(0, frame - 1 - row, frame, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels, 4 * frame * row);
    return [...pixels];
  });
}

function createTexture(rasterizer, name, levels) {
  const [cube, isDepth] = [levels[0].length === 6, levels.length === 1];
  const [data, ...mipmaps] = levels.map((faces) => {
    const arrays = faces.map((texels) => (isDepth ? Float32Array : Uint8Array).from(texels));
    return cube ? arrays : arrays[0];
  });
  const kind = isDepth
    ? { format: 'depth', filter: 'bilinear' }
    : { mipmaps, mipFilter: name === 'nearestLevel' ? 'nearest' : 'linear' };
  return rasterizer.createTexture({ width: SIZE, height: SIZE, cube, data, ...kind });
}

describeInChromium(
  'texture functions and derivatives',
  ({ openPage }) => {
    test.each(BACKENDS)('match WebGL2 on %s', async (backend) => {
      const { page } = await openPage();
      const [vertex, fragments] = [COVERING_VERTEX, CALLS.map((forms) => fragmentFor(forms.at(-1)))];
      const wanted = await page.evaluate(drawInWebgl, {
        vertex,
        fragments,
        textures: TEXTURES,
        frame: FRAME,
        size: SIZE,
      });

      const rasterizer = await createRasterizer({ width: FRAME, height: FRAME, backend, threads: 1 });
      const geometry = rasterizer.createGeometry(COVERING_TRIANGLE);
      const uniforms = Object.fromEntries(
        Object.entries(TEXTURES).map(([name, levels]) => [name, createTexture(rasterizer, name, levels)]),
      );
      for (const [i, [call]] of CALLS.entries()) {
        const fragment = fragmentFor(call);
        rasterizer.clear();
        rasterizer.draw({ program: rasterizer.createProgram({ vertex, fragment }), geometry, uniforms });
        const { data } = rasterizer.readPixels();
        const meanError = wanted[i].reduce((sum, channel, j) => sum + Math.abs(channel - data[j]), 0) / data.length;
        expect.soft(meanError, call).toBeLessThan(1);
      }
      rasterizer.dispose();
    });
  },
  { webgl: true },
);
