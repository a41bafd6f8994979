// `rastra/scene` as Node sees it: the same, but with a thread to decode images on, and pools.

import type * as scene from '../scene/index.js';
import { takePictures, takeSequence } from '../scene/picture/index.js';
import { DecoderThread } from './decoder-thread.js';
import { NodeRenderPool } from './render-pool.js';

export * from '../scene/index.js';

export const renderModel = ((source, options = {}) =>
  takePictures(source, options, DecoderThread.beside(import.meta.url))) as typeof scene.renderModel;

export const renderFrames: typeof scene.renderFrames = (source, options) =>
  takeSequence(source, options, DecoderThread.beside(import.meta.url));

export const createRenderPool: typeof scene.createRenderPool = (options) =>
  new NodeRenderPool(import.meta.url, options);
