import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { renderModel } from '../../src/scene/index.js';
import { describeInChromium } from '../support/browser.js';
import { serve } from '../support/server.js';
import { TOWER } from './picture-models.js';

const files = { 'a.obj': `mtllib a.mtl\nusemtl paint\n${TOWER}`, 'a.mtl': 'newmtl paint\nKd 1 0 0' };

describeInChromium('renderModel in a page', ({ openPage }) => {
  it('takes a path relative to the page, and draws what Node draws', async () => {
    const { origin } = await serve(async (path, response) => {
      if (path.startsWith('/dist/')) {
        response.setHeader('content-type', 'text/javascript');
        response.end(await readFile(new URL(`../..${path}`, import.meta.url)));
      } else response.end(files[path.slice('/models/'.length)] ?? '<!doctype html>');
    });
    const { page, errors } = await openPage();
    await page.goto(`${origin}/models/`);
    // As text, since vitest rewrites an import() in a function.
    const drawn = await page.evaluate(`import('/dist/scene.js')
      .then(({ renderModel }) => renderModel('a.obj', { width: 24 }))
      .then((picture) => ({ ...picture, data: [...picture.data] }))`);

    const bytes = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]));
    const expected = await renderModel('a.obj', { width: 24, files: bytes });
    expect([drawn, errors]).toEqual([{ ...expected, data: [...expected.data], warnings: [] }, []]);
  });
});
