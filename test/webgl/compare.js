// Runs a scene, which is a function that uses a rasterizer, on both back ends and on WebGL2, and compares what it reads.
// With $RASTRA_PICTURES set to a folder, each comparison is saved there: WebGL2, js and wasm, side by side.

import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import { describeInChromium } from '../support/browser.js';
import { serve } from '../support/server.js';
import { SIZE, seeded } from './scenery.js';

/** The calls that a scene makes, as JSON. A path starts at an object: 0 is the rasterizer, and call n makes n + 1. */
function record(options, run) {
  const calls = [];
  const standIn = (path) =>
    new Proxy(() => {}, {
      apply: (_, __, args) => standIn([calls.push({ path, args })]),
      get(_, key) {
        if (key === 'toJSON') return () => ({ path });
        if (key === 'samples') return (path[0] ? calls[path[0] - 1].args[0] : options).samples;
        return standIn([...path, key]);
      },
    });
  run(standIn([0]));
  return JSON.stringify({ options, calls }, (_, value) =>
    ArrayBuffer.isView(value) ? { typedArray: value.constructor.name, values: [...value] } : value,
  );
}

/** A buffer is compared as floats, and a query by whether any sample passed. */
function numbersOf(read) {
  if (typeof read === 'number') return [Math.sign(read)];
  return read instanceof ArrayBuffer ? new Float32Array(read) : (read.data ?? read);
}

/** How far each pixel is from WebGL's, in its worst channel. Floats above 1 count in proportion. */
function differences(ours, { kind, values }) {
  const channels = kind === 'bytes' || kind === 'floats' ? 4 : 1;
  const worst = new Float64Array(Math.ceil(values.length / channels));
  for (const [at, value] of values.entries()) {
    const scale = kind === 'floats' ? Math.max(1, Math.abs(value)) : 1;
    const pixel = Math.floor(at / channels);
    if (!Object.is(ours[at], value)) worst[pixel] = Math.max(worst[pixel], Math.abs(ours[at] - value) / scale);
  }
  return worst;
}

async function openOracle(browser) {
  const { origin } = await serve(async (url, response) => {
    const isScript = url.endsWith('.js');
    response.writeHead(200, { 'Content-Type': isScript ? 'text/javascript' : 'text/html' });
    response.end(isScript ? await readFile(new URL(`oracle${url}`, import.meta.url)) : '<!doctype html>');
  });
  const page = await browser.newPage();
  await page.goto(origin);
  await page.evaluate("import('/replay.js')");
  return page;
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
 * `suite` is given `matches(name, scene, limits)`, which defines a test. `scene(r, random)` draws, and returns all that it
 * read, in order; the frame's colour is compared too, and its depth if there is one sample. At most `outliers` pixels of
 * each may differ by more than `tolerance` (of 255), `floatTolerance` or `depthTolerance`. Integers must be equal.
 */
export function describeAgainstWebGl(title, suite) {
  const inBrowser = ({ browser }) => {
    let page;
    suite((name, scene, { samples = 1, stencil = false, outliers = 0, ...tolerances } = {}) =>
      it(name, async () => {
        page ??= await openOracle(browser());
        const { tolerance = 1, floatTolerance = 1e-4, depthTolerance = 2e-5 } = tolerances;
        const limits = { bytes: tolerance, floats: floatTolerance, depth: depthTolerance, exact: 0, any: 0 };
        const options = { ...SIZE, samples, stencil };
        function run(r) {
          r.clear({ color: [0.2, 0.2, 0.4, 0.8] });
          const reads = scene(r, seeded(name)) ?? [];
          return [...reads, ...(samples === 1 ? [r.readDepth()] : []), r.readPixels()];
        }
        const replayed = await page.evaluate((json) => globalThis.replay(json), record(options, run));
        const expected = replayed.map(({ kind, text }) => ({ kind, values: text.split(',').map(Number) }));
        const shown = expected.filter(({ kind }) => kind !== 'depth').flatMap(({ values }) => [...new Set(values)]);
        expect(new Set(shown).size, 'the scene shows something').toBeGreaterThan(4);

        const frames = [];
        for (const backend of ['js', 'wasm']) {
          const r = await createRasterizer({ ...options, backend, threads: 1 });
          const reads = run(r).map(numbersOf);
          r.dispose();
          frames.push(reads.at(-1));
          expect(reads.map(({ length }) => length)).toEqual(expected.map(({ values }) => values.length));
          for (const [index, theirs] of expected.entries()) {
            const wrong = differences(reads[index], theirs).filter(
              (difference) => !(difference <= limits[theirs.kind]),
            );
            const message = `${backend}, read ${index} (${theirs.kind}): pixels that differ, by up to ${Math.max(...wrong)}`;
            expect.soft(wrong.length, message).toBeLessThanOrEqual(outliers);
          }
        }
        if (process.env.RASTRA_PICTURES && frames[0].length === 4 * SIZE.width * SIZE.height) {
          await savePicture(page, name, SIZE, [expected.at(-1).values, ...frames]);
        }
      }),
    );
  };
  describeInChromium(title, inBrowser, { webgl: true });
}
