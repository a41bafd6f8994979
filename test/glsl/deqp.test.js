import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createRasterizer, ShaderError } from '../../src/index.js';
import { corpusPath, describeWithCorpus } from '../support/corpus.js';
import { parseCases, programsOf, runsOf } from './support/deqp-cases.js';

/** What went wrong with one program of a case, if anything did. */
function failure(rasterizer, testCase, { stage, sources }) {
  const mustFail = testCase.expect.endsWith('fail');
  let program;
  try {
    program = rasterizer.createProgram(sources);
  } catch (error) {
    const blamesTheCase = error instanceof ShaderError && (stage === 'pair' || error.stage === stage);
    return mustFail && blamesTheCase ? undefined : error.message;
  }
  try {
    if (mustFail) return 'it compiles';
    if (testCase.expect === 'build_successful') return undefined;
    for (const [run, { attributes, uniforms }] of runsOf(testCase).entries()) {
      const geometry = rasterizer.createGeometry({ attributes });
      rasterizer.clear({ color: [0, 0, 0, 0] });
      rasterizer.draw({ program, geometry, uniforms });
      const { data } = rasterizer.readPixels();
      geometry.dispose();
      if (data.some((channel) => channel !== 255)) return `run ${run} gives ${data}`;
    }
  } catch (error) {
    return error.message;
  } finally {
    program.dispose();
  }
}

describeWithCorpus('the Khronos shader cases', () => {
  // Each row of the table is a file, its number of cases, and more.
  const rows = readFileSync(corpusPath('deqp', 'counts.tsv'), 'utf8').trim().split('\n').slice(1);
  describe.each(['wasm', 'js'])('on %s', (backend) => {
    test.each(rows.map((row) => row.split('\t')))('%s', async (file, count) => {
      const cases = parseCases(readFileSync(corpusPath('deqp', file), 'utf8'));
      expect(cases).toHaveLength(Number(count));

      const rasterizer = await createRasterizer({ width: 1, height: 1, backend, threads: 1 });
      const failures = cases.flatMap((testCase) =>
        programsOf(testCase).flatMap((program) => {
          const reason = failure(rasterizer, testCase, program);
          return reason ? [`${testCase.name} (${program.stage}): ${reason}`] : [];
        }),
      );
      rasterizer.dispose();
      expect(failures).toEqual([]);
    });
  });
});
