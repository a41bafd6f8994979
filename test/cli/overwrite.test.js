import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { PNG } from 'pngjs';
import { describe, expect, it } from 'vitest';
import { encodePng, renderModel } from '../../src/scene/index.js';
import { contentsOf } from '../platform/helpers.js';
import { rastra, scratchFolder } from './support.js';

const TRIANGLE = 'v -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';
const TEXTURE = await encodePng({ width: 1, height: 1, data: new Uint8ClampedArray([1, 2, 3, 255]) });
const paintedWith = (map) => ({
  'b.obj': `mtllib b.mtl\nusemtl paint\n${TRIANGLE}`,
  'b.mtl': `newmtl paint\nmap_Kd ${map}`,
});
const turntable = (frames) => ['--turntable', '--frames', String(frames)];

/** A folder with `a.obj` and `files`. `render` draws models of that folder to a path in it. */
function setUp(files) {
  const path = scratchFolder({ 'a.obj': TRIANGLE, ...files });
  const render = (models, output, ...args) =>
    rastra('render', ...models.split(' ').map(path), '-o', path(output), '--size', '8', '-q', ...args);
  async function expectKept(reason, ...args) {
    const before = contentsOf(path());
    const { status, stderr } = await render(...args);
    expect([status, stderr]).toEqual([1, expect.stringMatching(new RegExp(`${reason}.*-o.*--force`))]);
    expect(contentsOf(path())).toEqual(before);
  }
  async function expectReplaced(name, ...args) {
    const before = readFileSync(path(name));
    expect(await render(...args)).toMatchObject({ status: 0, stderr: '' });
    expect(readFileSync(path(name))).not.toEqual(before);
  }
  const pictures = () => readdirSync(path()).filter((name) => !/\.(obj|mtl)$/.test(name));
  return { path, render, expectKept, expectReplaced, pictures };
}

describe('the mark', () => {
  it.each([
    ['out.png', []],
    ['out-0000.png', turntable(1)],
  ])('is one valid text chunk in %s', async (name, args) => {
    const { path, render } = setUp();
    await render('a.obj', 'out.png', ...args);
    const file = readFileSync(path(name));
    const end = 33 + 8 + file.readUInt32BE(33);
    expect(file.toString('latin1', 37, end)).toMatch(/^tEXtSoftware\0rastra( \(frame\))?$/);
    expect(file.readUInt32BE(end)).toBe(crc32(file.subarray(37, end)));
    const unmarked = Buffer.concat([file.subarray(0, 33), file.subarray(end + 4)]);
    expect(PNG.sync.read(file).data).toEqual(PNG.sync.read(unmarked).data);
  });
});

describe('a derived name', () => {
  it.each([
    ['a.png', '', []],
    ['a.gif', '', ['--format', 'gif']],
    ['spin-0001.png', 'spin.png', turntable(3)],
  ])('such as %s replaces only a marked picture, unless forced', async (name, output, args) => {
    const { expectKept, expectReplaced } = setUp({ [name]: TEXTURE });
    await expectKept('not marked', 'a.obj', output, ...args);
    await expectReplaced(name, 'a.obj', output, ...args, '--force');
    await expectReplaced(name, 'a.obj', output, ...args, '--background', 'ff0000');
  });

  it('keeps an empty file, and a picture that a program has saved', async () => {
    const { path, expectKept } = setUp({ 'a.png': '' });
    await expectKept('not marked', 'a.obj', '');
    writeFileSync(path('a.png'), await encodePng(await renderModel(path('a.obj'), { width: 8, height: 8 })));
    await expectKept('not marked', 'a.obj', '');
  });

  it('is refused before the model is read, and the other models are drawn', async () => {
    const { path, render, pictures } = setUp({ 'out-absent.png': TEXTURE });
    const { status, stderr } = await render('absent.obj a.obj', 'out.png');
    expect([status, stderr]).toEqual([1, expect.stringContaining('not marked')]);
    expect(pictures()).toEqual(['out-a.png', 'out-absent.png']);
    expect(readFileSync(path('out-absent.png'))).toEqual(Buffer.from(TEXTURE));
  });

  it('keeps a marked picture that the model uses', async () => {
    const { render, expectKept } = setUp(paintedWith('b.png'));
    await render('a.obj', 'b.png');
    await expectKept('one of the input files', 'b.obj', '');
  });

  it('judges a link by its target, and opens no pipe', async () => {
    const { path, render, expectKept, expectReplaced } = setUp({ 'target.png': TEXTURE });
    symlinkSync('target.png', path('a.png'));
    await expectKept('not marked', 'a.obj', '');
    await render('a.obj', 'target.png');
    await expectReplaced('target.png', 'a.obj', '', '--background', 'ff0000');
    rmSync(path('target.png'));
    expect((await render('a.obj', '')).stderr).toContain('not marked');
    execFileSync('mkfifo', [path('target.png')]);
    expect((await render('a.obj', '')).stderr).toContain('not marked');
    expect(lstatSync(path('a.png')).isSymbolicLink()).toBe(true);
  });
});

