// The options of `rastra render`. Parsers here only read text; the values are checked as those of `renderFrames` are.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { SequenceOptions, Vec3 } from '../scene/index.js';
import { checkSequenceOptions, isSequence } from '../scene/picture/options.js';
import { TONE_MAPPINGS, VIEWS } from '../scene/render/options.js';
import { NAMED_VIEWS } from '../scene/views.js';
import { type Format, isFolder, isFolderName, isWebAddress } from './output-names.js';

/** What commander gives. */
export interface RenderFlags extends SequenceOptions {
  output?: string;
  format?: Format;
  size: { width: number; height: number };
  wireframeOverlay?: boolean;
  force?: boolean;
  json?: boolean;
  quiet?: boolean;
}

export interface RenderSettings {
  picture: SequenceOptions;
  output?: string;
  format: Format;
  force?: boolean;
  json?: boolean;
  quiet?: boolean;
}

export function addRenderOptions(command: Command): void {
  const add = (flags: string, description: string, parse?: (text: string) => unknown) => {
    const option = new Option(flags, description);
    command.addOption(parse ? option.argParser(parse) : option);
  };
  command.optionsGroup('Output:');
  add('-o, --output <path>', 'a .png or .gif file, or a folder (default: NAME.render.png)', parseOutput);
  add('--format <png|gif>', 'for a folder (default: png)', (text) => oneOf(text, 'png', 'gif'));
  add('--force', "replace files that are not rastra's, are read-only or are inputs");
  const size = new Option('--size <WxH>', 'the size of the picture in pixels').argParser(parseSize);
  command.addOption(size.default(parseSize('512'), '512x512'));
  add('--samples <1|4>', 'samples per pixel; 4 smooths edges (default: 4)', parseNumber);
  add('--supersample <N>', 'draw N times as large, then average', parseNumber);
  add('--json', 'print one line of JSON for each model');
  add('-q, --quiet', 'print no progress');

  command.optionsGroup('Camera (by default it frames the model):');
  add('--view <name>', Object.keys(NAMED_VIEWS).join(', '));
  add('--yaw <degrees>', 'around the model: 0 is the front, 90 its +x side', parseNumber);
  add('--pitch <degrees>', 'above the horizon', parseNumber);
  add('--margin <share>', 'space left at each side (default: 0.05)', parseNumber);
  add('--eye <x,y,z>', "the camera's position", parsePoint);
  add('--target <x,y,z>', "the point to look at (default: the model's middle)", parsePoint);
  add('--fov <degrees>', 'the vertical field of view (default: 45)', parseNumber);
  add('--orthographic', 'no perspective');
  add('--camera <index|name>', "one of the file's own cameras", parseIndexOrName);
  add('--up <y|z>', "the model's upward axis (default: z for STL, y for the rest)");

  command.optionsGroup('Look:');
  add('--background <color>', 'transparent (the default), #rrggbb or environment', parseColor);
  add('--environment <file>', 'light from an .hdr panorama, or studio, or none');
  add('--exposure <factor>', 'multiplies the light (default: 1)', parseNumber);
  add('--tone-mapping <name>', TONE_MAPPINGS.join(', '));
  add('--shadows', 'lights cast shadows on the model');
  add('--no-occlusion', 'the model does not shade itself from the environment; faster');
  add('--ground-shadow', 'a soft shadow under the model');
  add('--color <#rrggbb>', 'for a model without materials or colours', parseColor);
  add('--variant <index|name>', "one of a glTF file's sets of materials", parseIndexOrName);
  add('--edges', 'creases, borders and silhouettes as dark lines');
  add('--section <plane>', 'cut the model open, at such as x, z=12.5 or y=40%');
  add('--wireframe', 'only the edges of triangles');
  add('--wireframe-overlay', 'the edges of triangles over the surface');
  add('--show <what>', VIEWS.join(', '));

  command.optionsGroup('Motion:');
  add('--animation <index|name>', 'which animation (default: the first)', parseIndexOrName);
  add('--time <seconds>', 'pose the model at this time', parseNumber);
  add('--animate', 'play the animation, as a GIF or numbered PNGs');
  add('--turntable', 'go once around the model, as a GIF or numbered PNGs');
  add('--frames <N>', "how many (default: the animation's length, or 3 s)", parseNumber);
  add('--fps <N>', 'frames a second (default: 20)', parseNumber);

  command.optionsGroup('Reading and drawing:');
  add('--scene <index|name>', 'which scene of a glTF file', parseIndexOrName);
  add('--root <dir>', "a folder that side files may be read from, besides the model's own", parseRoot);
  add('--timeout <seconds>', 'for a URL with its side files (default: 60)', parseNumber);
  add('--max-download <bytes>', 'for a URL with its side files (default: 1 GiB)', parseNumber);
  add('--backend <wasm|js>', 'WebAssembly SIMD or plain TypeScript (default: wasm)');
  add('--threads <auto|N>', 'how many threads may draw (default: auto)', parseThreads);
}

