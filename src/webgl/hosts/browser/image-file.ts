// A 2d canvas multiplies an image's colours by alpha and applies its colour profile, and no other way to read an image
// element is synchronous. Where either would change an upload, a PNG file is read again, normally from the browser's cache.

import type { Image } from '../../../core/image.js';
import { pngSize } from '../../../formats/image/headers.js';
import { allocateLasting } from '../../../formats/image/pixels.js';
import { readPng } from '../../../formats/image/png.js';
import type { SourceWishes } from '../../host.js';

/** A blob's URL has often been revoked by now, and asking for it would log an error. */
const MAY_BE_PNG = /^data:image\/png|^https?:(?![^?#]*\.(jpe?g|webp|avif|gif|svg)([?#]|$))/i;
const COLOR_CHUNK = /gAMA|cHRM|iCCP|cICP/;
const MOST_ROUNDING = 3;

const files = new WeakMap<HTMLImageElement, { url: string; text: string }>();

/** One character for each byte, in its low eight bits. Empty if the file cannot be had. */
function download(url: string): string {
  try {
    if (url.startsWith('data:')) return atob(url.slice(url.indexOf(',') + 1));
    const request = new XMLHttpRequest();
    request.open('GET', url, false);
    request.overrideMimeType('text/plain; charset=x-user-defined');
    request.send();
    return request.responseText;
  } catch {
    return '';
  }
}

function isOpaque({ data }: Image): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 255) return false;
  return true;
}

/** A URL may give another picture the second time. A 2d canvas keeps alpha, and colours times alpha but for rounding. */
function isSamePicture({ data: file }: Image, { data: drawn }: Image, hasSameColors: boolean): boolean {
  for (let at = 0; at < file.length; at++) {
    const weight = at % 4 === 3 ? 1 : hasSameColors ? file[at | 3] / 255 : 0;
    if (weight * Math.abs(file[at] - drawn[at]) > MOST_ROUNDING) return false;
  }
  return true;
}

/** `drawn` is what a 2d canvas made of the image, and is returned if there is nothing better. */
export function exactPixels(element: HTMLImageElement, drawn: Image, wishes: SourceWishes): Image {
  const url = element.currentSrc;
  const lostColors = !wishes.premultiplied && !isOpaque(drawn);
  if (!MAY_BE_PNG.test(url) || (wishes.convertsColors && !lostColors)) return drawn;
  const kept = files.get(element);
  const text = kept?.url === url ? kept.text : download(url);
  files.set(element, { url, text });

  const hasProfile = COLOR_CHUNK.test(text.slice(0, text.indexOf('IDAT')));
  const isFileRight = wishes.convertsColors ? !hasProfile && wishes.colorSpace === 'srgb' : hasProfile || lostColors;
  if (!isFileRight) return drawn;
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  try {
    const size = pngSize(new DataView(bytes.buffer));
    if (size?.width !== drawn.width || size.height !== drawn.height) return drawn;
    const exact = readPng(bytes, allocateLasting);
    return isSamePicture(exact, drawn, !hasProfile && wishes.colorSpace === 'srgb') ? exact : drawn;
  } catch {
    // Browsers show as much of a damaged file as they can.
    return drawn;
  }
}
