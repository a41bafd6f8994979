import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Inputs } from '../../src/cli/inputs.js';
import { OutputFiles } from '../../src/platform/output.js';
import { scratchFolder } from './helpers.js';

const PICTURE = Buffer.from('picture');

async function writeOutput(path, bytes, inputs = []) {
  const files = new OutputFiles();
  try {
    await files.add(path, bytes);
    await files.commit((output) => new Inputs(inputs).includes(output));
  } finally {
    files.discard();
  }
}

it('writes none of several files if one of them is an input', async () => {
  const at = scratchFolder('b.png');
  const files = new OutputFiles();
  for (const name of ['a.png', 'b.png']) await files.add(at(name), PICTURE);
  await expect(files.commit((path) => path === at('b.png'))).rejects.toThrow('one of the input files');
  files.discard();
  expect(readdirSync(at())).toEqual(['b.png']);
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

it('never writes over an input, under any name', async () => {
  const at = scratchFolder('wall.png');
  symlinkSync(at('wall.png'), at('soft.png'));
  linkSync(at('wall.png'), at('hard.png'));
  for (const path of [at('wall.png'), at('soft.png'), at('hard.png'), `${at()}/new/../wall.png`]) {
    await expect(writeOutput(path, PICTURE, [at('wall.png')])).rejects.toThrow('one of the input files');
  }
  expect(readFileSync(at('wall.png'), 'utf8')).toBe('wall.png');
});

it('keeps the old file when the disk fills up half way', async () => {
  const at = scratchFolder('out.png');
  const fs = process.getBuiltinModule('node:fs/promises');
  const { writeFile } = fs;
  onTestFinished(() => vi.restoreAllMocks());
  vi.spyOn(fs, 'writeFile').mockImplementation(async (path) => {
    await writeFile(path, 'pic');
    throw Object.assign(new Error(), { code: 'ENOSPC' });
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
