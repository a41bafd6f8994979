import { afterAll, beforeAll } from 'vitest';
import { serveBuiltDemo } from '../../bench/demo-site.js';
import { describeInChromium } from '../support/browser.js';

/**
 * Like `describe`, with one Chromium and one static build of the demo. `suite` is given `openPage`, and
 * `openView(route, { isolated = true, ...pageOptions })`, for use in a test: it opens `#/route`, waits for the view and
 * resolves to `{ page, errors }`, where `errors` is a growing list of console errors and uncaught exceptions.
 * `describeIn` gives another browser.
 */
export function describeDemo(name, suite, describeIn = describeInChromium) {
  describeIn(name, ({ openPage }) => {
    let site;
    beforeAll(async () => {
      site = await serveBuiltDemo();
    });
    afterAll(() => site?.close());

    async function openView(route, { isolated = true, ...pageOptions } = {}) {
      const opened = await openPage(pageOptions);
      await opened.page.goto(`${isolated ? site.isolatedUrl : site.plainUrl}#/${route}`);
      await opened.page.waitForSelector('main[data-view] > *', { state: 'attached' });
      return opened;
    }

    suite({ openView, openPage });
  });
}

/** How many pixels the page can be scrolled sideways. */
export const sidewaysScroll = (page) =>
  page.$eval('html', ({ scrollWidth, clientWidth }) => Math.max(scrollWidth - clientWidth, 0));
