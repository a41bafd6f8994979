import { describe, expect, test } from 'vitest';
import { below, forAll, int } from '../backend/wasm/images/support.js';
import { coverViewport, openContext, useProgram } from './open-context.js';

const VERTEX = '#version 300 es\nlayout(location = 0) in vec4 place; void main() { gl_Position = place; }';
const BLACK = [0, 0, 0, 255];

function boundTexture(gl, filter) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  if (filter) gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  return texture;
}

function read(gl, width = 1, height = 1) {
  const bytes = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return [...bytes];
}

/** Gives a function that draws a level of the bound texture, a texel to a pixel, and reads it. */
function levelReader(gl) {
  const program = useProgram(
    gl,
    VERTEX,
    `#version 300 es
    precision highp float; uniform sampler2D map; uniform int level; out vec4 color;
    void main() { color = texelFetch(map, ivec2(gl_FragCoord.xy), level); }`,
  );
  coverViewport(gl);
  return (level, width, height) => {
    gl.uniform1i(gl.getUniformLocation(program, 'level'), level);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return read(gl, width, height);
  };
}

const randomBytes = (random, length) => Uint8Array.from({ length }, () => below(random, 256));
const upload = (gl, level, size, bytes) =>
  gl.texImage2D(gl.TEXTURE_2D, level, gl.RGBA, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);

describe.each(['wasm', 'js'])('on the %s back end', (backend) => {
  test('levels defined in any order and size keep their texels, and count only as a whole chain', () => {
    const { gl } = openContext({ backend });
    const readLevel = levelReader(gl);
    let completeChains = 0;
    forAll(40, int(4, 20), (steps, random) => {
      const texture = boundTexture(gl);
      const levels = [];
      for (let step = 0; step < steps; step++) {
        const level = below(random, 3);
        const size = random() < 0.8 ? 4 >> level : 1 << below(random, 3);
        const bytes = random() < 0.8 ? randomBytes(random, 4 * size * size) : null;
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, random() < 0.5 ? gl.LINEAR : gl.LINEAR_MIPMAP_LINEAR);
        upload(gl, level, size, bytes);
        levels[level] = { size, bytes: [...(bytes ?? new Uint8Array(4 * size * size))] };
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
        const chain = [0, 1, 2].filter((at) => levels[0]?.size >> at);
        if (chain.length > 0 && chain.every((at) => levels[at]?.size === levels[0].size >> at)) {
          completeChains++;
          for (const at of chain) expect(readLevel(at, levels[at].size, levels[at].size)).toEqual(levels[at].bytes);
        } else expect(readLevel(0, 1, 1)).toEqual(BLACK);
      }
      gl.deleteTexture(texture);
    });
    expect(completeChains).toBeGreaterThan(50);
    expect(gl.getError()).toBe(gl.NO_ERROR);
  });

  test('an upload takes the bytes that the pixel store selects, and is refused if one is missing', () => {
    const { gl } = openContext({ backend });
    const readLevel = levelReader(gl);
    boundTexture(gl, gl.NEAREST);
    const formats = [
      [gl.RGBA, 4, (texel) => texel],
      [gl.RGB, 3, (texel) => [...texel, 255]],
      [gl.LUMINANCE_ALPHA, 2, ([light, alpha]) => [light, light, light, alpha]],
      [gl.LUMINANCE, 1, ([light]) => [light, light, light, 255]],
      [gl.ALPHA, 1, ([alpha]) => [0, 0, 0, alpha]],
    ];
    forAll(150, int(0, formats.length - 1), (which, random) => {
      const [format, step, expand] = formats[which];
      const [width, height, left, bottom, spare] = [1, 1, 0, 0, 0].map((least) => least + below(random, 4));
      const [alignment, flips, multiplies] = [1 << below(random, 4), random() < 0.5, random() < 0.5];
      gl.pixelStorei(gl.UNPACK_ALIGNMENT, alignment);
      gl.pixelStorei(gl.UNPACK_ROW_LENGTH, left + width + spare);
      gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, left);
      gl.pixelStorei(gl.UNPACK_SKIP_ROWS, bottom);
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flips);
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, multiplies);
      const pitch = Math.ceil(((left + width + spare) * step) / alignment) * alignment;
      const placeOf = (x, y) => (bottom + y) * pitch + (left + x) * step;
      const bytes = randomBytes(random, placeOf(width, height - 1));
      const expected = Array.from({ length: width * height }, (_, at) => {
        const row = Math.floor(at / width);
        const start = placeOf(at % width, flips ? height - 1 - row : row);
        const texel = expand([...bytes.subarray(start, start + step)]);
        return texel.map((value, channel) =>
          multiplies && channel < 3 ? Math.round((value * texel[3]) / 255) : value,
        );
      });

      gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, format, gl.UNSIGNED_BYTE, bytes);
      expect(gl.getError()).toBe(gl.NO_ERROR);
      gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, format, gl.UNSIGNED_BYTE, bytes.subarray(1));
      expect(gl.getError()).toBe(gl.INVALID_OPERATION);
      expect(readLevel(0, width, height)).toEqual(expected.flat());
    });
  });

  test('readPixels leaves alone what lies outside the buffer', () => {
    const { gl } = openContext({ backend });
    gl.clearColor(1, 1, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    forAll(50, int(1, 7), (width, random) => {
      const [x, y, height] = [below(random, 12) - 6, below(random, 12) - 6, 1 + below(random, 7)];
      const bytes = new Uint8Array(4 * width * height).fill(7);
      gl.readPixels(x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      const isInside = (at) => [x + (at % width), y + Math.floor(at / width)].every((place) => place >= 0 && place < 4);
      expect(bytes).toEqual(bytes.map((_, at) => (isInside(at >> 2) ? 255 : 7)));
    });
  });

  test('a multisampled renderbuffer resolves into a texture, which then gets mipmaps', () => {
    const { gl } = openContext({ backend });
    const readLevel = levelReader(gl);
    gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl.RGBA8, 2, 2);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferRenderbuffer(
      gl.FRAMEBUFFER,
      gl.COLOR_ATTACHMENT0,
      gl.RENDERBUFFER,
      gl.getParameter(gl.RENDERBUFFER_BINDING),
    );
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(0, 0, 1, 2);
    gl.clearBufferfv(gl.COLOR, 0, [0.8, 0.4, 0, 0.8]);
    gl.disable(gl.SCISSOR_TEST);
    const texture = boundTexture(gl);
    gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 2, 2);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.blitFramebuffer(0, 0, 2, 2, 0, 0, 2, 2, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.generateMipmap(gl.TEXTURE_2D);
    expect(gl.getError()).toBe(gl.NO_ERROR);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    expect(gl.getError(), 'a feedback loop').toBe(gl.INVALID_OPERATION);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    expect(readLevel(1, 1, 1)).toEqual([102, 51, 0, 102]);
  });
});