/** Throws a `RastraError` for wrong usage. */
export function settingsOf({
  output,
  format,
  size,
  wireframeOverlay,
  force,
  json,
  quiet,
  ...rest
}: RenderFlags): RenderSettings {
  const picture: SequenceOptions = { ...rest, ...size, wireframe: wireframeOverlay ? 'overlay' : rest.wireframe };
  checkSequenceOptions(picture, (name) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`);
  const named = output !== undefined && !isFolderName(output) ? (output.slice(-3).toLowerCase() as Format) : undefined;
  if (format && named && format !== named)
    throw new ArgumentError(`--format is ${format}, but -o names a .${named} file`);
  // Dozens of files do not land in the working folder unasked.
  const fallback = output === undefined && isSequence(picture) ? 'gif' : 'png';
  return { picture, output, format: format ?? named ?? fallback, force, json, quiet };
}

function expected(what: string): never {
  throw new InvalidArgumentError(`Expected ${what}.`);
}

function oneOf(text: string, ...choices: string[]): string {
  return choices.includes(text) ? text : expected(choices.join(' or '));
}

/** `Number` alone would read a blank as 0. */
function toNumber(text: string): number {
  return text.trim() ? Number(text) : Number.NaN;
}

function parseNumber(text: string): number {
  return Number.isFinite(toNumber(text)) ? Number(text) : expected('a number');
}

function parseIndexOrName(text: string): number | string {
  return /^\d+$/.test(text) ? Number(text) : text;
}

function parseOutput(text: string): string {
  if (/\.(png|gif)$/i.test(text) || (text && text !== '-' && isFolderName(text))) return text;
  return expected('a name that ends in .png or .gif, or a folder such as pictures/');
}

function parseSize(text: string): RenderFlags['size'] {
  const [width, height = width, ...rest] = text.split(/[x×]/i).map(toNumber);
  const isSide = (value: number) => Number.isInteger(value) && value >= 1 && value <= LIMITS.size;
  if (rest.length === 0 && isSide(width) && isSide(height)) return { width, height };
  return expected(`a width and height from 1 to ${LIMITS.size}, such as 800x600`);
}

/** A shell takes an unquoted # for a comment, so it may be left out. */
function parseColor(text: string): string {
  return /^[\da-f]{6}$/i.test(text) ? `#${text}` : text;
}

function parsePoint(text: string): Vec3 {
  const [x, y, z, ...rest] = text.split(',').map(toNumber);
  return rest.length === 0 && [x, y, z].every(Number.isFinite)
    ? [x, y, z]
    : expected('three numbers, such as 0,1.5,-4');
}

function parseThreads(text: string): 'auto' | number {
  if (text === 'auto') return text;
  return Number.isFinite(toNumber(text)) ? Number(text) : expected('auto or a count');
}

function parseRoot(text: string): string {
  return isWebAddress(text) || isFolder(text) ? text : expected('a folder that exists');
}
