// The options of `renderModel` and `renderFrames`, which are those of the command too.

import { ArgumentError } from '../../core/errors.js';
import type { Color } from '../../core/image.js';
import { LIMITS } from '../../core/limits.js';
import { srgbToLinear } from '../../core/srgb.js';
import {
  amount,
  checkOptions,
  extent,
  finite,
  flag,
  integer,
  invalid,
  isFraction,
  oneOf,
  rgba,
  withinLimit,
} from '../../core/validate.js';
import { edgeSettingsOf } from '../edges/options.js';
import type { Environment } from '../environment/environment.js';
import type { LoadOptions } from '../load.js';
import { checkBetween, checkNumbers, type Vec3 } from '../math.js';
import { type RenderOptions, TONE_MAPPINGS, VIEWS } from '../render/options.js';
import type { Section } from '../section/options.js';
import { checkSourceOptions, SOURCE_OPTIONS, type Source } from '../source.js';
import { NAMED_VIEWS } from '../views.js';
import { type AxisSection, checkSection } from './section.js';

const MAX_SUPERSAMPLE = 8;
export const MAX_FRAMES = 10_000;
/** GIF counts time in hundredths of a second, and viewers slow down a frame of just one. */
const MAX_FPS = 50;

export interface PictureOptions
  extends Omit<LoadOptions, 'color'>,
    Pick<RenderOptions, 'exposure' | 'toneMapping' | 'shadows' | 'groundShadow' | 'wireframe' | 'edges'> {
  /** By default 512 × 512. One side alone gives a square. */
  width?: number;
  height?: number;
  /** By default 4. */
  samples?: 1 | 4;
  /** Draws this many times as wide and high, then averages. By default 1. */
  supersample?: number;
  /** sRGB with straight alpha, or `#rrggbb`. By default transparent. */
  background?: Color | 'transparent' | 'environment' | `#${string}`;
  /** The built-in studio, no environment, or a panorama: an `Environment` or a Radiance .hdr file. */
  environment?: 'studio' | 'none' | Environment | Source;
  /** Whether the model blocks the light that comes from all around, and bounces some of it. By default true. */
  occlusion?: boolean;
  /** For what has neither a material nor colours: `#rrggbb`, or linear RGB as for a material. */
  color?: Vec3 | `#${string}`;
  /** In the model's own coordinates. An axis without a sign cuts away the side that the camera is on. */
  section?: Section | AxisSection;
  /** What the pixels show: by default the shaded model. */
  show?: RenderOptions['view'];

  /** In the model's own coordinates. Without an eye, the camera frames the model. */
  eye?: Vec3;
  target?: Vec3;
  view?: keyof typeof NAMED_VIEWS;
  yaw?: number;
  pitch?: number;
  /** Vertical, in degrees. By default 45. */
  fov?: number;
  orthographic?: boolean;
  /** The share of the picture left free at each side of a framed model. */
  margin?: number;
  /** One of the file's own cameras, by index or name. */
  camera?: number | string;

  /** By index or name. By default the first. */
  animation?: number | string;
  /** Seconds into the animation. With neither this nor `animation`, the model is at rest. */
  time?: number;

  backend?: 'wasm' | 'js';
  threads?: 'auto' | number;
}

export interface SequenceOptions extends PictureOptions {
  /** Takes the camera once around the model. */
  turntable?: boolean;
  /** Plays the animation, from `time` on. */
  animate?: boolean;
  /** By default as many as the animation lasts, or else three seconds' worth. */
  frames?: number;
  /** By default 20. */
  fps?: number;
}

type Name = keyof SequenceOptions;
type Check = (what: string, value: never) => unknown;

const point: Check = (what, value) => checkNumbers(what, value, 3);
const indexOrName: Check = (what, value) => typeof value === 'string' || integer(what, value, 0, 2 ** 31);
const choiceOf =
  (...choices: unknown[]): Check =>
  (what, value) =>
    oneOf(what, value, choices);

const PICTURE_CHECKS: Partial<Record<Name, Check>> = {
  width: extent,
  height: extent,
  samples: choiceOf(1, 4),
  supersample: (what, value) => integer(what, value, 1, MAX_SUPERSAMPLE),
  background: backgroundOf,
  environment(what, value) {
    if (!value || !['string', 'object'].includes(typeof value))
      throw invalid(what, '"studio", "none", an Environment or an .hdr file', value);
  },
  exposure: (what, value) => checkBetween(what, value, 0),
  toneMapping: choiceOf(...TONE_MAPPINGS),
  shadows: flag,
  occlusion: flag,
  groundShadow(what, value) {
    if (typeof value !== 'boolean' && !isFraction(value)) throw invalid(what, 'true, false or from 0 to 1', value);
  },
  wireframe: choiceOf(true, false, 'overlay'),
  edges: edgeSettingsOf,
  section: checkSection,
  color: colorOf,
  show: choiceOf(...VIEWS),
  eye: point,
  target: point,
  view: choiceOf(...Object.keys(NAMED_VIEWS)),
  yaw: finite,
  pitch: finite,
  fov: (what, value) => checkBetween(what, value, 0, 180),
  orthographic: flag,
  margin: (what, value) => value === 0 || checkBetween(what, value, 0, 0.5),
  camera: indexOrName,
  up: choiceOf('y', 'z', 'auto'),
  variant: indexOrName,
  scene: indexOrName,
  animation: indexOrName,
  time(what, value) {
    if (finite(what, value) < 0) throw invalid(what, '0 or more', value);
  },
  backend: choiceOf('wasm', 'js'),
  threads: (what, value) => value === 'auto' || amount(what, value, 1, LIMITS.threads),
};