test('the drawing buffer is shown with straight alpha, and then cleared unless it is preserved', () => {
  for (const preserveDrawingBuffer of [false, true]) {
    const { gl, handle } = openContext({ attributes: { preserveDrawingBuffer } });
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(0, 0, 4, 1);
    gl.clearColor(0.2, 0, 0, 0.2);
    gl.clear(gl.COLOR_BUFFER_BIT);
    const { data } = handle.readPicture();
    expect([...data.subarray(0, 4), ...data.subarray(-4)]).toEqual([0, 0, 0, 0, 255, 0, 0, 51]);
    handle.markShown();
    expect(read(gl)).toEqual(preserveDrawingBuffer ? [51, 0, 0, 51] : [0, 0, 0, 0]);
  }
});

test('a canvas of no size, or past the limits, gets a drawing buffer that fits', () => {
  const { gl, handle } = openContext();
  const sizeFor = (width, height) => {
    Object.assign(gl.canvas, { width, height });
    handle.resize();
    return [gl.drawingBufferWidth, gl.drawingBufferHeight];
  };
  expect(sizeFor(0, 0)).toEqual([1, 1]);
  expect(sizeFor(100_000, 3)).toEqual([16384, 3]);
  expect(sizeFor(100_000, 100_000)).toEqual([11585, 11585]);
});

