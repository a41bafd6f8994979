// From the options of a render target to its attachments.

import { layersAt, MAX_COLOR_ATTACHMENTS } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { checkOptions, flag, integer, oneOf, withinLimit } from '../core/validate.js';
import { FORMATS, type FormatInfo, isColor } from '../device/formats.js';
import { Attachment } from './attachment.js';
import type { Handle } from './handle.js';
import { defaultSampling, SAMPLING_OPTIONS, type SamplingOptions, settleSampling } from './sampling.js';
import { canGenerateMipmaps, type Extent, fullLevels, rectOf, Storage } from './storage.js';
import { checkSize, Texture, type TextureFormat } from './texture.js';

/** A buffer that the target makes, and how its texture is sampled. */
export interface OwnBufferOptions extends SamplingOptions {
  format?: TextureFormat;
}

/** One layer, face or slice of one level of a texture of yours. */
export interface TexturePlace {
  texture: Texture;
  level?: number;
  layer?: number;
}

export type TargetBufferOptions = OwnBufferOptions | TexturePlace;

export interface RenderTargetOptions {
  /** Default that of the textures that it is given. */
  width?: number;
  height?: number;
  /** Default 1. */
  samples?: 1 | 4;
  /** Six square faces, to be sampled as a cube map. */
  cube?: boolean;
  /** One buffer, one for each output location, or none. Default `rgba8`, bilinear and clamped. */
  color?: TargetBufferOptions | readonly TargetBufferOptions[] | false;
  /** Default `depth`, nearest and clamped. */
  depth?: TargetBufferOptions | false;
  /** Default whether the depth's format has one. */
  stencil?: boolean;
}

export interface Attachments {
  size: Omit<Extent, 'levels'>;
  colors: Attachment[];
  depth: Attachment | undefined;
  stencil: Attachment | undefined;
}

const OPTIONS = new Set(['width', 'height', 'samples', 'cube', 'color', 'depth', 'stencil']);
const OWN_OPTIONS = new Set(['format', ...SAMPLING_OPTIONS]);
const PLACE_OPTIONS = new Set(['texture', 'level', 'layer']);

const formatsWhere = (test: (format: FormatInfo) => boolean) =>
  (Object.keys(FORMATS) as TextureFormat[]).filter((name) => FORMATS[name].renderable && test(FORMATS[name]));
const KINDS = {
  color: { formats: formatsWhere(isColor), usual: 'rgba8' },
  depth: { formats: formatsWhere(({ kind }) => kind === 'depth'), usual: 'depth' },
} as const;

const isPlace = (options: unknown): options is TexturePlace => (options as TexturePlace)?.texture !== undefined;

/** The attachments have no images yet. `isFrame` says that the colours are more likely to be read than sampled. */
export function attachmentsOf(target: Handle, options: RenderTargetOptions, isFrame: boolean): Attachments {
  checkOptions('createRenderTarget', options, OPTIONS);
  const { color = {}, depth = {}, cube } = options;
  const colors = color === false ? [] : Array.from(([] as TargetBufferOptions[]).concat(color));
  withinLimit('the number of colour buffers', colors.length, MAX_COLOR_ATTACHMENTS);
  const buffers = [
    ...colors.map((buffer, index) => ({
      buffer,
      kind: 'color' as const,
      what: colors.length > 1 ? `color[${index}]` : 'color',
    })),
    ...(depth === false ? [] : [{ buffer: depth, kind: 'depth' as const, what: 'depth' }]),
  ];
  const borrowed = buffers.map(({ buffer, kind, what }) => isPlace(buffer) && borrow(target, what, buffer, kind));
  const sizes = borrowed.flatMap((each) => (each ? [rectOf(each.storage.extent, each.level)] : []));
  if (cube && sizes.length > 0)
    throw new ArgumentError('a cube target makes its own buffers: for a face of a texture, give its layer');
  const size = checkSize({
    width: options.width ?? (sizes[0]?.width as number),
    height: options.height ?? (sizes[0]?.height as number),
    cube,
  });
  for (const each of borrowed) if (each) each.checkFits(size);
  const surfaces = buffers.flatMap(({ buffer }) => (isPlace(buffer) ? [buffer] : []));
  if (surfaces.some((one, index) => surfaces.slice(0, index).some((other) => isSamePlace(one, other)))) {
    throw new ArgumentError('the target is given the same layer of a texture twice');
  }

  const all = buffers.map(
    ({ buffer, kind, what }, index) =>
      borrowed[index] || own(target, what, buffer, kind, size, kind === 'color' && !isFrame),
  );
  const depthAttachment = depth === false ? undefined : all.pop();
  const stencil = stencilOf(target, options, depthAttachment, size);
  if (!depthAttachment && !stencil && all.length === 0)
    throw new ArgumentError('a render target needs at least one buffer');
  return { size, colors: all, depth: depthAttachment, stencil };
}

function isSamePlace(one: TexturePlace, other: TexturePlace): boolean {
  const sameSurface = (one.level ?? 0) === (other.level ?? 0) && (one.layer ?? 0) === (other.layer ?? 0);
  return sameSurface && one.texture.storage === other.texture.storage;
}

function borrow(target: Handle, what: string, options: TexturePlace, kind: keyof typeof KINDS): Attachment {
  checkOptions(what, options, PLACE_OPTIONS);
  const texture = target.device.own(`${what}.texture`, options.texture, Texture);
  const { storage } = texture;
  oneOf(`the format of ${what}.texture`, texture.format, KINDS[kind].formats);
  const level = texture.checkWritableLevel(options.level);
  const layer = integer(`${what}.layer`, options.layer ?? 0, 0, layersAt(storage.extent, level) - 1);
  return new Attachment({ storage, texture, place: { level, layer } });
}

function own(
  target: Handle,
  what: string,
  options: object,
  kind: keyof typeof KINDS,
  size: Attachments['size'],
  sampled: boolean,
): Attachment {
  checkOptions(what, options, OWN_OPTIONS);
  const { formats, usual } = KINDS[kind];
  const format = oneOf(`${what}.format`, (options as OwnBufferOptions).format ?? usual, formats);
  const averages = canGenerateMipmaps(FORMATS[format]);
  const sampling = settleSampling(options, defaultSampling(averages ? 'bilinear' : 'nearest', 'clamp'), format);
  const generatesMipmaps = averages && sampling.mipFilter !== 'none';
  const extent = { ...size, levels: generatesMipmaps ? fullLevels(size) : 1 };
  const storage = new Storage(target.resources, format, extent, { sampled, generatesMipmaps });
  return new Attachment({ storage, texture: new Texture(target.resources, storage, sampling, target) });
}

function stencilOf(
  target: Handle,
  { stencil, depth: depthOptions }: RenderTargetOptions,
  depth: Attachment | undefined,
  size: Attachments['size'],
): Attachment | undefined {
  const withDepth = depth?.storage.stencil;
  if (!flag('stencil', stencil ?? withDepth !== undefined)) return undefined;
  if (!withDepth) {
    return new Attachment({
      storage: new Storage(target.resources, 'stencil8', { ...size, levels: 1 }, { sampled: false }),
    });
  }
  const place = isPlace(depthOptions) ? { level: depthOptions.level ?? 0, layer: depthOptions.layer ?? 0 } : undefined;
  return new Attachment({ storage: withDepth, place });
}
