import { Argument, Command, InvalidArgumentError } from 'commander';
import { renderers } from './renderers/index.js';
import { workloads } from './workloads/index.js';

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
    .addArgument(
      new Argument(
        '[workload...]',
        'all but "thumbnail", if none is named; "compile" times createProgram, and "thumbnail" the command',
      ).choices([...workloadNames, 'compile', 'thumbnail']),
    )
    .option('--renderers <list>', 'separated by commas', listOf(rendererNames), rendererNames)
    .option('--threads <list>', '1, all, or 1,all for a table of each', listOf(['1', 'all']), ['1'])
    .option('--frames <count>', 'timed frames per workload', integerFrom(1), 15)
    .option('--seed <integer>', 'moves geometry, cameras and texels', integerFrom(0), 1)
    .option('--out <folder>', 'save every picture there as a PNG')
    .option('--runs <count>', 'timed runs per thumbnail', integerFrom(1), 5)
    .option(
      '--poppygl <folder>',
      'a folder where poppygl and @tscircuit/alphabet are installed, to time beside the command',
    )
    .option('--json', 'print JSON instead of tables')
    .parse();
  const options = command.opts();
  return {
    ...options,
    workloads: command.args.length > 0 ? command.args.filter((name) => name in workloads) : workloadNames,
    compile: command.args.length === 0 || command.args.includes('compile'),
    thumbnail: command.args.includes('thumbnail'),
    renderers: renderers.filter(({ name }) => options.renderers.includes(name)),
    threads: options.threads.map((mode) => (mode === '1' ? 1 : mode)),
  };
}
