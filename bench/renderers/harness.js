// What the renderers' runners share.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { WARM_UP_FRAMES } from '../timing.js';

const PROCESS_STATUS = '/proc/self/status';

/** Whether a one-thread run is held to one core, which takes Linux. */
export const canPin = existsSync(PROCESS_STATUS);

/**
 * The command prefix for a `threads` option: 1 pins to the first permitted core, 'all' adds nothing.
 * The first, because SwiftShader moves its workers to core 0 if it can, whichever core it was started on.
 */
export function pinning(threads) {
  if (threads === 'all' || !canPin) return [];
  return ['taskset', '-c', readFileSync(PROCESS_STATUS, 'utf8').match(/^Cpus_allowed_list:\s*(\d+)/m)[1]];
}

/** Runs a command, given as a list of words, and resolves to its standard output or rejects with its standard error. */
export async function execute([command, ...args], options) {
  try {
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    throw new Error(error.stderr?.trim() || error.message);
  }
}

/** Calls `work` with a temporary folder. */
export async function withScratch(work) {
  const folder = mkdtempSync(join(tmpdir(), 'rastra-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** What a GL peer's `run` resolves to, from its times with the warm-up and its pixels with the bottom row first. */
export function glResult({ width, height }, { renderer, times, pixels }) {
  const stride = width * 4;
  const data = new Uint8ClampedArray(stride * height);
  for (let y = 0; y < height; y++) data.set(pixels.subarray(y * stride, (y + 1) * stride), (height - 1 - y) * stride);
  return { version: renderer, times: times.slice(WARM_UP_FRAMES), image: { width, height, data } };
}
