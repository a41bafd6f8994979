import { describe, expect, test } from 'vitest';
import { coverViewport, openContext, useProgram } from './open-context.js';

const VERTEX = '#version 300 es\nlayout(location = 0) in vec4 place; void main() { gl_Position = place; }';

function draw(gl, color, declarations = '') {
  const fragment = `#version 300 es
    precision highp float; ${declarations} out vec4 color; void main() { color = vec4(${color}); }`;
  useProgram(gl, VERTEX, fragment);
  coverViewport(gl);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

/** Binds a new texture, and a new framebuffer with it. */
function attachTexture(gl, format, width = 1) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, 1);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}

function read(gl, words = new Uint8Array(4)) {
  gl.readPixels(0, 0, words.length / 4, 1, gl.RGBA, words instanceof Uint8Array ? gl.UNSIGNED_BYTE : gl.FLOAT, words);
  expect(gl.getError()).toBe(gl.NO_ERROR);
  return [...words];
}

test.each([
  ['RGBA4', 'RGBA', 'UNSIGNED_SHORT_4_4_4_4', [16, 16, 16, 16]],
  ['RGB5_A1', 'RGBA', 'UNSIGNED_SHORT_5_5_5_1', [32, 32, 32, 2]],
  ['RGB565', 'RGB', 'UNSIGNED_SHORT_5_6_5', [32, 64, 32, 1]],
  ['RGBA8', 'RGBA', 'UNSIGNED_BYTE', [256, 256, 256, 256]],
])('an image that is uploaded to %s has only the values of its type', (internal, format, type, counts) => {
  const { gl } = openContext();
  const ramp = () => Uint8Array.from({ length: 1024 }, (_, at) => at >> 2);
  const image = { isImage: true, width: 256, height: 1, data: ramp() };
  attachTexture(gl, gl[internal], 256);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl[format], gl[type], image);
  const bytes = read(gl, new Uint8Array(1024));
  expect(counts.map((_, channel) => new Set(bytes.filter((_, at) => at % 4 === channel)).size)).toEqual(counts);
  expect(bytes.slice(-4)).toEqual([255, 255, 255, 255]);
  expect(image.data).toEqual(ramp());
});

describe.each(['wasm', 'js'])('on %s', (backend) => {
  test.each([
    ['sampler2D', 'ivec2(0), 0'],
    ['sampler2D', 'ivec2(3, -1), 0'],
    ['usampler2D', 'ivec2(0), 2'],
    ['isampler3D', 'ivec3(1), 0'],
    ['sampler2DArray', 'ivec3(0, 0, 5), 0'],
  ])('an incomplete %s gives opaque black at %s', (type, place) => {
    const { gl } = openContext({ backend });
    draw(gl, `texelFetch(map, ${place})`, `uniform highp ${type} map;`);
    expect(read(gl)).toEqual([0, 0, 0, 255]);
  });

  test('a complete texture gives zeros outside, whatever its range of levels', () => {
    const { gl } = openContext({ backend });
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGB8, 1, 1);
    gl.texParameterf(gl.TEXTURE_2D, gl.TEXTURE_MAX_LOD, -1e9);
    gl.clearColor(1, 1, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    draw(gl, 'texelFetch(map, ivec2(1), 0)', 'uniform sampler2D map;');
    expect(read(gl)).toEqual([0, 0, 0, 0]);
  });

  const COLOR = [-2, 0.5, 3, 1];
  test.each(
    Object.entries({
      draw: (gl) => draw(gl, COLOR),
      blend(gl) {
        gl.enable(gl.BLEND);
        gl.blendEquation(gl.FUNC_REVERSE_SUBTRACT);
        gl.blendFunc(gl.ONE, gl.ONE);
        draw(gl, '2, -0.5, -3, 1');
      },
      clear: (gl) => gl.clearBufferfv(gl.COLOR, 0, COLOR),
      upload: (gl) => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGB, gl.FLOAT, Float32Array.from(COLOR)),
      blit(gl, framebuffer) {
        attachTexture(gl, gl.RGBA16F);
        gl.clearBufferfv(gl.COLOR, 0, COLOR);
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
        gl.blitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, gl.COLOR_BUFFER_BIT, gl.NEAREST);
        gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      },
    }),
  )('R11F_G11F_B10F keeps no negative number from: %s', (_, write) => {
    const { gl } = openContext({ backend });
    gl.getExtension('EXT_color_buffer_float');
    write(gl, attachTexture(gl, gl.R11F_G11F_B10F));
    expect(read(gl, new Float32Array(4))).toEqual([0, 0.5, 3, 1]);
  });
});
