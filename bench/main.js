// `npm run bench`. Compare only timings that were taken in one run, on an idle machine.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { drawChart } from './chart.js';
import { measureCompiling, printCompiling } from './compile/index.js';
import { measureDemo, printDemo } from './demo.js';
import { measureGain, printGain } from './gain.js';
import { describeMachine } from './machine.js';
import { parseOptions } from './options.js';
import { canPin } from './renderers/harness.js';
import { referenceImage, whyNoLlvmpipe } from './renderers/llvmpipe.js';
import { measureScaling, printScaling } from './scaling.js';
import { measureServer, printServer } from './server/index.js';
import { measureStages, printStages } from './stages/index.js';
import { geometricMean, median, psnr } from './statistics.js';
import { startTable } from './table.js';
import { measureThree, printThree } from './three/index.js';
import { measureThumbnails, printThumbnails } from './thumbnail/index.js';
import { groups, workloads } from './workloads/index.js';

const options = parseOptions();
const { frames, seed, out } = options;
const say = options.json ? () => {} : console.log;

const leftOut = {};
for (const { name, whyNot } of options.renderers) leftOut[name] = await whyNot?.();
const renderers = options.renderers.filter(({ name }) => !leftOut[name]);
const peers = renderers.filter(({ isPeer }) => isPeer);
const hasRatio = peers.length > 0 && renderers.some(({ name }) => name === 'wasm');
const hasChromiumRatio = peers.length > 0 && renderers.some(({ name }) => name === 'chromium');
const hasPsnr = options.timesWorkloads && renderers.some(({ isRastra }) => isRastra) && !(await whyNoLlvmpipe());
const versions = {};

if (options.chart && !(hasRatio && options.timesWorkloads)) {
  console.error('error: --chart needs workloads that are timed on wasm and on llvmpipe or swiftshader');
  process.exit(1);
}

function save(name, { width, height, data }) {
  if (out) writeFileSync(join(out, `${name}.png`), PNG.sync.write({ width, height, data: Buffer.from(data) }));
}

async function measure(workloadName, threads) {
  const workload = workloads[workloadName]({ seed });
  const reference = hasPsnr ? await referenceImage(workload) : undefined;
  if (reference) save(`${workloadName}.reference`, reference);

  const row = { ms: {}, psnr: {} };
  for (const { name, run } of renderers) {
    const { version, times, image } = await run(workload, { threads, frames, name: workloadName, seed });
    versions[name] = version;
    row.ms[name] = median(times);
    if (reference) row.psnr[name] = psnr(image, reference);
    save(`${workloadName}.${name}`, image);
  }
  const fasterPeer = Math.min(...peers.map(({ name }) => row.ms[name]));
  if (hasRatio) row.ratio = fasterPeer / row.ms.wasm;
  if (hasChromiumRatio) row.chromiumRatio = fasterPeer / row.ms.chromium;
  return row;
}

function meanOf(rows) {
  const mean = (figure) => geometricMean(rows.map(figure));
  return {
    ms: Object.fromEntries(renderers.map(({ name }) => [name, mean((row) => row.ms[name])])),
    ratio: hasRatio ? mean((row) => row.ratio) : undefined,
    chromiumRatio: hasChromiumRatio ? mean((row) => row.chromiumRatio) : undefined,
  };
}

async function measureAll(threads) {
  say(`\n${threads === 'all' ? 'All cores' : `One thread, ${canPin ? 'pinned to one core' : 'not pinned'}`}\n`);
  const printRow = options.json ? () => {} : startTable(renderers, { hasRatio, hasChromiumRatio, hasPsnr });
  const rows = {};
  const means = {};
  for (const [group, members] of Object.entries(groups)) {
    const names = options.workloads.filter((name) => name in members);
    if (names.length === 0) continue;
    for (const name of names) {
      rows[name] = await measure(name, threads);
      printRow(name, rows[name]);
    }
    means[group] = { names, geometricMean: meanOf(names.map((name) => rows[name])) };
    printRow('geometric mean', means[group].geometricMean);
  }
  return { threads, workloads: rows, groups: means };
}

const machine = describeMachine();
const timesFrames =
  options.timesWorkloads || options.reports.some((name) => !['thumbnail', 'server', 'three', 'demo'].includes(name));
say(
  `${machine.cpu}, ${machine.arch}, ${machine.cores} cores. ${timesFrames ? `Median ms of ${frames} frames, seed` : 'Seed'} ${seed}.`,
);
if (hasPsnr) say('dB is the PSNR against llvmpipe with GALLIVM_PERF=no_aos_sampling.');
for (const { name, title } of options.renderers) if (leftOut[name]) say(`${title} is left out: ${leftOut[name]}.`);
if (out) mkdirSync(out, { recursive: true });

const runs = [];
if (options.timesWorkloads) {
  for (const threads of options.threads) runs.push(await measureAll(threads));
  say(renderers.map(({ name, title }) => `\n${title}: ${versions[name]}`).join(''));
}
if (options.chart) writeFileSync(options.chart, drawChart(runs, peers));

const backends = renderers.filter(({ backend }) => backend);
const REPORTS = {
  stages: [measureStages, printStages],
  gain: [measureGain, printGain],
  scaling: [measureScaling, printScaling],
  compile: [
    () => (backends.length > 0 ? measureCompiling(backends, frames) : undefined),
    (times) => printCompiling(backends, times),
  ],
  thumbnail: [measureThumbnails, (rows) => printThumbnails(rows, options.runs)],
  server: [measureServer, printServer],
  three: [measureThree, printThree],
  demo: [measureDemo, printDemo],
};
const reports = {};
for (const name of options.reports) {
  const [measureReport, printReport] = REPORTS[name];
  reports[name] = await measureReport(options);
  if (reports[name] && !options.json) printReport(reports[name]);
}

if (options.json) {
  // JSON has no infinity, which is the PSNR of equal pictures.
  const finite = (_, value) => (value === Infinity ? 'Infinity' : value);
  console.log(JSON.stringify({ machine, frames, seed, versions, leftOut, runs, ...reports }, finite, 2));
}
