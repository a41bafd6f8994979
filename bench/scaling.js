// `npm run bench -- scaling`: what ten times the triangles, draws or pixels costs the WASM back end.
import { runRastra } from './renderers/rastra.js';
import { median } from './statistics.js';
import { printTable } from './table.js';
import { workloads } from './workloads/index.js';
import { HEIGHT, scene, WIDTH } from './workloads/parts/scene.js';

const side = (length, factor) => Math.round(length * Math.sqrt(factor));

const LOADS = {
  '200,000 triangles': (seed, factor) => workloads.dense({ seed, columns: side(500, factor), rows: side(200, factor) }),
  '2,000 draws': (seed, factor) => workloads.draws({ seed, count: 2000 * factor }),
  '921,600 pixels': (seed, factor) => ({
    ...workloads.textured({ seed }),
    width: side(WIDTH, factor),
    height: side(HEIGHT, factor),
  }),
};

/** Rows of `{ load, threads, once, tenfold }`, where the last two are `{ ms, addedMB }`. */
export async function measureScaling({ threads: modes, seed, frames }) {
  const rows = [];
  for (const threads of modes) {
    const run = (workload) => runRastra(workload, { backend: 'wasm', threads, frames });
    const idle = await run({ ...scene([]), width: 1, height: 1 });
    const measure = async (workload) => {
      const { times, peakMB } = await run(workload);
      return { ms: median(times), addedMB: peakMB - idle.peakMB };
    };
    for (const [load, build] of Object.entries(LOADS)) {
      rows.push({ load, threads, once: await measure(build(seed, 1)), tenfold: await measure(build(seed, 10)) });
    }
  }
  return rows;
}

export function printScaling(rows) {
  const compare = (once, tenfold) => [once.toFixed(1), tenfold.toFixed(1), `${(tenfold / once).toFixed(1)}×`];
  console.log('\nWASM at 1× and 10× the load. MB is peak resident memory, with the scene and the picture,');
  console.log('less that of a process that clears one pixel.\n');
  printTable(
    ['load at 1×', 'threads', 'ms at 1×', 'ms at 10×', 'time', 'MB at 1×', 'MB at 10×', 'memory'],
    rows.map(({ load, threads, once, tenfold }) => [
      load,
      String(threads),
      ...compare(once.ms, tenfold.ms),
      ...compare(once.addedMB, tenfold.addedMB),
    ]),
  );
}
