// The options of `rastra render`. Parsers here only read text; the values are checked as those of `renderFrames` are.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { integer, oneOf, show } from '../core/validate.js';
import type { ModelOptions } from '../scene/index.js';
import { checkBetween } from '../scene/math.js';
import { BUFFERS, checkCommandOptions, isSequence } from '../scene/picture/options.js';
import { TONE_MAPPINGS, VIEWS } from '../scene/render/options.js';
import { NAMED_VIEWS, type ViewName } from '../scene/views.js';
import { formatNamed, isFolder, isFolderName, isWebAddress, type OutputFormat, STDOUT } from './output-names.js';

export const BUFFER_FORMATS = ['png', 'npy'] as const;
type BufferFormat = (typeof BUFFER_FORMATS)[number];

/** What commander gives. */
export interface RenderFlags extends Omit<ModelOptions, 'format' | 'view' | 'sheet'> {
  view?: ViewName[];
  sheet?: boolean;
  columns?: number;
  bufferFormat?: BufferFormat;
  depthScale?: number;
  output?: string;
  format?: OutputFormat;
  size: { width: number; height: number };
  wireframeOverlay?: boolean;
  force?: boolean;
  json?: boolean;
  quiet?: boolean;
}

export interface RenderSettings {
  picture: ModelOptions;
  output?: string;
  format: OutputFormat;
  bufferFormat: BufferFormat;
  depthScale?: number;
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
  add(
    '-o, --output <path>',
    'a .png, .jpg, .webp or .gif file, a folder, or - for stdout (default: NAME.render.png)',
    parseOutput,
  );
  add('--format <name>', 'png, jpeg, webp or gif, for a folder or stdout (default: png)', parseFormat);
  add('--quality <1-100>', 'for JPEG and WebP (default: 90)', parseNumber);
  add('--sheet', 'put the views or frames in one picture');
  add('--columns <N>', 'how many go in a row of the sheet', parseNumber);
  add('--force', "replace files that are not rastra's, are read-only or are inputs");
  const size = new Option('--size <WxH>', 'the size of the picture in pixels').argParser(parseSize);
  command.addOption(size.default(parseSize('512'), '512x512'));
  add('--samples <1|4>', 'samples per pixel; 4 smooths edges (default: 4)', parseNumber);
  add('--supersample <N>', 'draw N times as large, then average', parseNumber);
  add('--json', 'print one line of JSON for each model');
  add('-q, --quiet', 'print no progress');

  command.optionsGroup('Camera (by default it frames the model):');
  command.option('--view <names>', `a picture for each of: ${Object.keys(NAMED_VIEWS).join(', ')}`, addToList);
  add('--yaw <degrees>', 'around the model: 0 is the front, 90 its +x side', parseNumber);
  add('--pitch <degrees>', 'above the horizon', parseNumber);
  add('--margin <share>', 'space left at each side (default: 0.05)', parseNumber);
  add('--eye <x,y,z>', "the camera's position", parsePoint);
  add('--target <x,y,z>', "the point to look at (default: the model's middle)", parsePoint);
  add('--fov <degrees>', 'the vertical field of view (default: 45)', parseNumber);
  add('--orthographic', 'no perspective');
  add('--camera <index|name>', "one of the file's own cameras", parseIndexOrName);
  add('--intrinsics <fx,fy,cx,cy>', 'a calibrated camera, in pixels; with --pose or --eye', parseIntrinsics);
  add('--pose <matrix>', 'from camera to model: 12 or 16 numbers, row by row', parsePose);
  add('--convention <name>', "the pose's axes: opengl (the default) or opencv");
  add('--up <y|z>', "the model's upward axis (default: z for STL and 3MF, y for the rest)");

  command.optionsGroup('Look:');
  add('--background <color>', 'transparent (the default), #rrggbb or environment', parseColor);
  add('--environment <file>', 'light from an HDR, EXR, JPEG or PNG panorama, or studio, or none');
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

  command.optionsGroup('Data:');
  command.option('--buffers <names>', `a file beside each picture for each of: ${BUFFERS.join(', ')}`, addToList);
  add('--buffer-format <png|npy>', '16-bit PNG or NumPy (default: png)');
  add('--depth-scale <N>', 'PNG values in a unit of depth (default: the best power of ten)', parseNumber);

  command.optionsGroup('Motion:');
  add('--animation <index|name>', 'which animation (default: the first)', parseIndexOrName);
  add('--time <seconds>', 'pose the model at this time', parseNumber);
  add('--animate', 'play the animation, as a GIF or numbered pictures');
  add('--turntable', 'go once around the model, as a GIF or numbered pictures');
  add('--frames <N>', "how many (default: the animation's length, or 3 s)", parseNumber);
  add('--fps <N>', 'frames a second (default: 20)', parseNumber);

