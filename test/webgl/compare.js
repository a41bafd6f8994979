// Runs a scene, which is a function that uses a rasterizer, on both back ends and on WebGL2, and compares what it reads.
// With $RASTRA_PICTURES set to a folder, each comparison is saved there: WebGL2, js and wasm, side by side.

import { beforeAll, expect, it } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import { describeInChromium } from '../support/browser.js';
import { replay } from './replay.js';
import { SIZE, seeded } from './scenery.js';

const DEPTH_STEPS = 2 ** 24 - 1;

/** The calls that a scene makes, as JSON. Call n makes object n + 1; object 0 is the rasterizer. */
function record(options, run) {
  const calls = [];
  const standIn = (on) =>
    new Proxy(
      {},
      {
        get(_, method) {
          if (method === 'toJSON') return () => ({ object: on });
          if (method === 'samples') return (on ? calls[on - 1].args[0] : options).samples;
          if (method === 'color' || method === 'depth') return { object: on, part: method };
          return (...args) => standIn(calls.push({ on, method, args }));
        },
      },
    );
  run(standIn(0));
  return JSON.stringify({ options, calls }, (_, value) =>
    ArrayBuffer.isView(value) ? { typedArray: value.constructor.name, values: [...value] } : value,
  );
}

/** How far each pixel is from WebGL's: in the worst channel, or in depth. */
function differences({ data }, bytes) {
  return Array.from({ length: bytes.length / 4 }, (_, i) => {
    const pixel = bytes.slice(4 * i, 4 * i + 4);
    if (data instanceof Float32Array)
      return Math.abs(data[i] - (pixel[0] * 65536 + pixel[1] * 256 + pixel[2]) / DEPTH_STEPS);
    return Math.max(...pixel.map((byte, channel) => Math.abs(byte - data[4 * i + channel])));
  });
}

async function savePicture(page, name, { width, height }, pictures) {
  await page.evaluate(
    ([width, height, pictures]) => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 3 * width, height });
      for (const [i, bytes] of pictures.entries()) {
        canvas.getContext('2d').putImageData(new ImageData(Uint8ClampedArray.from(bytes), width), i * width, 0);
      }
      document.body.replaceChildren(canvas);
    },
    [width, height, pictures.map((bytes) => [...bytes])],
  );
  await page.locator('canvas').screenshot({ path: `${process.env.RASTRA_PICTURES}/${name.replace(/\W+/g, '-')}.png` });
}

/**
 * `suite` is given `matches(name, scene, limits)`, which defines a test. `scene(r, random)` draws, and may return a list
 * of images that it read; the frame's colour is compared too, and its depth if there is one sample. At most `outliers`
 * pixels of each may differ by more than `tolerance` (of 255) or `depthTolerance`.
 */
export function describeAgainstWebGl(title, suite) {
  const inBrowser = ({ browser }) => {
    let page;
    beforeAll(async () => {
      page = await browser().newPage();
    });

    suite((name, scene, { samples = 1, tolerance = 1, depthTolerance = 2e-5, outliers = 0 } = {}) =>
      it(name, async () => {
        const options = { ...SIZE, samples };
        function run(r) {
          r.clear({ color: [0.2, 0.2, 0.4, 0.8] });
          const images = scene(r, seeded(name)) ?? [];
          return [r.readPixels(), ...(samples === 1 ? [r.readDepth()] : []), ...images];
        }
        const inOrder = (await page.evaluate(replay, record(options, run))).map((text) => text.split(',').map(Number));
        const last = inOrder.splice(samples === 1 ? -2 : -1);
        const expected = [...last, ...inOrder];
        expect(new Set(expected[0]).size, 'the scene shows something').toBeGreaterThan(4);

        const frames = [];
        for (const backend of ['js', 'wasm']) {
          const r = await createRasterizer({ ...options, backend });
          const images = run(r);
          r.dispose();
          frames.push(images[0]);
          for (const [index, image] of images.entries()) {
            const limit = image.data instanceof Float32Array ? depthTolerance : tolerance;
            const wrong = differences(image, expected[index]).filter((difference) => !(difference <= limit));
            const message = `${backend}, image ${index}: pixels that differ, by up to ${Math.max(...wrong)}`;
            expect.soft(wrong.length, message).toBeLessThanOrEqual(outliers);
          }
        }
        if (process.env.RASTRA_PICTURES) {
          await savePicture(page, name, frames[0], [expected[0], ...frames.map(({ data }) => data)]);
        }
      }),
    );
  };
  describeInChromium(title, inBrowser, { webgl: true });
}
