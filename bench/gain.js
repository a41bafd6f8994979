// `npm run bench -- gain`: how much of WASM's lead over TypeScript comes from shading each visible pixel once.
//
// Given its final depth buffer for free, the TypeScript back end too shades only what is visible. What that saves is
// the share of the visibility buffer. The rest is SIMD and code generation, but also tiles and every other difference.
import { runRastra } from './renderers/rastra.js';
import { geometricMean, median, psnr } from './statistics.js';
import { printTable } from './table.js';
import { groups, workloads } from './workloads/index.js';

/** The pictures may differ where two triangles tie in depth. */
const LEAST_PSNR = 40;

const canBeDeferred = ({ depthTest, depthWrite, blend, fragment }) =>
  depthTest && depthWrite && blend === 'none' && !/\bdiscard\b/.test(fragment);

/** The same picture, drawn over the depth buffer that the workload left. */
const overFinalDepth = (workload) => ({
  ...workload,
  keepsDepth: true,
  draws: workload.draws.map((draw) => (draw.depthTest ? { ...draw, depthTest: 'less-equal' } : draw)),
});

/** Rows of `{ workload, js, jsVisible, wasm }` in ms. Where no draw can be deferred, `jsVisible` is `js`. */
export async function measureGain({ workloads: names, seed, frames }) {
  const rows = [];
  for (const name of names) {
    const workload = workloads[name]({ seed });
    const run = (backend, scene, before) => runRastra(scene, { backend, threads: 1, frames, before });
    const js = await run('js', workload);
    const visible = workload.draws.some(canBeDeferred) ? await run('js', overFinalDepth(workload), workload) : js;
    if (psnr(js.image, visible.image) < LEAST_PSNR) throw new Error(`${name} looks different over its final depth`);
    const wasm = await run('wasm', workload);
    rows.push({ workload: name, js: median(js.times), jsVisible: median(visible.times), wasm: median(wasm.times) });
  }
  return rows;
}

export function printGain(rows) {
  const cells = ({ workload, js, jsVisible, wasm }) => [
    workload,
    ...[js, jsVisible, wasm].map((ms) => ms.toFixed(1)),
    ...[js / wasm, js / jsVisible, jsVisible / wasm].map((ratio) => `${ratio.toFixed(2)}×`),
  ];
  const withMean = (group) => {
    const members = rows.filter(({ workload }) => workload in group);
    const mean = (key) => geometricMean(members.map((row) => row[key]));
    if (members.length === 0) return [];
    return [
      ...members,
      { workload: 'geometric mean', js: mean('js'), jsVisible: mean('jsVisible'), wasm: mean('wasm') },
    ];
  };
  console.log('\nOne thread. "Visible only" is TypeScript over its final depth buffer; gain = visibility × the rest,');
  console.log('which is SIMD, code generation, tiles and all else.\n');
  printTable(
    ['workload', 'TypeScript', 'visible only', 'WASM', 'gain', 'visibility', 'the rest'],
    Object.values(groups).flatMap(withMean).map(cells),
  );
}
