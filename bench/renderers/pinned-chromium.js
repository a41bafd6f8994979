import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findChromium, launchChromium } from '../chromium.js';
import { pinning, withScratch } from './harness.js';

/** Playwright takes no command prefix, so a script does the pinning. */
function launchPinned(threads, args, scratch) {
  const prefix = pinning(threads);
  if (prefix.length === 0) return launchChromium({ args });
  const executablePath = join(scratch, 'chromium');
  writeFileSync(executablePath, `#!/bin/sh\nexec ${prefix.join(' ')} "$CHROMIUM" "$@"\n`, { mode: 0o755 });
  return launchChromium({ executablePath, args, env: { ...process.env, CHROMIUM: findChromium() } });
}

/** Calls `work` with a Chromium that is pinned as `threads` asks, and with a temporary folder. */
export function withChromium(threads, args, work) {
  return withScratch(async (scratch) => {
    const browser = await launchPinned(threads, args, scratch);
    try {
      return await work(browser, scratch);
    } finally {
      await browser.close();
    }
  });
}
