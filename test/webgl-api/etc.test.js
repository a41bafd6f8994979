import { expect, test } from 'vitest';
import { coverViewport, openContext, useProgram } from './open-context.js';

function openWithTexture(version) {
  const { gl } = openContext({ version, attributes: { antialias: false } });
  const formats = gl.getExtension('WEBGL_compressed_texture_etc');
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  return { gl, formats };
}

/** A texel of each row and each column, in hexadecimal. */
function someTexels(gl) {
  useProgram(
    gl,
    'attribute vec4 place; void main() { gl_Position = place; }',
    'uniform sampler2D map; void main() { gl_FragColor = texture2D(map, gl_FragCoord.xy / 4.0); }',
  );
  coverViewport(gl);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const bytes = Buffer.alloc(64);
  gl.readPixels(0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  expect(gl.getError()).toBe(gl.NO_ERROR);
  return [1, 6, 11, 12].map((texel) => bytes.toString('hex', 4 * texel, 4 * texel + 4)).join(' ');
}

// Random blocks, and what dEQP's reference decoder makes of them. It scales colours that the specification widens
// by repeating bits, and so may be 1 off.
test.each([
  ['individual', 'RGB8_ETC2', '330ff8ed4f9fc147', '0400d0ff 0400d0ff 09d55eff 26f27bff'],
  ['differential', 'RGB8_ETC2', '5f5cf062479f5b29', '4d4de9ff 4a31eeff 4a31eeff 3030ccff'],
  ['T', 'RGB8_ETC2', 'facff65a9c5c394c', 'ff6655ff eeccffff eeccffff e84f3eff'],
  ['H', 'RGB8_ETC2', 'c405b8235b0e89f2', '787823ff 871054ff 871054ff 871054ff'],
  ['planar', 'RGB8_ETC2', '87890e2e7444d6a0', '1f848eff 568a5dff 8d902dff 76aa8eff'],
  ['transparent', 'RGB8_PUNCHTHROUGH_ALPHA1_ETC2', '594016381ec1b9dc', '6b5221ff 00000000 624100ff 6b5221ff'],
  ['alpha', 'RGBA8_ETC2_EAC', '1983175744f49418e0dd91ab8ee49e90', 'ffffe400 968e4431 efcea500 efcea531'],
  ['red', 'R11_EAC', '9b468d1bc8bcfabe', 'b30000ff c30000ff c30000ff 7f0000ff'],
  ['red and green', 'RG11_EAC', '0eb85cdb715eee77911cf953b9c9c7e6', '458d00ff 718a00ff 5b9300ff 459400ff'],
  ['signed', 'SIGNED_RG11_EAC', '3e15a5836e0ac1c4ef0bd1a50a1ad7b5', '6e0000ff 6a0000ff 760000ff 760000ff'],
])('decodes a block: %s', (_, name, block, texels) => {
  const { gl, formats } = openWithTexture(1);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, formats[`COMPRESSED_${name}`], 4, 4, 0, Buffer.from(block, 'hex'));
  const [got, wanted] = [someTexels(gl), texels].map((text) => Buffer.from(text.replaceAll(' ', ''), 'hex'));
  expect(Math.max(...wanted.map((byte, at) => Math.abs(byte - got[at])))).toBeLessThanOrEqual(1);
});

test('an image may end within a block', () => {
  const { gl, formats } = openWithTexture(2);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, formats.COMPRESSED_RGB8_ETC2, 5, 3, 0, new Uint8Array(16));
  expect(someTexels(gl)).toBe('020202ff 020202ff 020202ff 020202ff');
});

test('ETC1 decodes as ETC2 does, and is only replaced whole', () => {
  const { gl } = openWithTexture(2);
  const format = gl.getExtension('WEBGL_compressed_texture_etc1').COMPRESSED_RGB_ETC1_WEBGL;
  const block = Buffer.from('330ff8ed4f9fc147', 'hex');
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 4, 4, 0, block);
  expect(someTexels(gl)).toBe('0400d0ff 0400d0ff 09d55eff 26f27bff');
  gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, format, block);
  expect(gl.getError()).toBe(gl.INVALID_OPERATION);
});
