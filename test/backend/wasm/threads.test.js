// The tests in processes of their own need dist/.
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { prepareFrame } from '../../../bench/frame.js';
import { createRasterizer } from '../../../src/index.js';
import { runInNode } from '../../support/process.js';
import { crowd, drawTwice, hashOf } from './frames.js';

/** `edit` changes the workers' source, to make them fail. */
const workers = vi.hoisted(() => ({}));
vi.mock('../../../src/platform/workers.js', async (original) => {
  const host = (await original()).workerHost();
  const spawn = (source, data, events) => {
    workers.memory = data.memory;
    workers.ends.push(host.spawn(workers.edit(source), data, events));
    return workers.ends.at(-1);
  };
  return { workerHost: () => ({ cores: 3, spawn }) };
});
beforeEach(() => void Object.assign(workers, { edit: (source) => source, ends: [] }));

const workload = crowd({ triangles: 4800 });
const [expected] = (await drawTwice(createRasterizer, workload, 1)).hashes;

async function open(threads, scene = workload) {
  const r = await createRasterizer({ width: scene.width, height: scene.height, threads });
  onTestFinished(() => r.dispose());
  return { r, draw: prepareFrame(r, scene) };
}

test('auto starts workers for the frame after a slow one', async () => {
  const { r, draw } = await open('auto');
  expect([r.threads, r.whyNoThreads, workers.ends.length]).toEqual([1, expect.stringMatching(/no frame/), 0]);
  for (let frame = 0; frame < 2; frame++) expect(await hashOf(draw())).toBe(expected);
  await vi.waitUntil(() => r.threads === 3, 20_000);
  expect([await hashOf(draw()), r.whyNoThreads]).toEqual([expected, undefined]);
});

test.each([
  ['throws as it starts', () => 'function () { throw new Error("broken"); }'],
  ['exits as it starts', () => 'function () { process.exit(); }'],
  ['cannot be spawned', () => new Array(-1)],
])('one thread draws if a worker %s', async (_, edit) => {
  workers.edit = edit;
  const { r, draw } = await open(3);
  expect([await hashOf(draw()), r.threads, r.whyNoThreads]).toEqual([expected, 1, expect.stringMatching(/a worker/)]);
});

test('a worker that is terminated between frames is not waited for', async () => {
  const { r, draw } = await open(3);
  workers.ends[0]();
  await vi.waitUntil(() => r.threads === 1, 20_000);
  expect(await hashOf(draw())).toBe(expected);
});

test.each([
  ['throws while binning', 1, 'throw new Error("broken")'],
  ['throws among the tiles', 2, 'throw new Error("broken")'],
  ['exits among the tiles', 2, 'process.exit()'],
])('a worker that %s gives an error, and the next frame is right', async (_, stage, failure) => {
  workers.edit = (source) =>
    source.replace('runBatch(ticket);', `$& if (control[Control.stage] === ${stage}) ${failure};`);
  const { r, draw } = await open(3);
  // Spares the test the ten seconds that a silent worker is given.
  const { wait } = Atomics;
  const hurry = vi.spyOn(Atomics, 'wait').mockImplementation((words, at, value) => wait(words, at, value, 10));
  onTestFinished(() => hurry.mockRestore());
  expect(() => {
    for (let frame = 0; frame < 500; frame++) draw();
  }).toThrow(expect.objectContaining({ name: 'RastraError', code: 'WORKER_FAILED' }));
  expect([await hashOf(draw()), r.threads]).toEqual([expected, 1]);
});

test('10,000 frames that make, resize and dispose resources leave the memory flat', async () => {
  const scene = crowd({ triangles: 2, draws: 1, width: 8, height: 8 });
  const [{ vertex, fragment, attributes }] = scene.draws;
  const { r } = await open(2, scene);
  let program;
  let settled;
  for (let frame = 0; frame < 10_000; frame++) {
    if (frame % 25 === 0) {
      program?.dispose();
      program = r.createProgram({ vertex, fragment });
    }
    const size = 1 + (frame % 50);
    r.resize(100 + size, size);
    const geometry = r.createGeometry({ attributes });
    const texture = r.createTexture({ width: size, height: 4, data: new Uint8Array(16 * size) });
    const target = r.createRenderTarget({ width: size, height: size });
    r.draw({ program, geometry, target });
    r.draw({ program, geometry });
    r.readPixels();
    for (const resource of [geometry, texture, target]) resource.dispose();
    if (frame === 500) settled = workers.memory.buffer.byteLength;
  }
  expect(workers.memory.buffer.byteLength).toBe(settled);
});

test.each([
  ['triangles', { triangles: 48_000 }],
  ['draws', { triangles: 48_000, draws: 480 }],
])('ten times the %s take at most ten times the memory', async (_, larger) => {
  const bytesFor = async (scene) => {
    (await open(2, scene)).draw();
    return workers.memory.buffer.byteLength;
  };
  expect(await bytesFor(crowd(larger))).toBeLessThanOrEqual(10 * (await bytesFor(workload)));
});

function runNode(flags, body) {
  const setUp = `const { createRasterizer } = rastra;
    let r = await createRasterizer({ width: 256, height: 256, threads: 3 }); r.clear(); r.readPixels();`;
  return runInNode(setUp + body, flags);
}

test('workers do not keep a process alive', async () => {
  expect(await runNode([], 'console.log(String(r.threads))')).toBe('3');
});

test("under Node's permission model one thread draws", async () => {
  const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  expect(await runNode([flag, '--allow-fs-read=*'], 'console.log(r.whyNoThreads)')).toMatch(/could not start/);
});

test.each([
  ['is disposed but kept', 'r.dispose()'],
  ['is garbage-collected', 'r = null'],
])('the workers and the memory go when a rasterizer %s', async (_, drop) => {
  const body = `const { Memory } = WebAssembly;
    let memory, running = 0;
    WebAssembly.Memory = function (limits) { return (memory = new WeakRef(new Memory(limits))).deref(); };
    await new Promise(setImmediate);
    process.on('worker', (worker) => { running++; worker.on('exit', () => running--); });
    r = await createRasterizer({ width: 256, height: 256, threads: 3 }); r.clear(); r.readPixels();
    const started = running;
    ${drop};
    for (let i = 0; i < 300 && (running || memory.deref()); i++) { await new Promise((go) => setTimeout(go, 30)); gc(); }
    console.log(JSON.stringify([started, running, !memory.deref()]));`;
  expect(await runNode(['--expose-gc'], body)).toBe('[2,0,true]');
});
