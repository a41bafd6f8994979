// The options of `rastra render`. Each parser gives a value that is fit to use, or says what it expected.

import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Color } from '../core/image.js';
import { LIMITS } from '../core/limits.js';
import type { Vec3 } from '../scene/index.js';
import { isFolder, isFolderName } from './output-names.js';

export interface RenderFlags {
  output?: string;
  size: { width: number; height: number };
  samples: 1 | 4;
  background: Color;
  eye?: Vec3;
  target?: Vec3;
  fov: number;
  backend: 'wasm' | 'js';
  threads: 'auto' | number;
  root?: string;
  json?: boolean;
}

export function addRenderOptions(command: Command): void {
  const add = (flags: string, description: string, parse: (text: string) => unknown, fallback?: string) => {
    const option = new Option(flags, description).argParser(parse);
    command.addOption(fallback ? option.default(parse(fallback), fallback) : option);
  };
  add('-o, --output <path>', 'a .png file or a folder (default: NAME.render.png)', parseOutput);
  add('--size <WxH>', 'the size of the picture in pixels', parseSize, '512x512');
  add('--samples <1|4>', 'samples per pixel; 4 smooths edges', (text) => Number(oneOf(text, '1', '4')), '4');
  add('--background <color>', 'transparent or #rrggbb', parseBackground, 'transparent');
  add('--eye <x,y,z>', "the camera's position (default: frame the model)", parsePoint);
  add('--target <x,y,z>', "the point to look at (default: the model's middle)", parsePoint);
  add('--fov <degrees>', 'the vertical field of view', parseFov, '45');
  add('--backend <wasm|js>', 'WebAssembly SIMD or plain TypeScript', (text) => oneOf(text, 'wasm', 'js'), 'wasm');
  add('--threads <auto|N>', 'how many threads may draw', parseThreads, 'auto');
  add('--root <dir>', "the folder that materials and textures may be read from (default: the model's own)", parseRoot);
  command.option('--json', 'print one line of JSON for each model');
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

function isCount(value: number, limit: number): boolean {
  return Number.isInteger(value) && value >= 1 && value <= limit;
}

function parseOutput(text: string): string {
  if (/\.png$/i.test(text) || (text && isFolderName(text))) return text;
  return expected('a name that ends in .png, or a folder such as pictures/');
}

function parseSize(text: string): RenderFlags['size'] {
  const [width, height = width, ...rest] = text.split(/[x×]/i).map(toNumber);
  if (rest.length === 0 && isCount(width, LIMITS.size) && isCount(height, LIMITS.size)) return { width, height };
  return expected(`a width and height from 1 to ${LIMITS.size}, such as 800x600`);
}

function parseBackground(text: string): Color {
  if (text === 'transparent') return [0, 0, 0, 0];
  const digits = /^#?([\da-f]{6})$/i.exec(text)?.[1] ?? expected("transparent or a colour such as '#ffffff'");
  const [red, green, blue] = Buffer.from(digits, 'hex');
  return [red / 255, green / 255, blue / 255, 1];
}

function parsePoint(text: string): Vec3 {
  const [x, y, z, ...rest] = text.split(',').map(toNumber);
  return rest.length === 0 && [x, y, z].every(Number.isFinite)
    ? [x, y, z]
    : expected('three numbers, such as 0,1.5,-4');
}

function parseFov(text: string): number {
  const degrees = toNumber(text);
  return degrees > 0 && degrees < 180 ? degrees : expected('an angle above 0 and below 180');
}

function parseThreads(text: string): RenderFlags['threads'] {
  if (text === 'auto') return text;
  return isCount(toNumber(text), LIMITS.threads)
    ? Number(text)
    : expected(`auto or a count from 1 to ${LIMITS.threads}`);
}

function parseRoot(text: string): string {
  return isFolder(text) ? text : expected('a folder that exists');
}
