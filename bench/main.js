// `npm run bench`. Compare only timings that were taken in one run, on an idle machine.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { measureCompiling, printCompiling } from './compile/index.js';
import { describeMachine } from './machine.js';
import { parseOptions } from './options.js';
import { canPin } from './renderers/harness.js';
import { referenceImage, whyNoLlvmpipe } from './renderers/llvmpipe.js';
import { geometricMean, median, psnr } from './statistics.js';
import { startTable } from './table.js';
import { measureThumbnails, printThumbnails } from './thumbnail/index.js';
import { workloads } from './workloads/index.js';

const options = parseOptions();
const { frames, seed, out } = options;
const say = options.json ? () => {} : console.log;

const leftOut = {};
for (const { name, whyNot } of options.renderers) leftOut[name] = await whyNot?.();
const renderers = options.renderers.filter(({ name }) => !leftOut[name]);
const peers = renderers.filter(({ isPeer }) => isPeer);
const hasRatio = peers.length > 0 && renderers.some(({ name }) => name === 'wasm');
const hasPsnr = renderers.some(({ isRastra }) => isRastra) && !(await whyNoLlvmpipe());
const versions = {};

function save(name, { width, height, data }) {
  if (out) writeFileSync(join(out, `${name}.png`), PNG.sync.write({ width, height, data: Buffer.from(data) }));
}

async function measure(workloadName, threads) {
  const workload = workloads[workloadName]({ seed });
  const reference = hasPsnr ? await referenceImage(workload) : undefined;
  if (reference) save(`${workloadName}.reference`, reference);

  const row = { ms: {}, psnr: {} };
  for (const { name, run } of renderers) {
    const { version, times, image } = await run(workload, { threads, frames });
    versions[name] = version;
    row.ms[name] = median(times);
    if (reference) row.psnr[name] = psnr(image, reference);
    save(`${workloadName}.${name}`, image);
  }
  if (hasRatio) row.ratio = Math.min(...peers.map(({ name }) => row.ms[name])) / row.ms.wasm;
  return row;
}

function meanOf(rows) {
  const mean = (figure) => geometricMean(rows.map(figure));
  return {
    ms: Object.fromEntries(renderers.map(({ name }) => [name, mean((row) => row.ms[name])])),
    ratio: hasRatio ? mean((row) => row.ratio) : undefined,
  };
}

async function measureAll(threads) {
  say(`\n${threads === 'all' ? 'All cores' : `One thread, ${canPin ? 'pinned to one core' : 'not pinned'}`}\n`);
  const printRow = options.json ? () => {} : startTable(renderers, { hasRatio, hasPsnr });
  const rows = {};
  for (const name of options.workloads) {
    rows[name] = await measure(name, threads);
    printRow(name, rows[name]);
  }
  const mean = meanOf(Object.values(rows));
  printRow('geometric mean', mean);
  return { threads, workloads: rows, geometricMean: mean };
}

const machine = describeMachine();
const timesFrames = options.workloads.length > 0 || options.compile;
say(
  `${machine.cpu}, ${machine.arch}, ${machine.cores} cores. ${timesFrames ? `Median ms of ${frames} frames, seed` : 'Seed'} ${seed}.`,
);
if (hasPsnr && timesFrames) say('dB is the PSNR against llvmpipe with GALLIVM_PERF=no_aos_sampling.');
for (const { name, title } of options.renderers) if (leftOut[name]) say(`${title} is left out: ${leftOut[name]}.`);
if (out) mkdirSync(out, { recursive: true });

const runs = [];
if (options.workloads.length > 0) {
  for (const threads of options.threads) runs.push(await measureAll(threads));
  say(renderers.map(({ name, title }) => `\n${title}: ${versions[name]}`).join(''));
}

const backends = renderers.filter(({ isRastra }) => isRastra);
const compile = options.compile && backends.length > 0 ? await measureCompiling(backends, frames) : undefined;
if (compile && !options.json) printCompiling(backends, compile);

const thumbnail = options.thumbnail ? await measureThumbnails(options) : undefined;
if (thumbnail && !options.json) printThumbnails(thumbnail, options.runs);

if (options.json) {
  // JSON has no infinity, which is the PSNR of equal pictures.
  const finite = (_, value) => (value === Infinity ? 'Infinity' : value);
  console.log(JSON.stringify({ machine, frames, seed, versions, leftOut, runs, compile, thumbnail }, finite, 2));
}
