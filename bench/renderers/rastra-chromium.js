// Renders a workload on the built package's WASM back end, in a cross-origin isolated page.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { withChromium } from './pinned-chromium.js';

const ROOT = new URL('../../', import.meta.url);
const SCRIPT = /^\/((?:dist|bench)(?:\/[\w-]+)+\.js)$/;
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

function serve({ url }, response) {
  const send = (type, body) => response.writeHead(200, { ...ISOLATION, 'Content-Type': type }).end(body);
  const path = SCRIPT.exec(url)?.[1];
  if (url === '/') send('text/html', '<!doctype html><title>rastra</title>');
  else if (path && existsSync(new URL(path, ROOT))) send('text/javascript', readFileSync(new URL(path, ROOT)));
  else response.writeHead(404).end();
}

/** Runs in the page, which builds the workload anew from its name and seed. */
async function timeInPage({ name, seed, threads, frames }) {
  if (!crossOriginIsolated) throw new Error('the page is not cross-origin isolated');
  const paths = ['/dist/index.js', '/bench/frame.js', '/bench/timing.js', '/bench/workloads/index.js'];
  const modules = await Promise.all(paths.map((path) => import(path)));
  const [{ createRasterizer }, { prepareFrame }, { timeFrames, warmUp }, { workloads }] = modules;
  const workload = workloads[name]({ seed });
  const { width, height, samples, stencil } = workload;
  const rasterizer = await createRasterizer({ width, height, samples, stencil, backend: 'wasm', threads });
  const drawFrame = prepareFrame(rasterizer, workload);
  await warmUp(drawFrame);
  return timeFrames(drawFrame, frames);
}

export async function runRastraInChromium(_workload, { name, seed, threads = 'all', frames }) {
  const server = createServer(serve).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    return await withChromium(threads, ['--disable-gpu'], async (browser) => {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      const job = { name, seed, threads: threads === 'all' ? 'auto' : threads, frames };
      return { version: `Chromium ${browser.version()}`, ...(await page.evaluate(timeInPage, job)) };
    });
  } finally {
    server.close();
  }
}
