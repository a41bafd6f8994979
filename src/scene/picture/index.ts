import { ArgumentError } from '../../core/errors.js';
import type { RemoteDecoder } from '../model/decode-queue.js';
import type { Source } from '../source.js';
import {
  checkPictureOptions,
  checkSequenceOptions,
  isSequence,
  type PictureOptions,
  type SequenceOptions,
} from './options.js';
import { type Frame, type Picture, PictureRenderer } from './picture-renderer.js';

export type { Frame, Picture, PictureOptions, SequenceOptions };

/** Draws a model, framed and lit. The result is an `Image`, fit for `encodePng` or `new ImageData`. */
export function renderModel(source: Source, options: PictureOptions = {}): Promise<Picture> {
  return takePicture(source, options);
}

/** Draws a turntable or an animation, each frame when it is asked for. */
export function renderFrames(source: Source, options: SequenceOptions): AsyncGenerator<Frame> {
  return takeSequence(source, options);
}

/** @internal */
export async function takePicture(source: Source, options: PictureOptions, decoder?: RemoteDecoder): Promise<Picture> {
  checkPictureOptions(options);
  const frames: Frame[] = [];
  for await (const frame of loadAndRender(source, options, decoder)) frames.push(frame);
  const [{ width, height, data, triangles, warnings }] = frames;
  return { width, height, data, triangles, warnings };
}

/** @internal */
export function takeSequence(source: Source, options: SequenceOptions, decoder?: RemoteDecoder): AsyncGenerator<Frame> {
  checkSequenceOptions(options);
  if (!isSequence(options)) throw new ArgumentError('renderFrames needs "turntable: true" or "animate: true"');
  return loadAndRender(source, options, decoder);
}

async function* loadAndRender(
  source: Source,
  options: SequenceOptions,
  decoder?: RemoteDecoder,
): AsyncGenerator<Frame> {
  const pictureRenderer = await PictureRenderer.create(options);
  try {
    yield* pictureRenderer.renderFrames(source, { decoder });
  } finally {
    pictureRenderer.dispose();
  }
}
