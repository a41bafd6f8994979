import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { corpusPath, describeWithCorpus } from '../support/corpus.js';
import { expectAlike, expectFramed, renderOne } from './support.js';

describeWithCorpus('corpus models through the command', () => {
  const rows = readFileSync(corpusPath('cases.tsv'), 'utf8').split('\n');
  const models = rows.filter((row) => !row.includes('no geometry')).map((row) => row.split('\t')[0]);

  it.each(models.filter((model) => model.endsWith('.obj')))('%s is framed, alike on both back ends', async (model) => {
    const render = (backend) => renderOne(corpusPath(model), '--size', '160x120', '--backend', backend);
    const { status, stderr, report, image } = await render('wasm');
    expect(status, stderr).toBe(0);
    // That file's one triangle has no area.
    if (model.endsWith('number_formats.obj')) expect(report.warnings.join()).toContain('blank');
    else expectFramed(image);
    expectAlike(image, (await render('js')).image);
  });
});
