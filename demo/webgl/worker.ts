// Runs one scene on one kind of WebGL. `install` changes the globals of this worker alone, and every context, a
// library's own test contexts too, ends with it.
import { messageOf } from '../shared/dom.js';
import type { Job, Report, Request } from './messages.js';

const SCENES = { three: () => import('./scenes/three.js'), pixi: () => import('./scenes/pixi.js') };

const report = (message: Report): void => postMessage(message);
let drawAt: (seconds: number) => void;

async function begin({ canvas, library, renderer }: Job): Promise<void> {
  if (renderer === 'rastra') (await import('./use-rastra.js')).useRastra();
  const draw = await (await SCENES[library]()).start(canvas);
  const gl = canvas.getContext('webgl2') as WebGL2RenderingContext;
  const pixel = new Uint8Array(4);
  drawAt = (seconds) => {
    const start = performance.now();
    draw(seconds);
    // Both kinds of WebGL put off their work, and a browser's `finish` does not wait for it. Reading a pixel does.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    if (gl.isContextLost()) throw new Error('the WebGL context was lost');
    report({ type: 'drawn', ms: performance.now() - start });
  };
  const names = gl.getExtension('WEBGL_debug_renderer_info');
  report({ type: 'ready', device: gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER) });
}

addEventListener('message', async ({ data }: MessageEvent<Request>) => {
  try {
    if (typeof data !== 'number') return await begin(data);
    await new Promise(requestAnimationFrame);
    drawAt(data);
  } catch (error) {
    report({ type: 'failed', message: messageOf(error) });
  }
});
