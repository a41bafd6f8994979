// Renders a workload on the built package, in a process of its own: pinned as the peers are, and with nothing that V8
// has learnt from another workload.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deserialize, serialize } from 'node:v8';
import { execute, pinning, withScratch } from './harness.js';

const CHILD = fileURLToPath(new URL('rastra-process.js', import.meta.url));

/**
 * Besides `backend` and `frames`, the job may have `entry`, the URL of another build; `before`, a workload to draw once
 * beforehand; and `profile`, to get a CPU profile of the timed frames. The result also has `peakMB`.
 */
export function runRastra(workload, { threads = 'all', ...job }) {
  return withScratch(async (scratch) => {
    const [input, output] = ['job', 'result'].map((name) => join(scratch, name));
    writeFileSync(input, serialize({ ...job, workload, threads: threads === 'all' ? 'auto' : threads }));
    // Node's own flags are passed on, so that `node --cpu-prof bench/main.js` profiles the frames.
    await execute([...pinning(threads), process.execPath, ...process.execArgv, CHILD, input, output]);
    return deserialize(readFileSync(output));
  });
}
