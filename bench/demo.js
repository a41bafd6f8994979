// The frame rate of the demo's default scene, as a visitor gets it: the built page, turning by itself.
import { launchChromium, whyNoChromium } from './chromium.js';
import { serveBuiltDemo } from './demo-site.js';
import { printTable } from './table.js';

const [WIDTH, HEIGHT] = [960, 540];
const WARM_UP_MS = 2000;
const TIMED_MS = 6000;

/** Runs in the page. Counts the pictures that reach the canvas, which the viewer would shrink if they were slow. */
async function countFrames({ duration, width, height }) {
  const context = document.querySelector('canvas').getContext('2d');
  const start = await new Promise(requestAnimationFrame);
  let [now, frames, fullFrames] = [start, 0, 0];
  context.putImageData = (image, x, y) => {
    frames++;
    if (image.width === width && image.height === height) fullFrames++;
    CanvasRenderingContext2D.prototype.putImageData.call(context, image, x, y);
  };
  while (now - start < duration) now = await new Promise(requestAnimationFrame);
  delete context.putImageData;
  return { framesPerSecond: (1000 * frames) / (now - start), fullSizeShare: fullFrames / frames };
}

async function measurePage(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: 'no-preference' });
  await page.goto(url);
  await page.addStyleTag({ content: `.viewer .stage { width: ${WIDTH}px !important; height: ${HEIGHT}px }` });
  await page.getByText(/\d ms$/).waitFor();
  const count = (duration) => page.evaluate(countFrames, { duration, width: WIDTH, height: HEIGHT });
  await count(WARM_UP_MS);
  const row = await count(TIMED_MS);
  row.isolated = await page.evaluate(() => crossOriginIsolated);
  row.threads = Number(await page.textContent('dt:text-is("Threads") + dd'));
  await page.close();
  return row;
}

export async function measureDemo() {
  if (whyNoChromium()) throw new Error(`the demo cannot be timed: ${whyNoChromium()}`);
  const site = await serveBuiltDemo();
  let browser;
  try {
    browser = await launchChromium({ args: ['--disable-gpu'] });
    return [await measurePage(browser, site.isolatedUrl), await measurePage(browser, site.plainUrl)];
  } finally {
    await browser?.close();
    await site.close();
  }
}

export function printDemo(rows) {
  console.log(
    `\nThe demo's default scene in Chromium, over ${TIMED_MS / 1000} s. The display allows 60 frames a second.\n`,
  );
  printTable(
    ['page', 'threads', 'frames a second', `frames at ${WIDTH}×${HEIGHT}`],
    rows.map(({ isolated, threads, framesPerSecond, fullSizeShare }) => [
      isolated ? 'cross-origin isolated' : 'not isolated',
      String(threads),
      framesPerSecond.toFixed(1),
      `${Math.floor(100 * fullSizeShare)}%`,
    ]),
  );
}
