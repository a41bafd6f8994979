// The pixels of a browser's images, canvases, videos and bitmaps.

import type { Image } from '../../../core/image.js';
import type { SourcePixels, SourceWishes } from '../../host.js';
import { handleOf, type ImageSources } from '../attach.js';
import { classOf } from '../patch.js';
import { premultiply, straightPixels } from '../pixels.js';
import { exactPixels } from './image-file.js';

type Size = [width: number, height: number];

const ownSize = ({ width, height }: { width: number; height: number }): Size => [width, height];

/** A vector image is drawn at the size of its element. */
function imageSize(image: HTMLImageElement): Size {
  if (!image.complete) return [0, 0];
  const isVector = /^data:image\/svg|\.svgz?([?#]|$)/i.test(image.currentSrc);
  return isVector ? ownSize(image) : [image.naturalWidth, image.naturalHeight];
}

/** A video is uploaded at its frame's size, which is not the one that it is shown at if its pixels are not square. */
function videoSize(video: HTMLVideoElement): Size {
  if (video.readyState < video.HAVE_CURRENT_DATA || video.videoWidth === 0 || typeof VideoFrame === 'undefined') {
    return [video.videoWidth, video.videoHeight];
  }
  const frame: VideoFrame & { rotation?: number } = new VideoFrame(video);
  const [width, height] = ownSize(frame.visibleRect as DOMRectReadOnly);
  // Without a `rotation`, only the element tells whether the frame is turned.
  const isTurned =
    frame.rotation === undefined
      ? frame.displayWidth > frame.displayHeight !== video.videoWidth > video.videoHeight
      : frame.rotation % 180 !== 0;
  frame.close();
  return isTurned ? [height, width] : [width, height];
}

const SIZES: Record<string, (source: never) => Size> = {
  HTMLImageElement: imageSize,
  HTMLVideoElement: videoSize,
  VideoFrame: (frame: VideoFrame) => [frame.displayWidth, frame.displayHeight],
  HTMLCanvasElement: ownSize,
  OffscreenCanvas: ownSize,
  ImageBitmap: ownSize,
  ImageData: ownSize,
};

/** Bitmaps that were made with `premultiplyAlpha: 'none'`, and the pixels of those that a 2d canvas would change. */
const straightBitmaps = new WeakMap<object, Image | undefined>();

/** A 2d canvas keeps colours multiplied by alpha, which loses those of translucent texels. A video frame does not. */
export async function keepStraightPixels(bitmap: ImageBitmap): Promise<void> {
  straightBitmaps.set(bitmap, undefined);
  let frame: VideoFrame | undefined;
  try {
    frame = new VideoFrame(bitmap, { timestamp: 0 });
    if (frame.format !== 'RGBA' && frame.format !== 'BGRA') return;
    const { width, height } = bitmap;
    const data = new Uint8ClampedArray(4 * width * height);
    await frame.copyTo(data);
    let isOpaque = true;
    const swaps = frame.format === 'BGRA';
    for (let at = 0; at < data.length; at += 4) {
      isOpaque &&= data[at + 3] === 255;
      if (swaps) [data[at], data[at + 2]] = [data[at + 2], data[at]];
    }
    if (!isOpaque) straightBitmaps.set(bitmap, { width, height, data });
  } catch {
    // The bitmap is tainted, or the browser has no video frames. A 2d canvas is then the only way to read it.
  } finally {
    frame?.close();
  }
}

/** The canvas is a new one each time, since a tainted source would taint it for good. */
function readThroughCanvas(source: object, [width, height]: Size, colorSpace: PredefinedColorSpace): Image {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d', {
    colorSpace,
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  if (classOf(source) === 'ImageData') context.putImageData(source as ImageData, 0, 0);
  else context.drawImage(source as CanvasImageSource, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

function pixelsOf(source: object, wishes: SourceWishes): SourcePixels | undefined {
  const { colorSpace, convertsColors } = wishes;
  const kind = classOf(source);
  const size = SIZES[kind](source as never);
  if (size.includes(0)) return undefined;
  if (kind === 'ImageData') {
    const image = source as ImageData;
    const isReady = classOf(image.data) === 'Uint8ClampedArray' && (!convertsColors || image.colorSpace === colorSpace);
    if (isReady || !image.colorSpace || image.data.length === 0) return straightPixels(image);
  }
  const known = handleOf(source)?.readPicture() ?? straightBitmaps.get(source);
  let image = known ?? readThroughCanvas(source, size, colorSpace);
  if (kind === 'HTMLImageElement') image = exactPixels(source as HTMLImageElement, image, wishes);
  const { width, height, data } = image;
  const isBitmap = kind === 'ImageBitmap';
  const premultiplied = isBitmap && !straightBitmaps.has(source);
  if (premultiplied) premultiply(data);
  return { width, height, data, premultiplied, isBitmap };
}

export const browserSources: ImageSources = {
  isImageSource: (value) => Object.hasOwn(SIZES, classOf(value)),
  pixelsOf,
};
