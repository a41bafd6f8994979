// The fallback, in a Chromium that has no WebGL. Needs dist/.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, it } from 'vitest';
import { describeInChromium } from '../../support/browser.js';
import { serve } from '../../support/server.js';
import { CHECKOUT } from '../project.js';
import { recipe, TEXELS, TEXELS_PNG } from './project.js';
import { drawSource } from './runners/draw.cjs';

const GREEN = [0, 255, 0, 255];
const HELPERS = `
  globalThis.drawSource = ${drawSource};
  globalThis.paintGreen = (canvas) => {
    const gl = canvas.getContext('webgl2');
    gl.clearColor(0, 1, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    return gl;
  };
  globalThis.colorOf = (source) => {
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    context.drawImage(source, 0, 0);
    return [...context.getImageData(0, 0, 1, 1).data];
  };`;
const FILES = {
  '/': ['text/html', `<body style="margin:0"><canvas></canvas>${recipe('page')}<script src="helpers.js"></script>`],
  '/rastra/dist/webgl.global.js': ['text/javascript', readFileSync(join(CHECKOUT, 'dist/webgl.global.js'))],
  '/helpers.js': ['text/javascript', HELPERS],
  '/texels.png': ['image/png', TEXELS_PNG],
};

describeInChromium('install() in a browser', ({ openPage }) => {
  async function open() {
    const { origin } = await serve((path, response) => {
      const [type, content] = FILES[path] ?? ['text/plain', ''];
      response.writeHead(200, { 'Content-Type': type }).end(content);
    });
    const { page } = await openPage({ viewport: { width: 8, height: 8 } });
    await page.goto(origin);
    return page;
  }
  const shownColor = async (page) => [...PNG.sync.read(await page.screenshot()).data.subarray(0, 4)];

  it('shows the picture, and then clears the drawing buffer', async () => {
    const page = await open();
    const kinds = await page.evaluate(() => {
      const canvas = document.querySelector('canvas');
      let refusals = 0;
      canvas.addEventListener('webglcontextcreationerror', () => refusals++);
      globalThis.gl = globalThis.paintGreen(canvas);
      return [globalThis.gl instanceof WebGL2RenderingContext, canvas.getContext('2d'), refusals];
    });
    expect(kinds).toEqual([true, null, 0]);
    await expect.poll(() => shownColor(page)).toEqual(GREEN);
    const after = await page.evaluate(() => {
      const [{ gl }, pixel] = [globalThis, new Uint8Array(4).fill(9)];
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return [...pixel, ...globalThis.colorOf(gl.canvas)];
    });
    expect(after).toEqual(Array(8).fill(0));
  });

  it('keeps the drawing buffer until the frame ends, and through a size that is no change', async () => {
    const colors = await (await open()).evaluate(async () => {
      const { canvas } = globalThis.paintGreen(document.querySelector('canvas'));
      canvas.width += 0;
      const nextFrame = () => new Promise(requestAnimationFrame).then(() => globalThis.colorOf(canvas));
      return [await nextFrame(), await nextFrame().then(nextFrame)];
    });
    expect(colors).toEqual([GREEN, [0, 0, 0, 0]]);
  });

  it('uploads a video whose pixels are not square at the size of its frame', async () => {
    const result = await (await open()).evaluate(async () => {
      const track = new globalThis.MediaStreamTrackGenerator({ kind: 'video' });
      const video = Object.assign(document.createElement('video'), {
        muted: true,
        srcObject: new MediaStream([track]),
      });
      const playing = video.play();
      const shape = { format: 'RGBA', codedWidth: 4, codedHeight: 2, displayWidth: 8, displayHeight: 2, timestamp: 0 };
      const writer = track.writable.getWriter();
      const timer = setInterval(() => writer.write(new VideoFrame(new Uint8Array(32), shape)), 10);
      await playing;
      clearInterval(timer);
      const gl = document.querySelector('canvas').getContext('webgl2');
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, video);
      const fits = (x) => {
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        return gl.getError() === gl.NO_ERROR;
      };
      return [video.videoWidth, fits(3), fits(4)];
    });
    expect(result).toEqual([8, true, false]);
  });

  it('keeps the picture of a canvas until it joins the page', async () => {
    const page = await open();
    await page.evaluate(async () => {
      const { canvas } = globalThis.paintGreen(document.createElement('canvas'));
      await new Promise((resolve) => setTimeout(resolve, 50));
      document.body.prepend(canvas);
    });
    await expect.poll(() => shownColor(page)).toEqual(GREEN);
  });

  it('shows what a worker draws', async () => {
    const page = await open();
    await page.evaluate(() => {
      const script = `importScripts('${location}rastra/dist/webgl.global.js', '${location}helpers.js');
        rastraWebgl.install({ force: true }); // Chromium's flag leaves WebGL on in workers.
        onmessage = ({ data }) => paintGreen(data);`;
      const canvas = document.querySelector('canvas').transferControlToOffscreen();
      globalThis.worker = new Worker(URL.createObjectURL(new Blob([script])));
      globalThis.worker.postMessage(canvas, [canvas]);
    });
    await expect.poll(() => shownColor(page), { timeout: 60_000 }).toEqual(GREEN);
  });

  it('gives the picture to whatever reads the canvas', async () => {
    const colors = await (await open()).evaluate(async () => {
      const element = () => globalThis.paintGreen(document.createElement('canvas')).canvas;
      const offscreen = () => globalThis.paintGreen(new OffscreenCanvas(1, 1)).canvas;
      const blobs = [
        (await fetch(element().toDataURL())).blob(),
        new Promise((resolve) => element().toBlob(resolve, 'image/webp', 1)),
        offscreen().convertToBlob(),
      ];
      const sources = [
        element(),
        offscreen().transferToImageBitmap(),
        createImageBitmap(element()),
        new VideoFrame(element(), { timestamp: 0 }),
        ...blobs.map(async (blob) => createImageBitmap(await blob)),
      ];
      return (await Promise.all(sources)).map(globalThis.colorOf);
    });
    expect(colors).toEqual(Array(7).fill(GREEN));
  });

  it('empties a canvas whose picture is transferred, even one that preserves it', async () => {
    const colors = await (await open()).evaluate(() => {
      const { canvas } = new OffscreenCanvas(1, 1).getContext('webgl2', { preserveDrawingBuffer: true });
      globalThis.paintGreen(canvas);
      return [canvas.transferToImageBitmap(), canvas].map(globalThis.colorOf);
    });
    expect(colors).toEqual([GREEN, [0, 0, 0, 0]]);
  });

  it('follows the size of the canvas, and uploads translucent texels exactly', async () => {
    const uploads = await (await open()).evaluate(async (texels) => {
      const contextOfTwo = () => {
        const gl = document.createElement('canvas').getContext('webgl', { premultipliedAlpha: false });
        gl.canvas.width = 2;
        gl.canvas.setAttribute('height', '1');
        return gl;
      };
      const data = new ImageData(new Uint8ClampedArray(texels), 2);
      const other = contextOfTwo();
      globalThis.drawSource(other, data);
      const bitmap = await createImageBitmap(await (await fetch('texels.png')).blob(), { premultiplyAlpha: 'none' });
      const image = Object.assign(new Image(), { src: 'texels.png' });
      await image.decode();
      return [data, other.canvas, bitmap, image].map((source) => globalThis.drawSource(contextOfTwo(), source));
    }, TEXELS);
    expect(uploads).toEqual(Array(4).fill(TEXELS));
  });
});
