// The options of `renderModel` and `renderFrames`, which are those of the command too.

import { ArgumentError } from '../../core/errors.js';
import type { Color, Size } from '../../core/image.js';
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
  withinLimit,
} from '../../core/validate.js';
import { type CameraPose, type Convention, checkIntrinsics, type Intrinsics, rigidPose } from '../calibration.js';
import { backgroundOf, parseHex } from '../colors.js';
import { edgeSettingsOf } from '../edges/options.js';
import type { Environment } from '../environment/environment.js';
import type { LoadOptions } from '../load.js';
import { checkBetween, checkNumbers, type Vec3 } from '../math.js';
import { type RenderOptions, TONE_MAPPINGS, VIEWS } from '../render/options.js';
import type { Section } from '../section/options.js';
import { checkSourceOptions, SOURCE_OPTIONS, type Source } from '../source.js';
import { NAMED_VIEWS, type ViewName } from '../views.js';
import { PICTURE_FORMATS, type PictureFormat } from './encode.js';
import { type AxisSection, checkSection } from './section.js';

export const BUFFERS = ['depth', 'normals', 'ids'] as const;
export type BufferName = (typeof BUFFERS)[number];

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
  /** The built-in studio, no environment, or a panorama: an `Environment` or an HDR, EXR, JPEG or PNG file. */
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
  /** A list gives a picture of each, from one load. */
  view?: ViewName | readonly ViewName[];
  yaw?: number;
  pitch?: number;
  /** Vertical, in degrees. By default 45. */
  fov?: number;
  orthographic?: boolean;
  /** The share of the picture left free at each side of a framed model. */
  margin?: number;
  /** One of the file's own cameras, by index or name. */
  camera?: number | string;
  /** A calibrated camera, placed by `pose` or `eye`. Its image's size and the picture's are each other's default. */
  intrinsics?: Omit<Intrinsics, 'width' | 'height'> & Partial<Intrinsics>;
  /** From the camera's coordinates to the model's own. */
  pose?: CameraPose;
  /** That of `pose`. By default `opengl`. */
  convention?: Convention;
  /** What to give besides the colours. */
  buffers?: readonly BufferName[];

  /** By index or name. By default the first. */
  animation?: number | string;
  /** Seconds into the animation. With neither this nor `animation`, the model is at rest. */
  time?: number;

  /** Gives each picture as a file too, in `bytes`. */
  format?: PictureFormat;
  /** For JPEG and WebP, from 1 to 100. By default 90. */
  quality?: number;

  backend?: 'wasm' | 'js';
  threads?: 'auto' | number;
  /** Seconds that the draws of one frame may take. By default there is no limit. */
  timeLimit?: number;
  /** Rejects with its reason. Outside a pool it is heard only between steps, such as images and frames. */
  signal?: AbortSignal;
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

/** A turntable or an animation needs a sheet. */
export interface ModelOptions extends SequenceOptions {
  /** Lays the views or frames out in one picture, each of the given size. A number is how many go in a row. */
  sheet?: boolean | number;
}

type Name = keyof ModelOptions;
type Check = (what: string, value: never) => unknown;

const point: Check = (what, value) => checkNumbers(what, value, 3);
const indexOrName: Check = (what, value) => typeof value === 'string' || integer(what, value, 0, 2 ** 31);
const choiceOf =
  (...choices: unknown[]): Check =>
  (what, value) =>
    oneOf(what, value, choices);

const oneOrList =
  (check: Check): Check =>
  (what, value: unknown) => {
    const list = [value].flat();
    if (list.length === 0 || new Set(list).size < list.length) throw invalid(what, 'one or more, each once', value);
    for (const item of list) check(what, item as never);
  };

