// The child process of index.js. Usage: node process.js PAIR BACKEND RUNS RESULT
import { writeFileSync } from 'node:fs';
import { createRasterizer } from 'rastra';
import { median } from '../statistics.js';
import { pairs } from './pairs.js';

const WARM_UP_MS = 1500;

const [pair, backend, runs, output] = process.argv.slice(2);
const { vertex, fragment } = pairs[pair]();
const rasterizer = await createRasterizer({ width: 1, height: 1, backend, threads: 1 });
let compiled = 0;

/** Each run scales a new constant into both stages, so that no cache, ours or the engine's, can answer. */
function timeCompile() {
  const vary = (source, name) => source.replace(/}\s*$/, `${name} *= 1.0 + ${++compiled}e-6; }`);
  const sources = {
    vertex: vary(vertex, 'gl_Position'),
    fragment: vary(fragment, /out (?:highp )?vec4 (\w+)/.exec(fragment)[1]),
  };
  const start = performance.now();
  const program = rasterizer.createProgram(sources);
  const ms = performance.now() - start;
  program.dispose();
  return ms;
}

const first = timeCompile();
for (const warm = performance.now() + WARM_UP_MS; performance.now() < warm; ) timeCompile();
writeFileSync(output, JSON.stringify({ first, warm: median(Array.from({ length: Number(runs) }, timeCompile)) }));
