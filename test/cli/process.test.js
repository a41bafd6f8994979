// The built program, as a process of its own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { contentsOf } from '../platform/helpers.js';
import { scratchFolder } from './support.js';

const PROGRAM = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const MODEL = { 'a.obj': 'v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n' };
const RENDER = [PROGRAM, 'render', 'a.obj', '--size', '8'];

const start = (cwd, args, stdio) => spawnSync(process.execPath, args, { cwd, stdio, encoding: 'utf8' });

it('ends by itself, with a status', () => {
  const folder = scratchFolder(MODEL)();
  expect(start(folder, RENDER)).toMatchObject({ status: 0, stderr: '' });
  expect(readdirSync(folder)).toEqual(['a.obj', 'a.render.png']);
  expect(start(folder, [PROGRAM, 'render', 'absent.obj']).status).toBe(1);
  expect(start(folder, [PROGRAM, 'render']).status).toBe(2);
});

it.skipIf(!existsSync('/dev/full'))('fails if what it prints is lost, and only then', () => {
  const folder = scratchFolder(MODEL)();
  const full = openSync('/dev/full', 'w');
  onTestFinished(() => closeSync(full));
  for (const args of [[...RENDER, '--json'], RENDER, [PROGRAM, '--version']]) {
    expect(start(folder, args, ['ignore', full, 'pipe'])).toMatchObject({
      status: 1,
      stderr: 'error: cannot write to stdout: the disk is full\n',
    });
  }
  expect(start(folder, RENDER, ['ignore', 'pipe', full]).status).toBe(0);
  const withWarning = [...RENDER, '--time', '1'];
  expect(start(folder, withWarning, ['ignore', 'pipe', full]).status).toBe(1);
});

it('goes on when its reader has left', async () => {
  const cwd = scratchFolder(MODEL)();
  const child = spawn(process.execPath, [...RENDER, 'a.obj', '--json'], { cwd });
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(readdirSync(cwd)).toEqual(['a-2.render.png', 'a.obj', 'a.render.png']);
});

describe.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s', (signal) => {
  /** Has the program signal itself in its second call of a function of `node:fs`. */
  const signalIn = (name) => `
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    const real = fs.${name};
    let calls = 0;
    fs.${name} = (...args) => {
      if (++calls === 2) process.kill(process.pid, '${signal}');
      return real(...args);
    };
    syncBuiltinESMExports();`;
  const spin = (output, frames, color) => [
    ...RENDER,
    '--turntable',
    '-o',
    output,
    '--frames',
    frames,
    '--background',
    color,
  ];

  it.each([
    ['while drawing leaves the old frames', 'writeFileSync', ['4', '000000']],
    ['while renaming leaves the new frames', 'renameSync', ['3', 'ffffff']],
  ])('%s, and ends the program', (_, name, expected) => {
    const path = scratchFolder({ ...MODEL, 'signal.mjs': signalIn(name) });
    start(path(), spin('expected/', ...expected));
    start(path(), spin('out/', '4', '000000'));
    expect(start(path(), ['--import', './signal.mjs', ...spin('out/', '3', 'ffffff')]).signal).toBe(signal);
    expect(contentsOf(path('out'))).toEqual(contentsOf(path('expected')));
  });
});
