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
  ['the texture of a PLY file without coordinates', { 'a b.ply': PLY }],
])('a picture does not replace %s, though it is never read', async (_, files) => {
  const path = scratchFolder({ ...files, 'a b.png': 'the texture' });
  const { status, stderr } = await rastra('render', path(Object.keys(files)[0]), '-o', path(), '--size', '8');
  expect([status, stderr]).toEqual([1, expect.stringContaining('it is one of the input files')]);
  expect(readFileSync(path('a b.png'), 'utf8')).toBe('the texture');
});
