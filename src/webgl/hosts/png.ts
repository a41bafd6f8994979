import type { Image } from '../../core/image.js';
import { writePng } from '../../formats/image/png-writer.js';

/** How many bytes `String.fromCharCode` is given at once. */
const PIECE = 8192;

export function pngDataUrl(image: Image): string {
  const bytes = writePng(image);
  let binary = '';
  for (let at = 0; at < bytes.length; at += PIECE) binary += String.fromCharCode(...bytes.subarray(at, at + PIECE));
  return `data:image/png;base64,${btoa(binary)}`;
}

export const pngBlob = (image: Image): Blob => new Blob([writePng(image)], { type: 'image/png' });
