// Keeps a thumbnail server busy with uploads, and then has it abort jobs at each stage.
import { fork } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withScratch } from '../renderers/harness.js';
import { median } from '../statistics.js';
import { writeRingStl } from '../thumbnail/ring.js';
import { texturedGlb } from '../thumbnail/textured-glb.js';

const CLIENTS = 20;
const PERIODS = 6;

function nextMessage(child) {
  return new Promise((resolve, reject) => {
    child.once('message', resolve);
    child.once('exit', () => reject(new Error('the server ended early')));
  });
}

/** Resolves to the pictures a second. */
async function load(port, uploads, seconds) {
  const start = performance.now();
  let sent = 0;
  const client = async () => {
    while (performance.now() - start < 1000 * seconds) {
      const body = uploads[sent++ % uploads.length];
      await (await fetch(`http://127.0.0.1:${port}/`, { method: 'POST', body })).arrayBuffer();
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return (1000 * sent) / (performance.now() - start);
}

/** Gives `{ perSecond, delayMs, memoryMB, abortMs }`, with the memory of each part of the run. */
export function measureServer({ seconds, seed }) {
  return withScratch(async (scratch) => {
    const paths = [join(scratch, 'textured.glb'), join(scratch, '100k.stl')];
    writeFileSync(paths[0], await texturedGlb(seed));
    writeRingStl(paths[1], 100_000, 250);
    const server = fork(new URL('process.js', import.meta.url));
    try {
      const { port } = await nextMessage(server);
      const perSecond = await load(
        port,
        paths.map((path) => readFileSync(path)),
        seconds,
      );
      server.send({ paths });
      const { delayMs, memory, abortMs } = await nextMessage(server);
      const memoryMB = Array.from({ length: PERIODS }, (_, period) => {
        const samples = memory.slice((period * memory.length) / PERIODS, ((period + 1) * memory.length) / PERIODS);
        return { median: median(samples) / 1e6, peak: Math.max(...samples) / 1e6 };
      });
      return { perSecond, delayMs, memoryMB, abortMs: { median: median(abortMs), greatest: Math.max(...abortMs) } };
    } finally {
      server.kill();
    }
  });
}

export function printServer({ perSecond, delayMs, memoryMB, abortMs }) {
  const whole = (...values) => values.map((value) => value.toFixed(0)).join(', ');
  console.log(`
A server with a pool, under ${CLIENTS} concurrent uploads of a textured GLB and an STL of 100,000 triangles

256×256 pictures a second: ${perSecond.toFixed(1)}
The event loop's delay, 99th percentile and greatest: ${whole(delayMs.p99, delayMs.greatest)} ms
Resident memory in ${PERIODS} parts of the run, median: ${whole(...memoryMB.map((part) => part.median))} MB
The same, peak: ${whole(...memoryMB.map((part) => part.peak))} MB
From an abort to a free thread, median and greatest: ${whole(abortMs.median, abortMs.greatest)} ms`);
}