test('compressed blocks decode to their end values and the blends between', () => {
  const { gl } = openContext();
  const readLevel = levelReader(gl);
  boundTexture(gl, gl.NEAREST);
  const firstRow = (format, ...block) => {
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 4, 4, 0, Uint8Array.from(block));
    return readLevel(0, 4, 1);
  };
  const dxt1 = gl.getExtension('WEBGL_compressed_texture_s3tc').COMPRESSED_RGBA_S3TC_DXT1_EXT;
  const rgtc = gl.getExtension('EXT_texture_compression_rgtc').COMPRESSED_RED_RGTC1_EXT;
  const [red, blue, indices] = [
    [0, 0xf8],
    [0x1f, 0],
    [0b11100100, 0, 0, 0],
  ];
  expect(firstRow(dxt1, ...red, ...blue, ...indices)).toEqual([
    255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255,
  ]);
  expect(firstRow(dxt1, ...blue, ...red, ...indices).slice(8)).toEqual([128, 0, 128, 255, 0, 0, 0, 0]);
  const reds = firstRow(rgtc, 210, 0, 0b10001000, 0b1110, 0, 0, 0, 0).filter((_, at) => at % 4 === 0);
  expect(reds).toEqual([210, 0, 180, 30]);
});

test('a float texture is filtered and drawn to only once those extensions are enabled', () => {
  const { gl } = openContext();
  const readLevel = levelReader(gl);
  const texture = boundTexture(gl, gl.LINEAR);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 1, 1, 0, gl.RGBA, gl.FLOAT, Float32Array.of(1, 0.2, 0, 1));
  expect(readLevel(0, 1, 1)).toEqual(BLACK);
  gl.getExtension('OES_texture_float_linear');
  expect(readLevel(0, 1, 1)).toEqual([255, 51, 0, 255]);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
  gl.getExtension('EXT_color_buffer_float');
  expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).toBe(gl.FRAMEBUFFER_COMPLETE);
});

test.each(['wasm', 'js'])('texelFetch outside a texture or its levels gives zeros on the %s back end', (backend) => {
  const { gl } = openContext({ backend });
  const readLevel = levelReader(gl);
  boundTexture(gl);
  upload(gl, 0, 1, Uint8Array.of(1, 2, 3, 4));
  expect(readLevel(0, 2, 2)).toEqual([1, 2, 3, 4, ...Array(12).fill(0)]);
  for (const level of [-1, 1]) expect(readLevel(level, 1, 1)).toEqual([0, 0, 0, 0]);
});

test.each([
  ['R32F', 'RED', 'FLOAT', Float32Array.of(0.1, -3), [Math.fround(0.1), 0, 0, 1, -3, 0, 0, 1]],
  ['RG16F', 'RG', 'FLOAT', Float32Array.of(2049, 2051, 0.5, 1e6), [2048, 2052, 0, 1, 0.5, Infinity, 0, 1]],
  [
    'RGBA16F',
    'RGBA',
    'HALF_FLOAT',
    Uint16Array.of(0x3c00, 0xc000, 1, 0, 0, 0, 0, 0x3800),
    [1, -2, 2 ** -24, 0, 0, 0, 0, 0.5],
  ],
])('%s keeps the floats that it can hold', (name, format, type, data, expected) => {
  const { gl } = openContext();
  gl.getExtension('EXT_color_buffer_float');
  const texture = boundTexture(gl);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl[name], 1, 2, 0, gl[format], gl[type], data);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const floats = new Float32Array(8);
  gl.readPixels(0, 0, 1, 2, gl.RGBA, gl.FLOAT, floats);
  expect([...floats]).toEqual(expected);
});

test.each(['wasm', 'js'])('a shadow reference is clamped only for fixed-point depths on the %s back end', (backend) => {
  const { gl } = openContext({ backend });
  const fragment = `#version 300 es
    precision highp float; uniform highp sampler2DShadow map; out vec4 color;
    float lit(float u, float reference) { return texture(map, vec3(u, 0.5, reference)); }
    void main() { color = vec4(lit(0.25, -0.1), lit(0.25, 0.0), lit(0.75, 1.0), lit(0.75, 1.1)); }`;
  useProgram(gl, VERTEX, fragment);
  coverViewport(gl);
  boundTexture(gl, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_FUNC, gl.EQUAL);
  function compareWith(format, type, depths) {
    gl.texImage2D(gl.TEXTURE_2D, 0, format, 2, 1, 0, gl.DEPTH_COMPONENT, type, depths);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return read(gl);
  }
  expect(compareWith(gl.DEPTH_COMPONENT16, gl.UNSIGNED_SHORT, Uint16Array.of(0, 65535))).toEqual([255, 255, 255, 255]);
  expect(compareWith(gl.DEPTH_COMPONENT32F, gl.FLOAT, Float32Array.of(0, 1))).toEqual([0, 255, 255, 0]);
});
