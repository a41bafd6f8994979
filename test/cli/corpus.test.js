import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { corpusPath, describeWithCorpus } from '../support/corpus.js';
import { expectAlike, expectFramed, renderOne } from './support.js';

/** The first has one triangle, with no area. The second has an alpha cutoff above 1. */
const INVISIBLE = /number_formats\.obj$|Material_AlphaMask_03\.gltf$/;
const MOST_TRIANGLES_FOR_JS = 20_000;

describeWithCorpus('corpus models through the command', () => {
  const lines = readFileSync(corpusPath('cases.tsv'), 'utf8').trim().split('\n').slice(1);
  const rows = lines.map((line) => {
    const [model, triangles, , , note = ''] = line.split('\t');
    return { model, triangles: Number(triangles), isRefused: /must be refused|^no geometry/.test(note) };
  });
  const render = (model, backend) => renderOne(corpusPath(model), '--size', '160x120', '--backend', backend);

  it.each(rows.filter(({ isRefused }) => isRefused))('$model is refused', async ({ model }) => {
    const { status, report, image } = await render(model, 'wasm');
    expect({ status, code: report.code, image }).toEqual({ status: 1, code: 'MODEL_INVALID', image: undefined });
  });

  it.each(rows.filter(({ isRefused }) => !isRefused))('$model is framed', async ({ model, triangles }) => {
    const { status, stderr, report, image } = await render(model, 'wasm');
    expect(status, stderr).toBe(0);
    expect(report.triangles).toBe(triangles);
    expect(report.warnings.join().includes('blank')).toBe(INVISIBLE.test(model));
    if (!INVISIBLE.test(model)) expectFramed(image);
    if (triangles <= MOST_TRIANGLES_FOR_JS) expectAlike(image, (await render(model, 'js')).image);
  });
});
