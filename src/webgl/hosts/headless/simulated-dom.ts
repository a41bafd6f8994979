// Gives the canvases and images of jsdom and happy-dom real pixels.

import { attachContext, existingContext, handleOf, pictureOf, versionOf } from '../attach.js';
import { installed } from '../options.js';
import { watchSetter, wrapMethod } from '../patch.js';
import { pngBlob, pngDataUrl } from '../png.js';
import { watchElementSizes } from '../size.js';
import { decoded, headlessSources } from './images.js';
import { LoadedImage, loadImageInto } from './loading.js';

export function installInSimulatedDom(): void {
  const { prototype } = HTMLCanvasElement;
  const watchSize = watchElementSizes((canvas) => handleOf(canvas)?.resize());
  wrapMethod(prototype, 'getContext', (original) => (canvas, ...args) => {
    if (handleOf(canvas)) return existingContext(canvas, args[0]);
    const version = versionOf(args[0]);
    if (!version) return original(canvas, ...args);
    const gl = attachContext(canvas, version, args[1], installed.options, headlessSources);
    if (gl) watchSize(canvas);
    return gl;
  });
  wrapMethod(prototype, 'toDataURL', (original) => (canvas, ...args) => {
    return handleOf(canvas) ? pngDataUrl(pictureOf(canvas)) : original(canvas, ...args);
  });
  wrapMethod(prototype, 'toBlob', (original) => (canvas, ...args) => {
    if (handleOf(canvas)) setTimeout(args[0], 0, pngBlob(pictureOf(canvas)));
    else original(canvas, ...args);
  });
  patchImages(HTMLImageElement.prototype);
}

/** Only an image whose `src` a script assigns is loaded, so that the markup under test asks for nothing. */
function patchImages(prototype: HTMLImageElement): void {
  watchSetter(prototype, 'src', (image, address) => loadImageInto(image, String(address)));
  for (const name of ['naturalWidth', 'naturalHeight', 'complete', 'decode']) {
    Object.defineProperty(prototype, name, Object.getOwnPropertyDescriptor(LoadedImage.prototype, name) ?? {});
  }
  for (const side of ['width', 'height'] as const) {
    const { get } = Object.getOwnPropertyDescriptor(prototype, side) ?? {};
    Object.defineProperty(prototype, side, {
      get() {
        return get?.call(this) || (decoded.get(this)?.[side] ?? 0);
      },
    });
  }
}