  command.optionsGroup('Reading and drawing:');
  add('--entry <name>', 'which model of a zip archive');
  add('--scene <index|name>', 'which scene of a glTF file', parseIndexOrName);
  add('--root <dir>', "a folder that side files may be read from, besides the model's own", parseRoot);
  add('--timeout <seconds>', 'for a URL with its side files (default: 60)', parseNumber);
  add('--max-download <bytes>', 'for a URL with its side files (default: 1 GiB)', parseNumber);
  add('--backend <wasm|js>', 'WebAssembly SIMD or plain TypeScript (default: wasm)');
  add('--threads <auto|N>', 'how many threads may draw (default: auto)', parseThreads);
  add('--time-limit <seconds>', 'for the draws of one frame (default: none)', parseNumber);
}

/** A later value overrides an earlier one, as scripts expect. It is said, since the user may have meant both. */
export function warnOfRepeats(command: Command, warn: (text: string) => void): void {
  for (const option of command.options.filter(({ required, parseArg }) => required && parseArg !== addToList)) {
    let last: string | undefined;
    command.on(`option:${option.name()}`, (text: string) => {
      if (text !== (last ?? text)) warn(`${option.long} takes one value: ${show(text)} replaces ${show(last)}`);
      last = text;
    });
  }
}

/** Throws a `RastraError` for wrong usage. */
export function settingsOf(flags: RenderFlags): RenderSettings {
  const {
    output,
    size,
    view,
    sheet,
    columns,
    bufferFormat,
    depthScale,
    wireframeOverlay,
    force,
    json,
    quiet,
    ...rest
  } = flags;
  const format = formatOf(flags);
  if (columns !== undefined && !sheet) throw new ArgumentError('--columns needs --sheet');
  const picture: ModelOptions = {
    ...rest,
    ...size,
    view: view?.length === 1 && (!sheet || isSequence(flags)) ? view[0] : view,
    sheet: columns === undefined ? sheet : integer('--columns', columns, 1, LIMITS.size),
    wireframe: wireframeOverlay ? 'overlay' : rest.wireframe,
    format: format === 'gif' ? undefined : format,
  };
  checkCommandOptions(picture, (name) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`);
  return { picture, output, format, ...bufferSettingsOf(flags), force, json, quiet };
}

function bufferSettingsOf({ buffers, bufferFormat, depthScale }: RenderFlags) {
  if (bufferFormat && !buffers) throw new ArgumentError('--buffer-format needs --buffers');
  if (depthScale !== undefined) {
    checkBetween('--depth-scale', depthScale, 0);
    if (!buffers?.includes('depth') || bufferFormat === 'npy')
      throw new ArgumentError('--depth-scale is for --buffers depth, as a PNG');
  }
  return { bufferFormat: oneOf('--buffer-format', bufferFormat ?? 'png', BUFFER_FORMATS), depthScale };
}

function formatOf(flags: RenderFlags): OutputFormat {
  const { output, format, sheet } = flags;
  const isUnnamed = output === undefined || output === STDOUT;
  const named = isUnnamed || isFolderName(output) ? undefined : formatNamed(output);
  if (format && named && format !== named)
    throw new ArgumentError(`--format is ${format}, but -o names a .${named} file`);
  // Dozens of files do not land in the working folder unasked.
  return format ?? named ?? (isUnnamed && isSequence(flags) && !sheet ? 'gif' : 'png');
}

function expected(what: string): never {
  throw new InvalidArgumentError(`Expected ${what}.`);
}

function addToList(text: string, earlier: string[] = []): string[] {
  return [...new Set([...earlier, ...text.split(',').map((name) => name.trim())])];
}

function parseFormat(text: string): OutputFormat {
  return formatNamed(text) ?? expected('png, jpeg, webp or gif');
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
  if (text === STDOUT || (text.includes('.') && formatNamed(text)) || (text && isFolderName(text))) return text;
  return expected('a name that ends in .png, .jpg, .webp or .gif, a folder such as pictures/, or - for stdout');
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

function parseNumbers(text: string, counts: number[], what: string): number[] {
  const numbers = text.split(',').map(toNumber);
  return counts.includes(numbers.length) && numbers.every(Number.isFinite) ? numbers : expected(what);
}

function parsePoint(text: string): number[] {
  return parseNumbers(text, [3], 'three numbers, such as 0,1.5,-4');
}

function parseIntrinsics(text: string): ModelOptions['intrinsics'] {
  const [fx, fy, cx, cy] = parseNumbers(text, [4], 'four numbers, such as 525,525,319.5,239.5');
  return { fx, fy, cx, cy };
}

/** Brackets are let through, so that a matrix from `--json` can be given back. */
function parsePose(text: string): number[][] {
  const numbers = parseNumbers(text.replace(/[[\]]/g, ''), [12, 16], '12 or 16 numbers, row by row, with commas');
  return Array.from({ length: numbers.length / 4 }, (_, row) => numbers.slice(4 * row, 4 * row + 4));
}

function parseThreads(text: string): 'auto' | number {
  if (text === 'auto') return text;
  return Number.isFinite(toNumber(text)) ? Number(text) : expected('auto or a count');
}

function parseRoot(text: string): string {
  return isWebAddress(text) || isFolder(text) ? text : expected('a folder that exists');
}
