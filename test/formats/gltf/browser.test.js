import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { expect, it } from 'vitest';
import { codecScripts } from '../../../vite.config.js';
import { describeInChromium } from '../../support/browser.js';
import { casePath, loadModel } from '../helpers.js';
import { primitivesIn } from './support.js';

describeInChromium('glTF in a browser', ({ openPage }) => {
  it('decodes Draco and meshopt as Node does, with no module of Node', async () => {
    const entry = fileURLToPath(new URL('../../../src/formats/index.ts', import.meta.url));
    const [{ output }] = await build({
      configFile: false,
      logLevel: 'silent',
      plugins: [codecScripts],
      build: { write: false, lib: { entry, formats: ['iife'], name: 'formats' } },
    });
    expect(output[0].moduleIds.filter((id) => /node:|browser-external/.test(id))).toEqual([]);
    const { page, errors } = await openPage();
    await page.addScriptTag({ content: output[0].code });

    for (const path of ['gltf/draco.glb', 'gltf/meshopt.glb'].map(casePath)) {
      const positions = await page.evaluate(
        async (bytes) => {
          const { nodes } = await globalThis.formats.parseModel(Uint8Array.from(bytes));
          return [...nodes[0].mesh.primitives[0].positions];
        },
        [...readFileSync(path)],
      );
      expect(positions).toEqual([...primitivesIn(await loadModel(path))[0].positions]);
    }
    expect(errors).toEqual([]);
  });
});
