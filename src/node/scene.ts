// `rastra/scene` as Node sees it: the same, but with a thread to decode images on.

import type * as scene from '../scene/index.js';
import { takePicture, takeSequence } from '../scene/picture/index.js';
import { DecoderThread } from './decoder-thread.js';

export * from '../scene/index.js';

export const renderModel: typeof scene.renderModel = (source, options = {}) =>
  takePicture(source, options, DecoderThread.beside(import.meta.url));

export const renderFrames: typeof scene.renderFrames = (source, options) =>
  takeSequence(source, options, DecoderThread.beside(import.meta.url));
