import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { openModelFile } from '../../src/platform/files.js';
import { memorySideFiles } from '../../src/platform/memory-files.js';
import { scratchFolder } from './helpers.js';

const FILES = [
  'm/model.obj',
  'm/wall.png',
  'm/Maps/wall.png',
  'm/textures/roof.png',
  'm/Gru\u0308n.png',
  'm2/secret.png',
];
const text = (bytes) => new TextDecoder().decode(bytes);

describe.each([
  ['on disk', async () => (await openModelFile(scratchFolder(...FILES)('m/model.obj'))).readSideFile],
  ['in memory', () => memorySideFiles(new Map(FILES.map((path) => [path, new Blob([path])])), 'm/model.obj')],
])('side files %s', (_, open) => {
  it.each([
    ['wall.png', 'm/wall.png'],
    ['.\\Maps\\\\wall.png', 'm/Maps/wall.png'],
    ['maps/WALL.PNG', 'm/Maps/wall.png'],
    ['../m/Maps/../wall.png', 'm/wall.png'],
    ['D:\\art\\wall.png', 'm/wall.png'],
    ['/Users/artist/maps/wall.png', 'm/Maps/wall.png'],
    ['\\\\server\\share\\wall.png', 'm/wall.png'],
    ['file:///C:/art/wall.png', 'm/wall.png'],
    ['file:///C:/My%20Maps/Gr%C3%BCn.png', 'm/Gru\u0308n.png'],
    ['roof.png', 'm/textures/roof.png'],
    ['gr\u00fcn.png', 'm/Gru\u0308n.png'],
  ])('finds %s', async (written, found) => {
    const read = await open();
    expect(text(await read(written))).toBe(found);
    expect(await read(written)).toBe(await read(found.slice(2)));
  });

  it.each(['gone.png', '', '.', 'constructor', 'a\0b', 'x'.repeat(300)])('does not find %j', async (written) => {
    const read = await open();
    await expect(async () => read(written)).rejects.toMatchObject({ code: 'FILE_ACCESS' });
  });
});

describe("a model's folder", () => {
  it('is not left by an escaped path', async () => {
    const { readSideFile } = await openModelFile(scratchFolder(...FILES)('m/model.obj'));
    await expect(readSideFile('%2e%2e%2fm2%2fsecret.png')).rejects.toThrow(/outside the model's folder/);
  });

  it('is searched before the root, which may be named through a link', async () => {
    const at = scratchFolder('p/source/model.obj', 'p/source/a.png', 'p/a.png', 'p/textures/b.png');
    symlinkSync(at('p'), at('link'));
    const { readSideFile } = await openModelFile(at('link/source/model.obj'), { root: at('link') });
    const found = await Promise.all(['a.png', 'b.png', at('link/a.png')].map(readSideFile));
    expect(found.map(text)).toEqual(['p/source/a.png', 'p/textures/b.png', 'p/a.png']);
  });

  it('is not left by a path or a link, unless the root is wider', async () => {
    const at = scratchFolder(...FILES);
    symlinkSync(at('m2/secret.png'), at('m/link.png'));
    symlinkSync(at('m2'), at('m/door'));
    const confined = await openModelFile(at('m/model.obj'));
    const widened = await openModelFile(at('m/model.obj'), { root: at() });
    for (const path of ['../m2/secret.png', '..\\m2\\secret.png', at('m2/secret.png'), 'link.png', 'DOOR/secret.png']) {
      await expect(confined.readSideFile(path)).rejects.toThrow(/outside.*--root/);
      expect(text(await widened.readSideFile(path))).toBe('m2/secret.png');
    }
    // The answer does not tell whether a file outside exists.
    for (const path of ['../m2/gone.png', 'door/gone.png'])
      await expect(confined.readSideFile(path)).rejects.toThrow('outside');
    expect(confined.inputs).toEqual([at('m/model.obj')]);
    expect(widened.inputs).toEqual([at('m/model.obj'), at('m2/secret.png')]);
  });

  it("is read and not left where the system's realpath fails, as on a Windows RAM disk", async () => {
    const at = scratchFolder(...FILES);
    symlinkSync(at('m2/secret.png'), at('m/link.png'));
    const realpath = vi.spyOn(process.getBuiltinModule('node:fs/promises'), 'realpath');
    realpath.mockRejectedValue(Object.assign(new Error(), { code: 'EISDIR' }));
    onTestFinished(() => realpath.mockRestore());
    const { readSideFile } = await openModelFile(at('m/model.obj'));
    expect(text(await readSideFile('maps/wall.png'))).toBe('m/Maps/wall.png');
    await expect(readSideFile('link.png')).rejects.toThrow('outside');
  });

  it('gives only regular files within the size limit', async () => {
    const at = scratchFolder(...FILES);
    execFileSync('mkfifo', [at('m/pipe')]);
    truncateSync(at('m/wall.png'), LIMITS.fileBytes + 1);
    const { readSideFile } = await openModelFile(at('m/model.obj'));
    await expect(readSideFile('pipe')).rejects.toThrow('not a regular file');
    await expect(readSideFile('Maps')).rejects.toThrow('it is a folder');
    await expect(readSideFile('wall.png')).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
    await expect(readSideFile('https://example.invalid/a.png')).rejects.toThrow('may not use the network');
  });

  it('names a model or root that cannot be read', async () => {
    const at = scratchFolder(...FILES);
    await expect(openModelFile(at('gone.obj'))).rejects.toThrow(/gone\.obj": file not found/);
    await expect(openModelFile(at('m'))).rejects.toThrow('it is a folder');
    await expect(openModelFile(at('m/model.obj'), { root: at('gone') })).rejects.toThrow('the root folder');
  });
});
