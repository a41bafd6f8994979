import { readdirSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { outputNames } from '../../src/cli/output-names.js';
import { expectFramed, isVisible, pixelsIn, rastra, renderOne, scratchFolder } from './support.js';

const SQUARE = 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n';
const painted = (library) => `mtllib ${library}\nusemtl paint\n${SQUARE}`;
const square = () => scratchFolder({ 'square.obj': SQUARE })('square.obj');
const jsonLines = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('usage', () => {
  it.each([
    ['--size', '0x10'],
    ['--size', '99999x1'],
    ['--size', '12x'],
    ['--size', '1x2x3'],
    ['--samples', '2'],
    ['--background', 'red'],
    ['--eye', '1,2'],
    ['--eye', '1,,2'],
    ['--target', '1,2,NaN'],
    ['--fov', '180'],
    ['--backend', 'gpu'],
    ['--threads', '0'],
    ['--root', 'no/such/folder'],
    ['-o', 'out.bmp'],
    ['--colour'],
    ['--quality', '80'],
    ['--sheet'],
    ['--view', 'top,iso', '--turntable'],
    ['--buffers', 'colour'],
    ['--buffers', 'depth', '--turntable'],
    ['--depth-scale', '10'],
    ['--intrinsics', '9,9,4,4'],
    ['--pose', '1,0,0'],
    ['--view', 'sideways'],
    ['--yaw', 'left'],
    ['--up', 'x'],
    ['--time', '-1'],
    ['--tone-mapping', 'filmic'],
    ['--supersample', '4', '--size', '8192'],
    ['--frames', '10'],
    ['--fps', '0', '--turntable'],
    ['--format', 'gif', '-o', 'out.png'],
    ['--camera', '0', '--yaw', '10'],
    ['--view', 'top', '--eye', '1,2,3'],
    ['--eye', '1,2,3', '--target', '1,2,3'],
  ])('exits 2 on %s %s, naming the option', async (...args) => {
    const { status, stdout, stderr } = await rastra('render', 'model.obj', ...args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toContain(args[0]);
  });

  it('exits 2 with no command or no model, and 0 for help with examples', async () => {
    expect((await rastra()).status).toBe(2);
    expect((await rastra('render')).status).toBe(2);
    for (const args of [['--help'], ['render', '--help']]) {
      expect(await rastra(...args)).toMatchObject({ status: 0, stdout: expect.stringContaining('Examples:') });
    }
  });
});

describe('the picture', () => {
  it.each(['200x50', '50x200'])('is framed at %s', async (size) => {
    const { image } = await renderOne(square(), '--size', size);
    expect(`${image.width}x${image.height}`).toBe(size);
    expectFramed(image);
  });

  it('has straight alpha at edges and through glass', async () => {
    const path = scratchFolder({ 'a.obj': painted('a.mtl'), 'a.mtl': 'newmtl paint\nKd 0 0 0\nKe 1 1 1\nd 0.5' });
    const visible = pixelsIn((await renderOne(path('a.obj'), '--size', '64')).image).filter(isVisible);
    expect(new Set(visible.map(({ rgba }) => rgba[3])).size).toBeGreaterThan(2);
    expect(Math.min(...visible.flatMap(({ rgba }) => rgba.slice(0, 3)))).toBeGreaterThanOrEqual(250);
  });

  it('has the exact background, and hard edges with one sample', async () => {
    const { image } = await renderOne(square(), '--size', '32', '--background', '#1280fe');
    expect([...image.data.subarray(0, 4)]).toEqual([0x12, 0x80, 0xfe, 255]);
    const hard = await renderOne(square(), '--size', '32', '--samples', '1');
    expect(new Set(pixelsIn(hard.image).map(({ rgba }) => rgba[3]))).toEqual(new Set([0, 255]));
  });

  it.each([
    ['0,2,0', 4],
    ['0,-2,0', 8],
  ])('looks straight along y from %s, with +x on the right', async (eye, top) => {
    const path = scratchFolder({ 'floor.obj': 'v 0 0 0\nv 1 0 0\nv 1 0 -1\nv 0 0 -1\nf 1 2 3 4' });
    const { image } = await renderOne(
      path('floor.obj'),
      '--size',
      '16',
      '--fov',
      '90',
      '--eye',
      eye,
      '--target',
      '0,0,0',
    );
    expect(pixelsIn(image).filter(isVisible)).toEqual(pixelsIn(image, [8, top, 4, 4]));
  });

  it('is said to be blank only when it is', async () => {
    const warnings = async (target) =>
      (await renderOne(square(), '--size', '8', '--background', '#808080', '--eye', '0,0,1', '--target', target)).report
        .warnings;
    expect(await warnings('0,0,2')).toEqual([expect.stringContaining('blank')]);
    expect(await warnings('0,0,0')).toEqual([]);
  });

  it('takes either of --eye and --target alone, and negative coordinates', async () => {
    const fromBehind = await renderOne(square(), '--size', '16', '--fov', '90', '--eye', '-0,0,-2');
    expect(pixelsIn(fromBehind.image).filter(isVisible)).toEqual(pixelsIn(fromBehind.image, [4, 4, 8, 8]));
    const { image } = await renderOne(square(), '--size', '64', '--target', '-1,-1,0');
    expect(pixelsIn(image, [33, 29, 1, 1]).every(isVisible)).toBe(true);
    expect(pixelsIn(image, [0, 0, 31, 64]).some(isVisible)).toBe(false);
  });
});

describe('several models', () => {
  it('gives each a name of its own', () => {
    const models = ['x/a.obj', 'y/A.obj', 'a-2.obj'];
    expect(outputNames(models, 'new/')).toEqual(['new/a.png', 'new/A-2.png', 'new/a-2-2.png']);
    expect(outputNames(['a.obj', 'b.obj'], 'out.png')).toEqual(['out-a.png', 'out-b.png']);
    expect(outputNames(['x/a.obj'], undefined)).toEqual(['a.render.png']);
  });

  it('goes on after a bad one, and leaves no picture for it', async () => {
    const path = scratchFolder({ 'bad.obj': 'v 0 0 0\nf 1 2 3', 'good.obj': SQUARE });
    const models = ['bad.obj', 'absent.obj', 'good.obj'].map(path);
    const { status, stdout, stderr } = await rastra('render', ...models, '-o', path('out'), '--size', '8', '--json');
    expect(status).toBe(1);
    expect(jsonLines(stdout)).toMatchObject([
      { model: models[0], code: 'MODEL_INVALID' },
      { model: models[1], code: 'FILE_ACCESS' },
      { model: models[2], output: path('out/good.png'), triangles: 2, warnings: [] },
    ]);
    expect(stderr).toMatch(
      /^\[1\/3] .*\nerror: .*bad\.obj: .*\n\[2\/3] .*\nerror: .*absent\.obj: .*\n\[3\/3] .*good\.obj\n$/,
    );
    expect(readdirSync(path('out'))).toEqual(['good.png']);
  });

  it('expands wildcards that the shell has left', async () => {
    const names = ['m/b.obj', 'm/a (1).obj', 'm/.hidden.obj', 'm/a.obj.bak', 'm/aobj', 'n/c.obj', 'n/D.OBJ', 'n/?.obj'];
    const path = scratchFolder(Object.fromEntries(names.map((name) => [name, SQUARE])));
    const drawn = async (pattern) => {
      const { stdout } = await rastra('render', path(pattern), '-o', path('out'), '--size', '4', '--json');
      return jsonLines(stdout).map(({ model, error }) => error ?? relative(path(), model));
    };
    expect(await drawn('m/*.obj')).toEqual(['m/a (1).obj', 'm/b.obj']);
    expect(await drawn('?/c.obj')).toEqual(['n/c.obj']);
    expect(await drawn('m/a (?).*')).toEqual(['m/a (1).obj']);
    expect(await drawn('n/?.obj')).toEqual(['n/?.obj']);
    expect(await drawn('n/d*')).toEqual([expect.stringMatching(/d\*": file not found/)]);
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    onTestFinished(() => platform.mockRestore());
    expect(await drawn('n/d*')).toEqual(['n/D.OBJ']);
  });
});

it('keeps control characters in files and their names from the terminal', async () => {
  const name = 'a\x1b[2J\u009b\n\u202e.obj';
  const path = scratchFolder({ [name]: painted('\x1b]0;title\x07\u009b.mtl') });
  for (const args of [[], ['--json'], ['--size', '\x1b[2J']]) {
    const { stdout, stderr } = await rastra('render', path(name), '-o', path(), '--size', '8', ...args);
    expect(stderr).toContain('[2J');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    if (args[0] === '--json') expect(JSON.parse(stdout).model).toBe(path(name));
  }
});
