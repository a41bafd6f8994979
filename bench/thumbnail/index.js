// Times the command and renderModel from process start to a 512×512 PNG, on generated files, and poppygl beside it.
import { copyFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execute, withScratch } from '../renderers/harness.js';
import { median } from '../statistics.js';
import { printTable } from '../table.js';
import { writeRingStl } from './ring.js';
import { texturedGlb } from './textured-glb.js';

const COMMAND = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const PEAK_MEMORY = new URL('peak-memory.js', import.meta.url).href;
const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const LIBRARY = `
  import { writeFileSync } from 'node:fs';
  import { encodePng, renderModel } from 'rastra/scene';
  const [model, output] = process.argv.slice(1);
  writeFileSync(output, await encodePng(await renderModel(model)));`;
const POPPYGL = `
  import { readFileSync, writeFileSync } from 'node:fs';
  import { renderGLTFToPNGFromGLB } from 'poppygl';
  const [model, output] = process.argv.slice(1);
  writeFileSync(output, await renderGLTFToPNGFromGLB(readFileSync(model), { width: 512, height: 512 }));`;

const MODELS = {
  'textured.glb': async (path, seed) => writeFileSync(path, await texturedGlb(seed)),
  '500k.stl': (path) => writeRingStl(path, 500_000, 625),
  '5m.stl': (path) => writeRingStl(path, 5_000_000, 2000),
};

async function timeNode({ args, cwd }) {
  const start = performance.now();
  const stdout = await execute([process.execPath, '--import', PEAK_MEMORY, ...args], { cwd });
  return { ms: performance.now() - start, bytes: 1024 * Number(stdout.split('\n').at(-1)) };
}

function programsFor(path, picture, poppygl) {
  const script = (code) => ['--input-type=module', '--eval', code, path, picture];
  const programs = [{ name: 'command', args: [COMMAND, 'render', path, '-o', picture] }];
  if (path.endsWith('.glb')) {
    programs.push({ name: 'renderModel', args: script(LIBRARY), cwd: CHECKOUT });
    if (poppygl) programs.push({ name: 'poppygl', args: script(POPPYGL), cwd: resolve(poppygl) });
  }
  return programs;
}

/** Rows of `{ model, fileMB, program, ms, peakMB }`: the median time, and the highest peak of memory. */
export function measureThumbnails({ runs, seed, poppygl, out }) {
  return withScratch(async (scratch) => {
    const rows = [];
    for (const [model, generate] of Object.entries(MODELS)) {
      const [path, picture] = [join(scratch, model), join(scratch, 'picture.png')];
      await generate(path, seed);
      const programs = programsFor(path, picture, poppygl).map((program) => ({ ...program, results: [] }));
      // The programs take turns, so that a slow spell of the machine falls on all of them.
      for (let run = 0; run < runs; run++) {
        for (const program of programs) {
          program.results.push(await timeNode(program));
          if (out) copyFileSync(picture, join(out, `${model}.${program.name}.png`));
        }
      }
      for (const { name, results } of programs) {
        const ms = median(results.map((result) => result.ms));
        const peakMB = Math.max(...results.map(({ bytes }) => bytes)) / 1e6;
        rows.push({ model, fileMB: statSync(path).size / 1e6, program: name, ms, peakMB });
      }
    }
    return rows;
  });
}

export function printThumbnails(rows, runs) {
  console.log(`\nFrom process start to a 512×512 PNG, not pinned: median of ${runs} runs, and peak resident memory\n`);
  printTable(
    ['model', 'file MB', 'program', 'ms', 'peak MB'],
    rows.map((row) => [row.model, row.fileMB.toFixed(1), row.program, row.ms.toFixed(0), row.peakMB.toFixed(0)]),
  );
}
