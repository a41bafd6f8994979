import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Gltf } from '../formats/gltf/support.js';
import { TOWER } from '../scene/picture-models.js';
import { rastra, scratchFolder } from './support.js';

const objWith = (mtl) => ({ 'a b.obj': `mtllib a.mtl\nusemtl used\n${TOWER}`, 'a.mtl': `newmtl used\n${mtl}\n` });
const PLY = `ply\nformat ascii 1.0\ncomment TextureFile a b.png\nelement vertex 1
property float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n`;

it.each([
  ['an image of a glTF file', { 'a b.gltf': JSON.stringify({ ...new Gltf(), images: [null, { uri: 'a%20b.png' }] }) }],
  ['a map of a kind that is not drawn', objWith('map_Pr -clamp on C:\\maps\\A B.png')],
  ['a map of another material', objWith('newmtl other\nmap_Kd a b.png')],
  ['a map before the first material', { ...objWith(''), 'a.mtl': 'map_Kd a b.png\nnewmtl used' }],
  ['the texture of a PLY file without coordinates', { 'a b.ply': PLY }],
])('a picture does not replace %s, though it is never read', async (_, files) => {
  const path = scratchFolder({ ...files, 'a b.png': 'the texture' });
  const { status, stderr } = await rastra('render', path(Object.keys(files)[0]), '-o', path(), '--size', '8');
  expect([status, stderr]).toEqual([1, expect.stringContaining('it is one of the input files')]);
  expect(readFileSync(path('a b.png'), 'utf8')).toBe('the texture');
});

it.each([
  [
    'lies outside its folder',
    ['m/a.obj'],
    { 'm/a.obj': `mtllib a.mtl\n${TOWER}`, 'm/a.mtl': 'newmtl m\nmap_Kd ..\\A.png' },
  ],
  [
    'belongs to an OBJ file that fails',
    ['a.obj', 'b.obj'],
    { 'a.obj': TOWER, 'b.obj': 'mtllib b.mtl\nf 0 1 2\n', 'b.mtl': 'newmtl m\nmap_Kd a.png' },
  ],
  [
    'belongs to a PLY file that fails',
    ['a.obj', 'b.ply'],
    { 'a.obj': TOWER, 'b.ply': PLY.replace('a b', 'a').replace('vertex 1', 'vertex 9') },
  ],
  [
    'belongs to a glTF file that fails',
    ['a.obj', 'b.gltf'],
    { 'a.obj': TOWER, 'b.gltf': JSON.stringify({ asset: { version: '2.0' }, images: [{ uri: 'a.png' }] }) },
  ],
])('a picture does not replace a texture that %s', async (_, models, files) => {
  const path = scratchFolder({ ...files, 'a.png': 'the texture' });
  const { stderr } = await rastra('render', ...models.map((model) => path(model)), '-o', path(), '--size', '8');
  expect(stderr).toContain('it is one of the input files');
  expect(readFileSync(path('a.png'), 'utf8')).toBe('the texture');
});
