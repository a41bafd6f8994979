// `npm run bench -- stages`: where the time of a frame goes, on one thread.
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { execute, withScratch } from '../renderers/harness.js';
import { runRastra } from '../renderers/rastra.js';
import { median } from '../statistics.js';
import { printTable } from '../table.js';
import { workloads } from '../workloads/index.js';
import { attribute, STEPS } from './attribute.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const BUILD_INPUTS = ['assembly', 'src', 'asconfig.json', 'package.json', 'tsconfig.json', 'vite.config.js'];

/** Builds a copy of the package whose kernel and host keep their function names. Resolves to the URL of its entry. */
async function buildWithNames(folder) {
  for (const name of BUILD_INPUTS) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  mkdirSync(join(folder, 'build'));
  await execute([process.execPath, 'assembly/build.mjs', '--names'], { cwd: folder });
  await execute([process.execPath, 'node_modules/vite/bin/vite.js', 'build', '--mode', 'readable'], { cwd: folder });
  return pathToFileURL(join(folder, 'dist/index.js')).href;
}

/** Rows of `{ workload, ms, shares, serial, unknown }`. */
export function measureStages({ workloads: names, seed, frames }) {
  return withScratch(async (scratch) => {
    const job = { backend: 'wasm', threads: 1, frames, entry: await buildWithNames(scratch), profile: true };
    const rows = [];
    for (const name of names) {
      const { times, profile } = await runRastra(workloads[name]({ seed }), job);
      rows.push({ workload: name, ms: median(times), ...attribute(profile) });
    }
    return rows;
  });
}

export function printStages(rows) {
  const unknown = [...new Set(rows.flatMap((row) => row.unknown))];
  const steps = STEPS.filter((step) => step !== 'unknown' || unknown.length > 0);
  const percent = (share) => (100 * share).toFixed(1);
  console.log(
    '\nPercent of a WASM frame on one thread, under the profiler. Coverage includes depth, and write blending.',
  );
  console.log('Serial is all that is outside the vertex, bin and tile jobs. Inlined code counts with its caller.\n');
  printTable(
    ['workload', 'ms', ...steps, 'serial'],
    rows.map(({ workload, ms, shares, serial }) => [
      workload,
      ms.toFixed(1),
      ...steps.map((step) => percent(shares[step])),
      percent(serial),
    ]),
  );
  if (unknown.length > 0) console.log(`\nMissing from bench/stages/sources.js:\n  ${unknown.sort().join('\n  ')}`);
}
