// A model that the caller has loaded stays the caller's: others may draw it between two of our frames.

import { ArgumentError } from '../../core/errors.js';
import type { LoadedModel } from '../load.js';
import { SceneNode } from '../node.js';
import type { PictureOptions } from './options.js';

const LOAD_OPTIONS = ['name', 'files', 'root', 'entry', 'scene', 'variant', 'color', 'up'];

export function isLoaded(source: unknown): source is LoadedModel {
  return (source as LoadedModel | undefined)?.root instanceof SceneNode;
}

/** The same model, with a list of warnings of its own. */
export function borrow(model: LoadedModel, options: PictureOptions): LoadedModel {
  const late = LOAD_OPTIONS.find((name) => options[name as keyof PictureOptions] !== undefined);
  if (late) throw new ArgumentError(`the model is already loaded: give "${late}" to loadModel instead`);
  return { ...model, warnings: [...model.warnings] };
}
