import { ArgumentError } from '../../core/errors.js';
import type { LoadedModel } from '../load.js';
import type { RemoteDecoder } from '../model/decode-queue.js';
import type { Source } from '../source.js';
import type { ViewName } from '../views.js';
import {
  checkModelOptions,
  checkSequenceOptions,
  isSequence,
  type ModelOptions,
  type PictureOptions,
  type SequenceOptions,
  viewsOf,
} from './options.js';
import { type Frame, type Picture, PictureRenderer } from './picture-renderer.js';

export type { Frame, ModelOptions, Picture, PictureOptions, SequenceOptions };

/** A list of views gives a list of pictures, unless they go on a sheet. */
export interface RenderModel<Model> {
  (source: Model, options: ModelOptions & { view: readonly ViewName[]; sheet?: false }): Promise<Picture[]>;
  (source: Model, options?: ModelOptions): Promise<Picture>;
}

/** Draws a model, framed and lit. The result is an `Image`, fit for `encodePng` or `new ImageData`. */
export const renderModel = ((source, options = {}) => takePictures(source, options)) as RenderModel<
  Source | LoadedModel
>;

/** Draws a turntable, an animation or a list of views, each frame when it is asked for. */
export function renderFrames(source: Source | LoadedModel, options: SequenceOptions): AsyncGenerator<Frame> {
  return takeSequence(source, options);
}

/** @internal */
export async function takePictures(
  source: Source | LoadedModel,
  options: ModelOptions,
  decoder?: RemoteDecoder,
): Promise<Picture | Picture[]> {
  checkModelOptions(options);
  const pictures: Picture[] = [];
  for await (const { index, count, seconds, ...picture } of loadAndRender(source, options, decoder)) {
    pictures.push(picture);
  }
  return viewsOf(options) && !options.sheet ? pictures : pictures[0];
}

/** @internal */
export function takeSequence(
  source: Source | LoadedModel,
  options: SequenceOptions,
  decoder?: RemoteDecoder,
): AsyncGenerator<Frame> {
  checkSequenceOptions(options);
  if (!isSequence(options) && !viewsOf(options)) {
    throw new ArgumentError('renderFrames needs "turntable: true", "animate: true" or a list of views');
  }
  return loadAndRender(source, options, decoder);
}

async function* loadAndRender(
  source: Source | LoadedModel,
  options: ModelOptions,
  decoder?: RemoteDecoder,
): AsyncGenerator<Frame> {
  const pictureRenderer = await PictureRenderer.create(options);
  try {
    yield* pictureRenderer.renderFrames(source, decoder);
  } finally {
    pictureRenderer.dispose();
  }
}