const SEQUENCE_CHECKS: Partial<Record<Name, Check>> = {
  width: extent,
  height: extent,
  samples: choiceOf(1, 4),
  supersample: (what, value) => integer(what, value, 1, MAX_SUPERSAMPLE),
  background: backgroundOf,
  environment(what, value) {
    if (!value || !['string', 'object'].includes(typeof value))
      throw invalid(what, '"studio", "none", an Environment or an image file', value);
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
  view: oneOrList(choiceOf(...Object.keys(NAMED_VIEWS))),
  yaw: finite,
  pitch: finite,
  fov: (what, value) => checkBetween(what, value, 0, 180),
  orthographic: flag,
  margin: (what, value) => value === 0 || checkBetween(what, value, 0, 0.5),
  camera: indexOrName,
  intrinsics(what, value: Intrinsics) {
    checkOptions(what, value, new Set(['fx', 'fy', 'cx', 'cy', 'width', 'height']));
    checkIntrinsics({
      ...value,
      width: extent('width', value.width ?? 1),
      height: extent('height', value.height ?? 1),
    });
  },
  pose: (_, value) => rigidPose(value, 'opengl'),
  convention: choiceOf('opengl', 'opencv'),
  buffers(what, value) {
    if (!Array.isArray(value)) throw invalid(what, 'a list, such as ["depth"]', value);
    for (const name of value as unknown[]) oneOf(what, name, BUFFERS);
  },
  up: choiceOf('y', 'z', 'auto'),
  entry(what, value) {
    if (typeof value !== 'string') throw invalid(what, 'a string', value);
  },
  variant: indexOrName,
  scene: indexOrName,
  animation: indexOrName,
  time(what, value) {
    if (finite(what, value) < 0) throw invalid(what, '0 or more', value);
  },
  backend: choiceOf('wasm', 'js'),
  threads: (what, value) => value === 'auto' || amount(what, value, 1, LIMITS.threads),
  timeLimit: (what, value) => value === Infinity || checkBetween(what, value, 0),
  signal(what, value: AbortSignal) {
    if (typeof value?.throwIfAborted !== 'function') throw invalid(what, 'an AbortSignal', value);
  },
  format: choiceOf(...PICTURE_FORMATS),
  quality: (what, value) => integer(what, value, 1, 100),
  turntable: flag,
  animate: flag,
  frames: (what, value) => amount(what, value, 1, MAX_FRAMES),
  fps: (what, value) => value === MAX_FPS || checkBetween(what, value, 0, MAX_FPS),
};

const MODEL_CHECKS: Partial<Record<Name, Check>> = {
  ...SEQUENCE_CHECKS,
  sheet: (what, value) => typeof value === 'boolean' || integer(what, value, 1, MAX_FRAMES),
};

/** Options that would leave others without effect. */
const EXCLUDES: [Name, Name[]][] = [
  [
    'camera',
    ['eye', 'target', 'view', 'yaw', 'pitch', 'fov', 'orthographic', 'margin', 'turntable', 'pose', 'intrinsics'],
  ],
  ['pose', ['eye', 'target', 'view', 'yaw', 'pitch', 'orthographic', 'margin', 'turntable']],
  ['intrinsics', ['fov', 'orthographic']],
  ['sheet', ['buffers']],
  ['eye', ['view', 'yaw', 'pitch', 'margin']],
  ['view', ['yaw', 'pitch']],
];

/** Options that have no effect without one of some others. */
const NEEDS: [Name, Name[]][] = [
  ['frames', ['turntable', 'animate']],
  ['fps', ['turntable', 'animate']],
  ['intrinsics', ['pose', 'eye']],
  ['convention', ['pose']],
];

export function checkModelOptions(options: ModelOptions): void {
  checkAll('renderModel', options, MODEL_CHECKS);
  if (isSequence(options) && !options.sheet) {
    throw new ArgumentError(
      'renderModel draws a turntable or an animation only with "sheet: true"; or use renderFrames',
    );
  }
}

export function checkSequenceOptions(options: SequenceOptions): void {
  checkAll('renderFrames', options, SEQUENCE_CHECKS);
}

/** The command has both sheets and sequences. `label` gives an option's name in messages. */
export function checkCommandOptions(options: ModelOptions, label: (name: string) => string): void {
  checkAll('the command', options, MODEL_CHECKS, label);
}

function checkAll(
  owner: string,
  options: ModelOptions,
  checks: Partial<Record<Name, Check>>,
  label = (name: string) => name,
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

  for (const [name, others] of NEEDS) {
    if (isSet(name) && !others.some(isSet))
      throw new ArgumentError(`${label(name)} needs ${others.map(label).join(' or ')}`);
  }
  const motion = (['turntable', 'animate'] as const).find(isSet);
  if (motion && viewsOf(options)) throw new ArgumentError(`${label(motion)} takes one ${label('view')}, not a list`);
  if (isSet('sheet') && !motion && !viewsOf(options)) {
    throw new ArgumentError(
      `${label('sheet')} needs a list for ${label('view')}, ${label('turntable')} or ${label('animate')}`,
    );
  }
  if (isSet('quality') && options.format !== 'jpeg' && options.format !== 'webp') {
    throw new ArgumentError(`${label('quality')} is for the formats jpeg and webp`);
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

export function isSequence({ turntable, animate }: Pick<SequenceOptions, 'turntable' | 'animate'>): boolean {
  return Boolean(turntable || animate);
}

export function viewsOf({ view }: PictureOptions): readonly ViewName[] | undefined {
  return typeof view === 'object' ? view : undefined;
}

export function sizeOf({ width, height, intrinsics }: PictureOptions): Size {
  if (width === undefined && height === undefined) ({ width, height } = intrinsics ?? {});
  return { width: width ?? height ?? 512, height: height ?? width ?? 512 };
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
