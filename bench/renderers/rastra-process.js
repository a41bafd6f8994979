// The child process of rastra.js. Usage: node rastra-process.js JOB RESULT
import { readFileSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { deserialize, serialize } from 'node:v8';
import { prepareFrame } from '../frame.js';
import { peakMemory } from '../peak-memory.js';
import { timeFrames, warmUp } from '../timing.js';

const SAMPLE_MICROSECONDS = 250;

async function withProfile(work) {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.setSamplingInterval', { interval: SAMPLE_MICROSECONDS });
  await session.post('Profiler.start');
  return { ...work(), ...(await session.post('Profiler.stop')) };
}

const [input, output] = process.argv.slice(2);
const { workload, backend, threads, frames, entry = 'rastra', before, profile } = deserialize(readFileSync(input));
const { createRasterizer } = await import(entry);
const { width, height, samples, stencil } = workload;
const rasterizer = await createRasterizer({ width, height, samples, stencil, backend, threads });
if (before) prepareFrame(rasterizer, before)();
const drawFrame = prepareFrame(rasterizer, workload);

await warmUp(drawFrame);
const time = () => timeFrames(drawFrame, frames);
const result = profile ? await withProfile(time) : time();
writeFileSync(
  output,
  serialize({ version: `Node ${process.version}`, peakMB: (1024 * peakMemory()) / 1e6, ...result }),
);
