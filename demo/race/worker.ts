// Runs the benchmark's workloads, away from the page.

import { createRasterizer, type Image, type RasterizerOptions } from 'rastra';
import { prepareFrame } from '../../bench/frame.js';
import { median } from '../../bench/statistics.js';
import { timeFrames, warmUp } from '../../bench/timing.js';
import { workloads } from '../../bench/workloads/index.js';
import type { Job, Lane, Report } from './messages.js';

type Workload = ReturnType<(typeof workloads)['fill']>;

const LANE_OPTIONS: Record<Lane, Pick<RasterizerOptions, 'backend' | 'threads'>> = {
  typescript: { backend: 'js', threads: 1 },
  simd: { backend: 'wasm', threads: 1 },
  // Given a count, the rasterizer waits for its workers, so no frame is timed without them.
  threads: { backend: 'wasm', threads: Math.min(navigator.hardwareConcurrency, 16) },
};

const LEAST_FRAMES = 5;
const LEAST_MS = 400;
const PICTURE_WIDTH = 640;

const report = (message: Report) => postMessage(message, { transfer: 'picture' in message ? [message.picture] : [] });

addEventListener('message', async ({ data: job }: MessageEvent<Job>) => {
  try {
    for (const name of job.workloads) {
      const workload = workloads[name as keyof typeof workloads]();
      if (job.kind === 'preview') await preview(name, workload);
      else for (const lane of Object.keys(LANE_OPTIONS) as Lane[]) await race(name, workload, lane);
    }
    report({ kind: 'done' });
  } catch (error) {
    report({ kind: 'failed', message: (error as Error).message });
  }
});

const rasterizerFor = ({ width, height, samples }: Workload, lane: Lane) =>
  createRasterizer({ width, height, samples: samples as 1 | 4, ...LANE_OPTIONS[lane] });

async function preview(name: string, workload: Workload): Promise<void> {
  const r = await rasterizerFor(workload, 'simd');
  report({ kind: 'preview', workload: name, picture: await shrink(prepareFrame(r, workload)()) });
  r.dispose();
}

async function race(name: string, workload: Workload, lane: Lane): Promise<void> {
  const heat = { workload: name, lane };
  report({ kind: 'progress', ...heat, phase: 'Preparing' });
  const r = await rasterizerFor(workload, lane);
  if (lane === 'threads' && r.whyNoThreads) {
    const reason = navigator.hardwareConcurrency > 1 ? r.whyNoThreads : 'the browser offers one processor core';
    report({ kind: 'absent', ...heat, reason });
  } else {
    const drawFrame = prepareFrame(r, workload);
    report({ kind: 'progress', ...heat, phase: 'Warming up' });
    await warmUp(drawFrame);
    report({ kind: 'progress', ...heat, phase: 'Timing' });
    const enough = performance.now() + LEAST_MS;
    const { times, image } = timeFrames(drawFrame, LEAST_FRAMES);
    while (performance.now() < enough) times.push(...timeFrames(drawFrame, 1).times);
    report({ kind: 'result', ...heat, ms: median(times), threads: r.threads, picture: await shrink(image) });
  }
  r.dispose();
}

function shrink({ width, height, data }: Image): Promise<ImageBitmap> {
  const pixels = new ImageData(data as ImageDataArray, width, height);
  return createImageBitmap(pixels, { resizeWidth: PICTURE_WIDTH, resizeQuality: 'high' });
}
