import { Argument, Command, InvalidArgumentError } from 'commander';
import { renderers } from './renderers/index.js';
import { groups, workloads } from './workloads/index.js';

/** Reports that are made of the named workloads, in place of their timings. */
const ANALYSES = ['stages', 'gain'];
const REPORTS = [...ANALYSES, 'scaling', 'compile', 'thumbnail', 'server', 'three', 'demo'];
const NAMES_HELP = `workloads, their groups, or reports; every workload and "compile" if none is named. \
"stages" profiles the workloads, "gain" splits WASM's lead over TypeScript, "scaling" tries ten times the load, \
"compile" times createProgram, "thumbnail" a file to a PNG, "three" the same through three.js, "server" a thumbnail server under load, and "demo" the demo's default scene in Chromium`;

const listOf = (known) => (text) => {
  const chosen = text.split(',');
  if (!chosen.every((name) => known.includes(name))) throw new InvalidArgumentError(`Choose from ${known.join(', ')}.`);
  return known.filter((name) => chosen.includes(name));
};

const integerFrom = (least) => (text) => {
  if (!/^\d+$/.test(text) || Number(text) < least) throw new InvalidArgumentError(`Give an integer from ${least} up.`);
  return Number(text);
};

/** Reads the command line; exits on wrong usage. */
export function parseOptions() {
  const workloadNames = Object.keys(workloads);
  const rendererNames = renderers.map(({ name }) => name);
  const command = new Command('npm run bench --')
    .description('Times rastra beside llvmpipe and SwiftShader, and compares their pictures.')
    .addArgument(new Argument('[name...]', NAMES_HELP).choices([...workloadNames, ...Object.keys(groups), ...REPORTS]))
    .option('--renderers <list>', 'separated by commas', listOf(rendererNames), rendererNames)
    .option('--threads <list>', '1, all, or 1,all for a table of each', listOf(['1', 'all']), ['1'])
    .option('--frames <count>', 'timed frames per workload', integerFrom(1), 15)
    .option('--seed <integer>', 'moves geometry, cameras and texels', integerFrom(0), 1)
    .option('--out <folder>', 'save every picture there as a PNG')
    .option('--chart <file>', 'save the ratios to the faster peer as an SVG bar chart')
    .option('--runs <count>', 'timed runs per thumbnail', integerFrom(1), 5)
    .option('--seconds <count>', 'how long the server is under load', integerFrom(1), 30)
    .option(
      '--poppygl <folder>',
      'a folder where poppygl and @tscircuit/alphabet are installed, to time beside the command',
    )
    .option('--json', 'print JSON instead of tables')
    .parse();
  const options = command.opts();
  const { args } = command;
  const named = args.flatMap((name) => (name in groups ? Object.keys(groups[name]) : name in workloads ? [name] : []));
  const analyses = args.some((name) => ANALYSES.includes(name));
  const chosen = named.length === 0 && (analyses || args.length === 0) ? workloadNames : [...new Set(named)];
  return {
    ...options,
    workloads: chosen,
    timesWorkloads: chosen.length > 0 && !analyses,
    reports: args.length === 0 ? ['compile'] : REPORTS.filter((name) => args.includes(name)),
    renderers: renderers.filter(({ name }) => options.renderers.includes(name)),
    threads: options.threads.map((mode) => (mode === '1' ? 1 : mode)),
  };
}
