// Renders a workload through WebGL2 on Chromium's SwiftShader.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findChromium, launchChromium, SWIFTSHADER_FLAGS } from '../chromium.js';
import { glResult, pinning, WARM_UP_FRAMES, withScratch } from './harness.js';
import { OP, pack } from './pack.js';
import { replayInWebgl } from './webgl-replay.js';

/** Playwright takes no command prefix, so a script does the pinning. */
function launchPinned(threads, scratch) {
  const prefix = pinning(threads);
  if (prefix.length === 0) return launchChromium({ args: SWIFTSHADER_FLAGS });
  const executablePath = join(scratch, 'chromium');
  writeFileSync(executablePath, `#!/bin/sh\nexec ${prefix.join(' ')} "$CHROMIUM" "$@"\n`, { mode: 0o755 });
  return launchChromium({ executablePath, args: SWIFTSHADER_FLAGS, env: { ...process.env, CHROMIUM: findChromium() } });
}

export function runSwiftShader(workload, { threads = 'all', frames }) {
  return withScratch(async (scratch) => {
    const input = join(scratch, 'workload');
    writeFileSync(input, pack(workload));
    const browser = await launchPinned(threads, scratch);
    try {
      const page = await browser.newPage();
      await page.setContent('<input type="file" hidden>');
      await page.setInputFiles('input', input);
      const report = await page.evaluate(replayInWebgl, { OP, frames: WARM_UP_FRAMES + frames });
      if (!report.renderer.includes('SwiftShader')) throw new Error(`expected SwiftShader, got ${report.renderer}`);
      return glResult(workload, { ...report, renderer: `${report.renderer}, Chromium ${browser.version()}` });
    } finally {
      await browser.close();
    }
  });
}
