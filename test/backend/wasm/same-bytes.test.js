// After a change that is meant to alter pictures: RASTRA_UPDATE_HASHES=1 npx vitest run test/backend/wasm/same-bytes
// The browsers' tests need dist/.
import { readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import { describeInChromium, describeInFirefox } from '../../support/browser.js';
import { serve } from '../../support/server.js';
import { drawTwice, frames } from './frames.js';

const ROOT = new URL('../../../', import.meta.url);
const HASHES = new URL('hashes.json', import.meta.url);
const pinned = JSON.parse(readFileSync(HASHES, 'utf8'));
const twice = (name) => [pinned[name], pinned[name]];

test.each(Object.keys(frames))('%s has its pinned bytes on 1, 2 and 5 threads', async (name) => {
  const workload = frames[name]();
  if (process.env.RASTRA_UPDATE_HASHES) {
    [pinned[name]] = (await drawTwice(createRasterizer, workload, 1)).hashes;
    writeFileSync(HASHES, `${JSON.stringify(pinned, null, 2)}\n`);
  }
  for (const threads of [1, 2, 5]) {
    expect(await drawTwice(createRasterizer, workload, threads)).toMatchObject({ hashes: twice(name), threads });
  }
});

test("the pinned bytes do not depend on the last bit of an engine's Math functions", async () => {
  for (const name of ['sin', 'cos', 'tan', 'atan2', 'pow', 'exp', 'hypot']) {
    const exact = Math[name];
    Math[name] = (...args) => {
      const value = exact(...args);
      return Number.isInteger(value) ? value : value * (1 + Number.EPSILON);
    };
    onTestFinished(() => void Object.assign(Math, { [name]: exact }));
  }
  vi.resetModules();
  for (const [name, build] of Object.entries((await import('./frames.js')).frames)) {
    if (name !== 'crowd') expect((await drawTwice(createRasterizer, build(), 1)).hashes, name).toEqual(twice(name));
  }
});

describeInChromium('threads in Chromium', inBrowser);
describeInFirefox('threads in Firefox', inBrowser);

function inBrowser({ openPage }) {
  const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

  async function open(headers) {
    const { origin } = await serve(async (path, response) => {
      const script = path.endsWith('.js') && (await readFile(new URL(`.${path}`, ROOT)));
      response.writeHead(200, { ...headers, 'Content-Type': script ? 'text/javascript' : 'text/html' });
      response.end(script || '<!doctype html>');
    });
    const { page } = await openPage();
    await page.goto(origin);
    return page;
  }

  const drawing = (name, threads) => `(async () => {
    const { createRasterizer } = await import(location.origin + '/dist/index.js');
    const { drawTwice, frames } = await import(location.origin + '/test/backend/wasm/frames.js');
    return drawTwice(createRasterizer, frames['${name}'](), ${threads});
  })()`;

  test('an isolated page draws the same bytes as Node', async () => {
    const page = await open(ISOLATED);
    for (const [index, name] of Object.keys(frames).entries()) {
      const threads = [1, 2, 5][index % 3];
      expect(await page.evaluate(drawing(name, threads)), name).toMatchObject({ hashes: twice(name), threads });
    }
  });

  test('a rasterizer in a worker has threads too', async () => {
    const page = await open(ISOLATED);
    const result = await page.evaluate(
      (script) => {
        const worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
        return new Promise((resolve) => worker.addEventListener('message', ({ data }) => resolve(data)));
      },
      `${drawing('model', 2)}.then(postMessage, (error) => postMessage(String(error)))`,
    );
    expect(result).toMatchObject({ hashes: twice('model'), threads: 2 });
  });

  test.each([
    [/not cross-origin isolated/, {}],
    [/worker-src blob:/, { ...ISOLATED, 'Content-Security-Policy': "worker-src 'none'" }],
  ])('one thread draws, and says %s', async (why, headers) => {
    const result = await (await open(headers)).evaluate(drawing('model', 5));
    expect(result).toEqual({ hashes: twice('model'), threads: 1, why: expect.stringMatching(why) });
  });
}
