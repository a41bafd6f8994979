import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { parseModel } from '../../src/formats/index.js';
import { zip } from './archive-writers.js';
import { countTriangles, rgbaPng } from './helpers.js';

const bytesOf = (contents) => (typeof contents === 'string' ? Buffer.from(contents, 'latin1') : contents);

it.each([
  ['FBX.*Blender', 'Kaydara FBX Binary  \0\x1a\0'],
  ['FBX', '; FBX 7.4.0 project file'],
  ['"source/a.fbx" in the archive is an FBX', zip({ 'a.png': 'x', 'source/a.fbx': 'x' })],
  ['USD', '#usda 1.0\n'],
  ['USDZ', zip({ 'a.usdc': 'PXR-USDC', '0/a.png': 'x' })],
  ['STEP.*CAD', '\xef\xbb\xbfISO-10303-21;\nHEADER;'],
  ['COLLADA', '<?xml version="1.0"?>\n<COLLADA version="1.4.1">'],
  ['Blender project', 'BLENDER-v300'],
  ['Blender project', gzipSync('BLENDER-v279')],
  ['Gaussian splats', gzipSync('NGSP\x02\0\0\0')],
  [
    'Gaussian splats',
    'ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty uint packed_position\nend_header\n',
  ],
  ['an image', rgbaPng(1, 1, () => [0, 0, 0, 0])],
  ['an image', '\xff\xd8\xff\xe0'],
  ['JSON that is no glTF', '{"message":"Not Found"}'],
  ['JSON that is no glTF', '{"asset":{"version":"1.0"},"geometricError":1}'],
  ['JSON that is no glTF', JSON.stringify(Array(1e5).fill([1, 2]))],
  ['HTML page.*download', '\n<!DOCTYPE html>\n<html>'],
  ["server's error", '<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code>'],
  ['git lfs pull', 'version https://git-lfs.github.com/spec/v1\noid sha256:0\n'],
  ['RAR', 'Rar!\x1a\x07\0'],
  ['7z', "7z\xbc\xaf'\x1c"],
])('names a file by its content, whatever it is called: %s', async (message, contents) => {
  for (const name of [undefined, 'a.glb', 'a.stl', 'a.obj', 'a.3mf']) {
    await expect(parseModel(bytesOf(contents), { name })).rejects.toThrow(new RegExp(message));
  }
});

it.each([
  ['a.splat', 'Gaussian splats', '\x01\x02\x03'],
  ['a.sog', 'Gaussian splats', zip({ 'meta.json': '{}', 'a.webp': 'x' })],
  ['a.blend', 'Blender project', '(\xb5/\xfd\0'],
  ['a.SLDPRT', 'CAD program', '\x01\x02\x03'],
  ['a.3mf', 'damaged', '\x01\x02\x03'],
])('names %s by its extension', (name, message, contents) =>
  expect(parseModel(bytesOf(contents), { name })).rejects.toThrow(message),
);

it('reads a model whose name is that of another format', async () => {
  expect(countTriangles(await parseModel(bytesOf('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3'), { name: 'a.fbx' }))).toBe(1);
});
