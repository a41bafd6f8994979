// Needs dist/, as only the built package has a script for the workers.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { createRenderPool as createElsewhere } from '../../src/scene/index.js';
import { scratchFolder } from '../cli/support.js';
import { serve } from '../support/server.js';
import { TOWER } from './picture-models.js';

const require = createRequire(import.meta.url);
const { createRenderPool, Environment, loadModel, renderModel } = require('rastra/scene');
const { LimitError, ModelError } = require('rastra');

const tower = Buffer.from(TOWER);
const SMALL = { width: 16, occlusion: false };
/** Takes many minutes. */
const ENDLESS = { width: 128, supersample: 8, turntable: true, frames: 10_000, sheet: true };

function poolWith(options, create = createRenderPool) {
  const pool = create({ workers: 1, ...options });
  onTestFinished(() => pool.dispose());
  return pool;
}

function watchWorkers() {
  const workers = [];
  const note = (worker) => workers.push(worker);
  process.on('worker', note);
  onTestFinished(() => process.off('worker', note));
  return workers;
}

it('gives what renderModel does from each kind of source, and leaves the caller its arrays', async () => {
  const pool = poolWith();
  const path = scratchFolder({ 'a.obj': TOWER })('a.obj');
  const environment = new Environment({ image: { width: 2, height: 1, data: Float32Array.of(2, 0, 0, 0, 0, 2) } });
  for (const [source, more] of [
    [tower, { format: 'webp', view: ['top', 'iso'], buffers: ['depth', 'ids'] }],
    [new File([tower], 'named.obj'), { buffers: ['ids'] }],
    [Uint8Array.from(tower).buffer, { environment }],
    [pathToFileURL(path), {}],
    ['x/a.obj', { files: { 'x/a.obj': tower } }],
  ]) {
    const options = { ...SMALL, ...more };
    expect(await pool.renderModel(source, options)).toEqual(await renderModel(source, options));
  }
});

it('keeps the class and code of errors, and goes on', async () => {
  const pool = poolWith();
  const error = await pool.renderModel('absent.obj').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelError);
  expect(error).toMatchObject({ name: 'ModelError', code: 'FILE_ACCESS', message: expect.stringMatching(/not found/) });
  await expect(pool.renderModel(tower, { widht: 1 })).rejects.toThrow('did you mean "width"');
  await expect(pool.renderModel(5)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  await expect(pool.renderModel(await loadModel(tower))).rejects.toThrow('pass its path or bytes');
  expect((await pool.renderModel(tower, SMALL)).triangles).toBe(12);
});

it('bounds its queue, and drops a waiting job that is aborted', async () => {
  const pool = poolWith({ queue: 1 });
  const controller = new AbortController();
  const first = pool.renderModel(tower, SMALL);
  const waiting = pool.renderModel(tower, { ...SMALL, signal: controller.signal });
  const error = await pool.renderModel(tower, SMALL).catch((thrown) => thrown);
  expect([error instanceof LimitError, error.code, pool.running, pool.waiting]).toEqual([true, 'QUEUE_FULL', 1, 1]);
  controller.abort('gone');
  await expect(waiting).rejects.toBe('gone');
  await Promise.all([first, pool.renderModel(tower, SMALL)]);
  expect([pool.running, pool.waiting]).toEqual([0, 0]);
});

it('ends the worker of a job that is aborted while it draws, and runs the next', async () => {
  const [pool, workers] = [poolWith(), watchWorkers()];
  await pool.renderModel(tower, SMALL);
  const job = pool.renderModel(tower, { ...ENDLESS, threads: 2, signal: AbortSignal.timeout(1000) });
  const next = pool.renderModel(tower, SMALL);
  await expect(job).rejects.toMatchObject({ name: 'TimeoutError' });
  expect(workers[0].threadId).toBe(-1);
  expect((await next).width).toBe(16);
});

it('hangs up on a download that is aborted', async () => {
  const controller = new AbortController();
  let closed;
  const { origin } = await serve((_, response) => {
    closed = once(response, 'close');
    controller.abort();
  });
  const job = poolWith().renderModel(`${origin}/a.obj`, { signal: controller.signal, timeout: 1000 });
  await expect(job).rejects.toMatchObject({ name: 'AbortError' });
  await closed;
});

it('fails only the job of a worker that dies or runs out of memory', async () => {
  const [pool, workers] = [poolWith({ maxHeap: 2 ** 25 }), watchWorkers()];
  const dying = pool.renderModel(tower, ENDLESS);
  await expect.poll(() => workers.length).toBe(1);
  workers[0].terminate();
  await expect(dying).rejects.toMatchObject({ code: 'WORKER_FAILED' });

  const nodes = Array.from({ length: 200_000 }, (_, index) => index);
  const crowd = JSON.stringify({ asset: { version: '2.0' }, scenes: [{ nodes }], nodes: nodes.map(() => ({})) });
  const [hungry, next] = [Buffer.from(crowd), tower].map((source) => pool.renderModel(source, SMALL));
  await expect(hungry).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
  expect((await next).triangles).toBe(12);
});

it('fails its jobs when it is disposed', async () => {
  const pool = poolWith();
  const jobs = Promise.allSettled([pool.renderModel(tower, ENDLESS), pool.renderModel(tower)]);
  await pool.dispose();
  expect((await jobs).map(({ reason }) => reason.code)).toEqual(['DISPOSED', 'DISPOSED']);
  await expect(pool.renderModel(tower)).rejects.toMatchObject({ code: 'DISPOSED' });
});

it.each(['scene-node.js', 'commonjs/scene.cjs'])('from %s, holds a process open only while it works', async (entry) => {
  const program = `require(process.argv[1]).createRenderPool().renderModel(Buffer.from(process.argv[2]), { width: 8 })
    .then(({ triangles }) => setImmediate(() => console.log(triangles, process.getActiveResourcesInfo().join())))`;
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', program, resolve('dist', entry), TOWER]);
  expect(stdout).toMatch(/^12 /);
  expect(stdout).not.toMatch(/Timeout|MessagePort/);
});

it('says what is wrong where there is no pool, or its script is lost', async () => {
  expect(() => createElsewhere()).toThrow('needs the Node build');
  const path = scratchFolder({ 'package.json': '{ "type": "module" }' });
  cpSync('dist/commonjs', path('commonjs'), { recursive: true });
  const pool = poolWith({}, require(path('commonjs/scene.cjs')).createRenderPool);
  await expect(pool.renderModel(tower)).rejects.toThrow('must leave rastra external');
});
