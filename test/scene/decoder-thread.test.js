// Needs dist/, as only the built package has a thread to decode on.
import { execFile } from 'node:child_process';
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { texturedGlb } from '../../bench/thumbnail/textured-glb.js';
import { renderModel } from '../../src/scene/index.js';

const PROGRAM = `
  import { writeFileSync } from 'node:fs';
  const [entry, model, output, options] = process.argv.slice(1);
  let decoded = 0;
  process.on('worker', (worker) => worker.on('message', (message) => message?.width && decoded++));
  const { encodePng, renderModel } = await import(entry);
  const picture = await renderModel(model, { width: 128, height: 128, ...JSON.parse(options) });
  writeFileSync(output, await encodePng(picture));
  console.log(JSON.stringify({ warnings: picture.warnings, decoded }));`;

describe('large images, one of them damaged, give the same picture and warning as on one thread', () => {
  let folder;
  let model;
  let output;
  let expected;

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'rastra-decoder-'));
    [model, output] = [join(folder, 'model.glb'), join(folder, 'out.png')];
    const glb = Buffer.from(await texturedGlb(3));
    const lastScan = glb.lastIndexOf(Buffer.of(0xff, 0xda));
    glb.set([0xff, 0xd9], lastScan + 1000);
    await writeFile(model, glb);
    expected = await renderModel(model, { width: 128, height: 128 });
    expect(expected.warnings).toEqual([expect.stringMatching(/damaged or truncated/)]);
  });
  afterAll(() => rm(folder, { recursive: true }));

  /** Resolves to what the process printed, once it has ended by itself. */
  async function expectSamePicture(...args) {
    await rm(output, { force: true });
    const { stdout } = await promisify(execFile)(process.execPath, args);
    const report = JSON.parse(stdout);
    expect(report.warnings).toEqual(expected.warnings);
    expect(PNG.sync.read(await readFile(output)).data.equals(Buffer.from(expected.data))).toBe(true);
    return report;
  }

  const callLibrary = (entry, options = {}) =>
    expectSamePicture('--input-type=module', '--eval', PROGRAM, entry, model, output, JSON.stringify(options));

  test('by the command', () =>
    expectSamePicture(resolve('dist/cli.js'), 'render', model, '-o', output, '--size', '128', '--json'));

  test('by the command, where threads are forbidden', async () => {
    const permission = process.allowedNodeEnvironmentFlags.has('--permission')
      ? '--permission'
      : '--experimental-permission';
    const flags = [permission, '--allow-fs-read=*', '--allow-fs-write=*'];
    await expectSamePicture(...flags, resolve('dist/cli.js'), 'render', model, '-o', output, '--size', '128', '--json');
  });

  test('by renderModel, after calls that failed and left no thread behind', async () => {
    const failing = `
      let running = 0;
      process.on('worker', (worker) => { running++; worker.on('exit', () => running--); });
      for (let call = 0; call < 3; call++) {
        await (await import('rastra/scene')).renderModel(process.argv[2], { camera: 5 }).catch(() => {});
        if (running > 0) throw new Error('a thread is still running');
      }`;
    await expectSamePicture('--input-type=module', '--eval', failing + PROGRAM, 'rastra/scene', model, output, '{}');
  });

  test('by renderModel, which decodes them on another thread', async () => {
    expect((await callLibrary('rastra/scene')).decoded).toBe(availableParallelism() > 1 ? 4 : 0);
  });

  test('by renderModel, which keeps to one thread when told to', async () => {
    expect((await callLibrary('rastra/scene', { threads: 1 })).decoded).toBe(0);
  });

  test("by renderModel, when a bundler has left the thread's script behind", async () => {
    const copy = join(folder, 'bundle');
    await cp('dist', copy, { recursive: true, filter: (path) => !/rastra-decoder\.js$|types$/.test(path) });
    await writeFile(join(copy, 'package.json'), '{ "type": "module" }');
    expect((await callLibrary(pathToFileURL(join(copy, 'scene-node.js')).href)).decoded).toBe(0);
  });
});
