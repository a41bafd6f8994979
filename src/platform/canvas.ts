import { unpremultiply } from '../core/alpha.js';
import { ArgumentError } from '../core/errors.js';
import type { Image } from '../core/image.js';

/** Names a global class without requiring it: a project for Node or a worker is compiled without the DOM's types. */
type IfDeclared<Name extends string> = typeof globalThis extends Record<Name, { prototype: infer T }> ? T : never;

export type Canvas = IfDeclared<'HTMLCanvasElement'> | IfDeclared<'OffscreenCanvas'>;

/** Kept so that a frame allocates nothing. */
const stagingImages = new WeakMap<Canvas, ImageData>();

/** Shows the premultiplied pixels that `fill` writes, and gives the canvas their size. */
export function presentPixels(canvas: Canvas, width: number, height: number, fill: (image: Image) => void): void {
  const context = (canvas as OffscreenCanvas).getContext('2d');
  if (!context) throw new ArgumentError('the canvas already has a context that is not "2d", such as WebGL');
  let image = stagingImages.get(canvas);
  if (image?.width !== width || image.height !== height) {
    image = context.createImageData(width, height);
    stagingImages.set(canvas, image);
  }
  fill(image);
  unpremultiply(image.data);
  // Setting a size resets the canvas, even to the size that it has.
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  context.putImageData(image, 0, 0);
}