const SEQUENCE_CHECKS: Partial<Record<Name, Check>> = {
  ...PICTURE_CHECKS,
  turntable: flag,
  animate: flag,
  frames: (what, value) => amount(what, value, 1, MAX_FRAMES),
  fps: (what, value) => value === MAX_FPS || checkBetween(what, value, 0, MAX_FPS),
};

/** Options that would leave others without effect. */
const EXCLUDES: [Name, Name[]][] = [
  ['camera', ['eye', 'target', 'view', 'yaw', 'pitch', 'fov', 'orthographic', 'margin', 'turntable']],
  ['eye', ['view', 'yaw', 'pitch', 'margin']],
  ['view', ['yaw', 'pitch']],
];

export function checkPictureOptions(options: PictureOptions): void {
  checkAll('renderModel', options, PICTURE_CHECKS, (name) => name);
}

/** `label` gives an option's name in messages. */
export function checkSequenceOptions(options: SequenceOptions, label = (name: string) => name): void {
  checkAll('renderFrames', options, SEQUENCE_CHECKS, label);
  for (const name of ['frames', 'fps'] as const) {
    if (options[name] !== undefined && !isSequence(options)) {
      throw new ArgumentError(`${label(name)} needs ${label('turntable')} or ${label('animate')}`);
    }
  }
}

function checkAll(
  owner: string,
  options: SequenceOptions,
  checks: Partial<Record<Name, Check>>,
  label: (name: string) => string,
): void {
  checkOptions(owner, options, new Set([...Object.keys(checks), ...SOURCE_OPTIONS]));
  checkSourceOptions(options);
  for (const [name, check] of Object.entries(checks)) {
    if (options[name as Name] !== undefined) check(label(name), options[name as Name] as never);
  }
  const isSet = (name: Name) => options[name] !== undefined && options[name] !== false;
  for (const [name, others] of EXCLUDES) {
    const other = isSet(name) && others.find(isSet);
    if (other) throw new ArgumentError(`${label(name)} and ${label(other)} cannot be used together`);
  }

  const { eye, target, supersample = 1, background, environment } = options;
  if (eye && target && samePoint(eye, target)) {
    throw new ArgumentError(`${label('eye')} and ${label('target')} are the same point, ${eye}`);
  }
  if (background === 'environment' && environment === 'none') {
    throw new ArgumentError(`${label('background')} cannot show the environment when ${label('environment')} is none`);
  }
  const { width, height } = sizeOf(options);
  withinLimit(`the longer side times ${label('supersample')}`, Math.max(width, height) * supersample, LIMITS.size);
}

export function samePoint(a: Vec3, b: Vec3): boolean {
  return [0, 1, 2].every((axis) => a[axis] === b[axis]);
}

export function isSequence({ turntable, animate }: SequenceOptions): boolean {
  return Boolean(turntable || animate);
}

export function sizeOf({ width, height }: PictureOptions): { width: number; height: number } {
  return { width: width ?? height ?? 512, height: height ?? width ?? 512 };
}

export function backgroundOf(what: string, value: PictureOptions['background'] = 'transparent'): Color | 'environment' {
  if (value === 'environment') return value;
  if (value === 'transparent') return [0, 0, 0, 0];
  if (typeof value !== 'string') return rgba(what, value);
  return [...parseHex(what, value, 'transparent, environment or a colour such as #ffffff'), 1];
}

export function loadOptionsOf({ color, up = 'auto', ...rest }: PictureOptions): LoadOptions {
  return { ...rest, up, color: color && colorOf('color', color) };
}

/** In linear RGB. */
function colorOf(what: string, value: Vec3 | string): Vec3 {
  if (typeof value === 'object') {
    checkNumbers(what, value, 3);
    return value;
  }
  const [red, green, blue] = parseHex(what, value, 'a colour such as #4080c0').map(srgbToLinear);
  return [red, green, blue];
}

function parseHex(what: string, text: string, expected: string): Vec3 {
  if (!/^#[\da-f]{6}$/i.test(text)) throw invalid(what, expected, text);
  const channel = (at: number) => Number.parseInt(text.slice(at, at + 2), 16) / 255;
  return [channel(1), channel(3), channel(5)];
}
