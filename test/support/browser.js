import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { launchChromium, SWIFTSHADER_FLAGS, whyNoChromium } from '../../bench/chromium.js';
import { launchFirefox, whyNoFirefox } from './firefox.js';
import { describeUnless } from './skip.js';

/**
 * Like `describe`, with one Chromium for the suite; says so and skips without one. `suite` is given
 *
 * - `openPage(options)`, for use in a test: resolves to `{ page, errors }`, a Playwright page that is closed when the test
 *   ends and a growing list of its console errors and uncaught exceptions;
 * - `browser()`, Playwright's browser, for a page that outlives a test.
 *
 * Pages have WebGL2, on SwiftShader, only with `{ webgl: true }`.
 */
export function describeInChromium(name, suite, { webgl = false } = {}) {
  const args = webgl ? SWIFTSHADER_FLAGS : ['--disable-gpu', '--disable-3d-apis'];
  describeUnless(whyNoChromium(), name, () => suite(useBrowser(() => launchChromium({ args }))));
}

/** The same with Firefox, whose pages are Puppeteer's and take no options. */
export function describeInFirefox(name, suite) {
  describeUnless(whyNoFirefox(), name, () => suite(useBrowser(launchFirefox)));
}

function useBrowser(launch) {
  let browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());

  async function openPage(options) {
    const page = await browser.newPage(options);
    const errors = [];
    page.setDefaultTimeout(120_000);
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(String(error)));
    onTestFinished(() => page.close());
    return { page, errors };
  }

  return { openPage, browser: () => browser };
}