describe('a name given in full', () => {
  it('replaces any picture, and writes into a pipe', async () => {
    const { path, render, expectReplaced } = setUp({ 'out.png': TEXTURE });
    await expectReplaced('out.png', 'a.obj', 'out.png');
    execFileSync('mkfifo', [path('pipe.png')]);
    const [received] = await Promise.all([readFile(path('pipe.png')), render('a.obj', 'pipe.png')]);
    expect(received).toEqual(readFileSync(path('out.png')));
  });

  it('keeps what the model read, under any name, unless forced', async () => {
    const { path, expectKept, expectReplaced } = setUp({ ...paintedWith('wall.png'), 'wall.png': TEXTURE });
    symlinkSync(path('wall.png'), path('soft.png'));
    linkSync(path('wall.png'), path('hard.png'));
    for (const name of ['wall.png', 'soft.png', 'hard.png']) await expectKept('one of the input files', 'b.obj', name);
    const { stderr } = await rastra('render', path('b.obj'), '-o', `${path()}/new/../wall.png`, '--size', '8');
    expect(stderr).toContain('one of the input files');
    await expectReplaced('wall.png', 'b.obj', 'wall.png', '--force');
  });
});

it('keeps a read-only file, marked or named, unless forced', async () => {
  const { path, render, expectKept, expectReplaced, pictures } = setUp();
  await render('a.obj', '', '--background', 'ff0000');
  chmodSync(path('a.png'), 0o444);
  for (const output of ['', 'a.png']) await expectKept('read-only', 'a.obj', output);
  await expectReplaced('a.png', 'a.obj', '', '--force');
  expect(pictures()).toEqual(['a.png']);
});

describe('a shorter sequence', () => {
  it("removes a longer one's frames, past a gap too", async () => {
    const { path, render, pictures } = setUp();
    await render('a.obj', 'a.png', ...turntable(5));
    await render('a.obj', 'b.png', ...turntable(3));
    rmSync(path('a-0003.png'));
    expect(await render('a.obj', 'a.png', ...turntable(2))).toMatchObject({ status: 0, stderr: '' });
    expect(pictures()).toEqual(['a-0000.png', 'a-0001.png', 'b-0000.png', 'b-0001.png', 'b-0002.png']);
  });

  it("keeps another's file, a still, an input and a read-only frame, and warns", async () => {
    const { path, render, pictures } = setUp({ ...paintedWith('a-0003.png'), 'a-0002.obj': TRIANGLE });
    await render('a.obj', 'a.png', ...turntable(5), '--background', 'ff0000');
    writeFileSync(path('a-0001.png'), TEXTURE);
    await render('a-0002.obj', '');
    chmodSync(path('a-0004.png'), 0o444);
    const { status, stderr } = await render('b.obj', 'a.png', ...turntable(1));
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^warning: .*a-0001\.png" is kept/)]);
    expect(pictures()).toHaveLength(5);
    await render('a.obj', 'a.png', ...turntable(1), '--force');
    expect(pictures()).toEqual(['a-0000.png', 'a-0001.png', 'a-0002.png']);
  });
});
