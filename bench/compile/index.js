// Times `createProgram` on the built package. Each pair and back end has a process of its own, so its first run is cold.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execute, withScratch } from '../renderers/harness.js';
import { startTable } from '../table.js';
import { pairs } from './pairs.js';

const CHILD = fileURLToPath(new URL('process.js', import.meta.url));
const LABELS = { small: 'small', MeshStandardMaterial: 'three.js' };

function measure(pair, backend, runs) {
  return withScratch(async (scratch) => {
    const output = join(scratch, 'result');
    await execute([process.execPath, ...process.execArgv, CHILD, pair, backend, String(runs), output]);
    return JSON.parse(readFileSync(output, 'utf8'));
  });
}

/** Milliseconds, as `{ [pair]: { first, warm } }`, where each of those is by back end. */
export async function measureCompiling(backends, runs) {
  const times = {};
  for (const pair of Object.keys(pairs)) {
    times[pair] = { first: {}, warm: {} };
    for (const { name } of backends) {
      const { first, warm } = await measure(pair, name, runs);
      times[pair].first[name] = first;
      times[pair].warm[name] = warm;
    }
  }
  return times;
}

export function printCompiling(backends, times) {
  console.log("\ncreateProgram, not pinned: a small pair, and three.js's MeshStandardMaterial\n");
  const printRow = startTable(backends, {});
  for (const [pair, byRun] of Object.entries(times)) {
    for (const [run, ms] of Object.entries(byRun)) printRow(`${LABELS[pair]} ${run}`, { ms });
  }
}
