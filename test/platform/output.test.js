import { execFileSync } from 'node:child_process';
import fs, { chmodSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { expect, it, onTestFinished, vi } from 'vitest';
import { OutputFiles } from '../../src/platform/output.js';
import { contentsOf, scratchFolder } from './helpers.js';

const PICTURE = Buffer.from('picture');

async function writeOutput(path, bytes) {
  const files = new OutputFiles();
  try {
    await files.add(path, bytes);
    files.commit();
  } finally {
    files.discard();
  }
}

/** For one test, `fake` is called in place of a function of Node's, with the real one before the arguments. */
function mock(module, name, fake) {
  const real = module[name];
  const spy = vi.spyOn(module, name).mockImplementation((...args) => fake(real, ...args));
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

function fail(code) {
  throw Object.assign(new Error(), { code });
}

/** Replaces two files, adds one and removes one, while the renames that `fails` picks by their number fail. */
async function commitSeveral(fails) {
  const at = scratchFolder('a', 'c', 'd');
  const files = new OutputFiles();
  for (const name of ['a', 'b', 'c']) await files.add(at(name), PICTURE);
  files.remove(at('d'));
  let count = 0;
  mock(fs, 'renameSync', (rename, from, to) => (fails(++count) ? fail('EBUSY') : rename(from, to)));
  try {
    files.commit();
    return { contents: contentsOf(at()) };
  } catch ({ message }) {
    files.discard();
    return { message, contents: contentsOf(at()) };
  }
}

it('replaces, adds and removes files together', async () => {
  expect(await commitSeveral(() => false)).toEqual({ contents: { a: 'picture', b: 'picture', c: 'picture' } });
});

it.each([1, 2, 3, 4, 5, 6])('puts everything back when rename %i fails', async (failing) => {
  expect(await commitSeveral((count) => count === failing)).toEqual({
    message: expect.stringMatching(/it is in use$/),
    contents: { a: 'a', c: 'c', d: 'd' },
  });
});

it('keeps an old file that it cannot put back, and says where', async () => {
  const { message, contents } = await commitSeveral((count) => count >= 3);
  expect(message).toContain('.rastra-*.old');
  expect(Object.entries(contents)).toContainEqual([expect.stringMatching(/^\.rastra-.*-a\.old$/), 'a']);
});

it("writes where Windows would refuse to make a drive's root, or to find a real path on a RAM disk", async () => {
  const at = scratchFolder('out.png');
  mock(fs, 'mkdirSync', () => fail('EPERM'));
  mock(fs.promises, 'realpath', async () => fail('EISDIR'));
  for (const name of ['new.png', 'out.png']) await writeOutput(at(name), PICTURE);
  expect(contentsOf(at())).toEqual({ 'new.png': 'picture', 'out.png': 'picture' });
  await expect(writeOutput(at('new/out.png'), PICTURE)).rejects.toThrow('permission denied');
});

it('makes the folder, and leaves only the file', async () => {
  const at = scratchFolder();
  await writeOutput(at('a/b/out.png'), PICTURE);
  expect(readdirSync(at('a/b'))).toEqual(['out.png']);
  expect(readFileSync(at('a/b/out.png'))).toEqual(PICTURE);
});

it('replaces a file through a link, and keeps it private', async () => {
  const at = scratchFolder('out.png');
  chmodSync(at('out.png'), 0o600);
  symlinkSync(at('out.png'), at('link.png'));
  await writeOutput(at('link.png'), PICTURE);
  expect(readFileSync(at('out.png'))).toEqual(PICTURE);
  expect(lstatSync(at('out.png')).mode & 0o777).toBe(0o600);
});

it('keeps the old file when the disk fills up half way', async () => {
  const at = scratchFolder('out.png');
  mock(fs, 'writeFileSync', (write, path) => {
    write(path, 'pic');
    fail('ENOSPC');
  });
  await expect(writeOutput(at('out.png'), PICTURE)).rejects.toThrow('the disk is full');
  expect([readdirSync(at()), readFileSync(at('out.png'), 'utf8')]).toEqual([['out.png'], 'out.png']);
});

it('writes into a pipe, and refuses a folder', async () => {
  const at = scratchFolder();
  execFileSync('mkfifo', [at('pipe')]);
  const [received] = await Promise.all([readFile(at('pipe')), writeOutput(at('pipe'), PICTURE)]);
  expect([received, lstatSync(at('pipe')).isFIFO()]).toEqual([PICTURE, true]);
  await expect(writeOutput(at(), PICTURE)).rejects.toThrow('it is a folder');
});
