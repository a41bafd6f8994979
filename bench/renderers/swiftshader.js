// Renders a workload through WebGL2 on Chromium's SwiftShader.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SWIFTSHADER_FLAGS } from '../chromium.js';
import { WARM_UP_FRAMES } from '../timing.js';
import { glResult } from './harness.js';
import { OP, pack } from './pack.js';
import { withChromium } from './pinned-chromium.js';
import { replayInWebgl } from './webgl-replay.js';

export function runSwiftShader(workload, { threads = 'all', frames }) {
  return withChromium(threads, SWIFTSHADER_FLAGS, async (browser, scratch) => {
    const input = join(scratch, 'workload');
    writeFileSync(input, pack(workload));
    const page = await browser.newPage();
    await page.setContent('<input type="file" hidden>');
    await page.setInputFiles('input', input);
    const report = await page.evaluate(replayInWebgl, { OP, frames: WARM_UP_FRAMES + frames });
    if (!report.renderer.includes('SwiftShader')) throw new Error(`expected SwiftShader, got ${report.renderer}`);
    return glResult(workload, { ...report, renderer: `${report.renderer}, Chromium ${browser.version()}` });
  });
}
