// The child process of rastra.js. Usage: node rastra-process.js JOB RESULT
import { readFileSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { createRasterizer } from 'rastra';
import { prepareFrame } from '../frame.js';
import { WARM_UP_FRAMES } from './harness.js';

/** V8 optimises hot code on background threads, which under pinning must share the one core with the frames. */
const WARM_UP_MS = 1500;

const [input, output] = process.argv.slice(2);
const { workload, backend, threads, frames } = deserialize(readFileSync(input));
const { width, height, samples } = workload;
const drawFrame = prepareFrame(await createRasterizer({ width, height, samples, backend, threads }), workload);

const warm = performance.now() + WARM_UP_MS;
for (let frame = 0; frame < WARM_UP_FRAMES || performance.now() < warm; frame++) drawFrame();

const times = [];
let image;
while (times.length < frames) {
  const start = performance.now();
  image = drawFrame();
  times.push(performance.now() - start);
}
writeFileSync(output, serialize({ version: `Node ${process.version}`, times, image }));
