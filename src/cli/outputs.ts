// Which files the pictures of one model go to. `output` is the name that a single picture would have.

import { ArgumentError } from '../core/errors.js';
import { BUFFERS, type BufferName, isSequence, viewsOf } from '../scene/picture/options.js';
import { BUFFER_FORMATS, type RenderSettings } from './options.js';
import { frameName, STDOUT, withSuffix } from './output-names.js';

/** Whether all frames go in one GIF. */
export function isAnimated({ format, picture }: RenderSettings): boolean {
  return format === 'gif' && isSequence(picture) && !picture.sheet;
}

/** Whether each frame is a file of its own. */
export function isNumbered({ format, picture }: RenderSettings): boolean {
  return format !== 'gif' && isSequence(picture) && !picture.sheet;
}

export function separateViews({ picture }: RenderSettings): readonly string[] | undefined {
  return picture.sheet ? undefined : viewsOf(picture);
}

export function picturePath(output: string, settings: RenderSettings, index: number): string {
  const view = separateViews(settings)?.[index];
  if (view) return withSuffix(output, `-${view}`);
  return isNumbered(settings) ? frameName(output, index) : output;
}

export function bufferPath(picture: string, name: BufferName, format: string): string {
  return withSuffix(picture, `.${name}`, format);
}

export function allPaths(output: string, settings: RenderSettings, frames: number): Set<string> {
  const { buffers = [] } = settings.picture;
  const count = output === STDOUT ? 0 : (separateViews(settings)?.length ?? frames);
  const pictures = Array.from({ length: count }, (_, index) => picturePath(output, settings, index));
  return new Set(
    pictures.flatMap((path) => [path, ...buffers.map((name) => bufferPath(path, name, settings.bufferFormat))]),
  );
}

/** Every name that an earlier run may have given to a picture's buffers. */
export function possibleBufferPaths(picture: string): string[] {
  return BUFFERS.flatMap((name) => BUFFER_FORMATS.map((format) => bufferPath(picture, name, format)));
}

/** Throws if the settings ask for more files than `-o` can take. */
export function checkDestination(settings: RenderSettings, models: number, isTerminal = false): void {
  const { output, json, picture } = settings;
  if (picture.buffers && isAnimated(settings)) {
    throw new ArgumentError('--buffers needs a file for each frame, not a GIF: give such as -o frames/spin.png');
  }
  if (output !== STDOUT) return;
  const refuse = (reason: string) => new ArgumentError(`-o - writes one file to stdout, ${reason}`);
  if (models > 1) throw refuse(`but there are ${models} models`);
  if (json) throw refuse('so --json cannot go there');
  if (picture.buffers) throw refuse('but --buffers adds more');
  if (separateViews(settings)) throw refuse('but there are several views: add --sheet');
  if (isNumbered(settings)) throw refuse('but there are several frames: add --sheet, or use --format gif');
  if (isTerminal) throw refuse('which is a terminal: redirect it with > or |');
}
