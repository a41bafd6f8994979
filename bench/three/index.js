// `npm run bench -- three`: three.js from process start to a PNG, on rastra's WebGL and in headless Chromium.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { whyNoChromium } from '../chromium.js';
import { execute, withScratch } from '../renderers/harness.js';
import { median } from '../statistics.js';
import { printTable } from '../table.js';
import { texturedGlb } from '../thumbnail/textured-glb.js';

/** Rows of `{ host, ms }`. The time ends when the picture is written, so closing the browser is not counted. */
export function measureThree({ runs, seed, out }) {
  return withScratch(async (scratch) => {
    const model = join(scratch, 'textured.glb');
    writeFileSync(model, await texturedGlb(seed));
    const hosts = ['rastra', ...(whyNoChromium() ? [] : ['chromium'])].map((host) => ({ host, times: [] }));
    for (let run = 0; run < runs; run++) {
      for (const { host, times } of hosts) {
        const picture = join(out ?? scratch, `three.${host}.png`);
        const start = Date.now();
        await execute([process.execPath, fileURLToPath(new URL(`on-${host}.js`, import.meta.url)), model, picture]);
        times.push(statSync(picture).mtimeMs - start);
      }
    }
    return hosts.map(({ host, times }) => ({ host, ms: median(times) }));
  });
}

export function printThree(rows) {
  console.log('\nthree.js, from process start to a 512×512 PNG of a textured glTF model, not pinned\n');
  printTable(
    ['host', 'ms'],
    rows.map(({ host, ms }) => [host, ms.toFixed(0)]),
  );
}
