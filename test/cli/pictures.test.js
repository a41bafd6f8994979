import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, vi } from 'vitest';
import { decodeImage } from '../../src/scene/index.js';
import { SLIDING_SQUARE, TOWER } from '../scene/picture-models.js';
import { rastra, renderOne, scratchFolder } from './support.js';

const SMALL = ['--size', '16', '--json'];

describe('turntables and animations', () => {
  it('writes numbered PNGs', async () => {
    const path = scratchFolder({ 'a.gltf': SLIDING_SQUARE });
    const { stdout } = await rastra(
      'render',
      path('a.gltf'),
      '-o',
      path('out/go.png'),
      '--animate',
      '--fps',
      '1.5',
      ...SMALL,
    );
    expect(JSON.parse(stdout)).toMatchObject({ output: path('out/go-0000.png'), frames: 3 });
    const names = readdirSync(path('out'));
    expect(names).toEqual(['go-0000.png', 'go-0001.png', 'go-0002.png']);
    const images = await Promise.all(names.map((name) => decodeImage(readFileSync(path(`out/${name}`)))));
    expect(new Set(images.map(({ data }) => data.join())).size).toBe(3);
  });

  it('writes a GIF for each model', async () => {
    const path = scratchFolder({ 'a.obj': TOWER, 'b.obj': TOWER });
    const args = ['-o', path('out'), '--format', 'gif', '--turntable', '--frames', '5', '--quiet', ...SMALL];
    expect(await rastra('render', path('a.obj'), path('b.obj'), ...args)).toMatchObject({ status: 0, stderr: '' });
    expect(readdirSync(path('out'))).toEqual(['a.gif', 'b.gif']);
    const gif = readFileSync(path('out/a.gif'), 'latin1');
    expect(gif).toMatch(/^GIF89a/);
    // Each frame starts with a graphic control extension.
    expect(gif.split('\x21\xf9\x04')).toHaveLength(1 + 5);
  });

  it('leaves no frame if one cannot be written', async () => {
    const path = scratchFolder({ 'a.obj': TOWER, 'out/a-0002.png/kept': '' });
    const { status } = await rastra(
      'render',
      path('a.obj'),
      '-o',
      path('out'),
      '--turntable',
      '--frames',
      '4',
      ...SMALL,
    );
    expect([status, readdirSync(path('out'))]).toEqual([1, ['a-0002.png']]);
  });

  it('leaves no frame if it is interrupted', async () => {
    const path = scratchFolder({ 'a.obj': TOWER });
    const program = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
    const child = spawn(process.execPath, [
      program,
      'render',
      path('a.obj'),
      '-o',
      path('out'),
      '--turntable',
      '--frames',
      '9999',
    ]);
    const ended = once(child, 'exit');
    await vi
      .waitUntil(() => existsSync(path('out')) && readdirSync(path('out')).length > 1, { timeout: 20_000 })
      .finally(() => child.kill('SIGINT'));
    expect([await ended, readdirSync(path('out'))]).toEqual([[null, 'SIGINT'], []]);
  });
});

it('fails a model that lacks the camera or the animation, and lists those it has', async () => {
  const model = scratchFolder({ 'a.gltf': SLIDING_SQUARE })('a.gltf');
  for (const [flag, known] of [
    ['--camera', 'Close'],
    ['--animation', 'Slide'],
  ]) {
    const { status, report, image } = await renderOne(model, flag, 'Other', '--size', '8');
    expect([status, report.error, image]).toEqual([1, expect.stringContaining(known), undefined]);
  }
});

it('never writes over the environment', async () => {
  const hdr = Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n${'\x80\x80\x80\x80'.repeat(2)}`, 'latin1');
  const path = scratchFolder({ 'models/a.obj': TOWER, 'sky.png': hdr });
  const { stderr } = await rastra(
    'render',
    path('models/a.obj'),
    '--environment',
    path('sky.png'),
    '-o',
    path('sky.png'),
    ...SMALL,
  );
  expect([stderr, readFileSync(path('sky.png'))]).toEqual([expect.stringContaining('one of the input files'), hdr]);
});
