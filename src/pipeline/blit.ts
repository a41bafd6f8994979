import type { Rect, TexelFilter } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { checkOptions, flag, integer, invalid, oneOf } from '../core/validate.js';
import { baseTypeOf } from '../device/formats.js';
import type { Attachment } from './attachment.js';
import { targetOf } from './draw.js';
import { emptyRect, intersect, isEmpty, placeRect, placeScissor } from './rects.js';
import type { RenderTarget } from './render-target.js';
import { canGenerateMipmaps } from './storage.js';

/** One end of a blit. */
export interface BlitSide {
  /** Default the rasterizer's own frame. */
  target?: RenderTarget;
  face?: number;
  /** Which colour buffer. Default 0. */
  index?: number;
  /** From the top left. Default the whole. */
  rect?: Rect;
}

export interface BlitOptions {
  from?: BlitSide;
  /** It must have one sample. */
  to?: BlitSide;
  /** Default `['color']`. */
  buffers?: readonly (typeof BUFFERS)[number][];
  /** For colours that are scaled. Default `nearest`. */
  filter?: TexelFilter;
  flipX?: boolean;
  flipY?: boolean;
  /** The only pixels that may change, from the top left. */
  scissor?: Rect;
}

const BUFFERS = ['color', 'depth', 'stencil'] as const;
const OPTIONS = new Set<keyof BlitOptions>(['from', 'to', 'buffers', 'filter', 'flipX', 'flipY', 'scissor']);
const SIDE_OPTIONS = new Set<keyof BlitSide>(['target', 'face', 'index', 'rect']);

function checkSide(frame: RenderTarget, what: string, side: BlitSide = {}): Required<BlitSide> {
  checkOptions(what, side, SIDE_OPTIONS);
  const target = targetOf(frame, side.target);
  const index = integer(`${what}.index`, side.index ?? 0, 0, Math.max(0, target.colors.length - 1));
  const rect = placeRect(emptyRect(), `${what}.rect`, side.rect, 1, target);
  return { target, face: target.checkFace(side.face ?? 0), index, rect };
}

export function blit(frame: RenderTarget, options: BlitOptions): void {
  checkOptions('blit', options, OPTIONS);
  const { buffers = ['color'], flipX = false, flipY = false } = options;
  const [from, to] = [checkSide(frame, 'from', options.from), checkSide(frame, 'to', options.to)];
  const filter = oneOf('filter', options.filter ?? 'nearest', ['nearest', 'linear']);
  if (to.target.samples > 1)
    throw new ArgumentError('a blit cannot write to a target with four samples: draw a texture instead');
  if (!Array.isArray(buffers)) throw invalid('buffers', 'an array', buffers);
  const pairs = Array.from(buffers, (name) => {
    const buffer = oneOf('each of buffers', name, BUFFERS);
    return checkPair(from.target.attachment(buffer, from.index), to.target.attachment(buffer, to.index), filter);
  });
  const { x, y, width, height } = from.rect;
  const fromRect = {
    ...(flag('flipX', flipX) ? { x: x + width, width: -width } : { x, width }),
    ...(flag('flipY', flipY) ? { y: y + height, height: -height } : { y, height }),
  };
  const scissor = placeScissor(emptyRect(), options.scissor, to.target);
  intersect(scissor, to.rect);
  if (isEmpty(scissor)) return;

  const { observer, backend } = frame.device;
  for (const [source, destination] of pairs) {
    const call = {
      from: source.resolved(from.face),
      to: destination.resolved(to.face),
      fromRect,
      toRect: to.rect,
      filter,
      scissor,
    };
    // Within one surface, it copies what was there before.
    const isSame =
      call.from.image === call.to.image && call.from.level === call.to.level && call.from.layer === call.to.layer;
    if (isSame) call.from = { ...call.from, image: source.storage.snapshot() };
    destination.willChange(to.face);
    backend.blit(call);
    observer?.blit(call);
  }
}

function checkPair(from: Attachment, to: Attachment, filter: TexelFilter): [Attachment, Attachment] {
  const [source, destination] = [from.storage, to.storage];
  if (baseTypeOf(source.format) !== baseTypeOf(destination.format)) {
    throw new ArgumentError(`a blit cannot turn format "${source.formatName}" into "${destination.formatName}"`);
  }
  if (filter === 'linear' && !canGenerateMipmaps(source.format)) {
    throw new ArgumentError(`format "${source.formatName}" cannot be filtered, so filter must be "nearest"`);
  }
  return [from, to];
}
