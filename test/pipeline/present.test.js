import { build } from 'vite';
import { beforeAll, expect, it } from 'vitest';
import { describeInChromium } from '../support/browser.js';

describeInChromium('present', ({ openPage }) => {
  let script;
  beforeAll(async () => {
    const lib = { entry: 'src/index.ts', name: 'rastra', formats: ['iife'] };
    const [{ output }] = await build({ configFile: false, logLevel: 'error', build: { lib, write: false } });
    script = output[0].code;
  });

  it.each(['HTMLCanvasElement', 'OffscreenCanvas'])('shows translucent pixels upright on an %s', async (kind) => {
    const { page, errors } = await openPage();
    await page.addScriptTag({ content: script });
    const shown = await page.evaluate(async (kind) => {
      const canvas = kind === 'OffscreenCanvas' ? new OffscreenCanvas(9, 9) : document.createElement('canvas');
      const r = await globalThis.rastra.createRasterizer({ width: 3, height: 3 });
      r.present(canvas);
      r.resize(1, 2);
      r.clear({ color: [0, 0, 1, 1] });
      r.clear({ color: [0.4, 0, 0, 0.4], scissor: { x: 0, y: 0, width: 1, height: 1 } });
      r.present(canvas);
      return [...canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data];
    }, kind);
    expect(shown).toEqual([255, 0, 0, 102, 0, 0, 255, 255]);
    expect(errors).toEqual([]);
  });
});
