import type { ResourceSet } from '../../device/device.js';
import { isInteger } from '../../device/formats.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, invalidValue, notNegative } from '../errors.js';
import type { Feature } from '../feature.js';
import { WebGLRenderbuffer } from '../idl/interfaces.js';
import { GLObject } from '../objects/object.js';
import type { Context } from '../rendering-context.js';
import { bitsOf, type InternalFormat, renderbufferFormat } from './formats.js';
import { MAX_SIZE, SAMPLES } from './limits.js';
import { Store } from './store.js';

export class Renderbuffer extends GLObject {
  wasBound = false;
  format: InternalFormat | undefined;
  width = 0;
  height = 0;
  /** As GL counts them: 0 or 4. */
  samples = 0;
  /** Undefined while it has no pixels. */
  store: Store | undefined;

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLRenderbuffer);
  }
}

/** In the order of `bitsOf`. */
const SIZE_NAMES: number[] = [
  GL.RENDERBUFFER_RED_SIZE,
  GL.RENDERBUFFER_GREEN_SIZE,
  GL.RENDERBUFFER_BLUE_SIZE,
  GL.RENDERBUFFER_ALPHA_SIZE,
  GL.RENDERBUFFER_DEPTH_SIZE,
  GL.RENDERBUFFER_STENCIL_SIZE,
];

export function checkRenderbufferTarget(target: number): void {
  if (target !== GL.RENDERBUFFER) throw invalidEnum('renderbuffer target', target);
}

function bound({ images: { renderbuffer } }: Context, target: number): Renderbuffer {
  checkRenderbufferTarget(target);
  if (!renderbuffer) throw invalidOperation('no renderbuffer is bound');
  return renderbuffer;
}

function formatOf(context: Context, name: number): InternalFormat {
  const format = renderbufferFormat(context, name);
  if (!format) throw invalidEnum('format for a renderbuffer, or its extension is not enabled', name);
  return format;
}

export function checkFrameSize(width: number, height: number): void {
  notNegative('a size', Math.min(width, height));
  if (Math.max(width, height) > MAX_SIZE) throw invalidValue(`${width}×${height} is over the limit of ${MAX_SIZE}`);
}

function storage(context: Context, target: number, samples: number, name: number, width: number, height: number): void {
  const renderbuffer = bound(context, target);
  notNegative('samples', samples);
  checkFrameSize(width, height);
  const format = formatOf(context, name);
  const most = isInteger(format.info) || name === GL.DEPTH_STENCIL ? 0 : SAMPLES;
  if (samples > most) throw invalidOperation(`this format has at most ${most} samples`);
  renderbuffer.store?.dispose();
  context.images.revision++;
  Object.assign(renderbuffer, { format, width: 0, height: 0, samples: samples && SAMPLES, store: undefined });
  if (width * height > 0)
    renderbuffer.store = Store.frame(renderbuffer.resources, format.info, width, height, samples ? SAMPLES : 1);
  Object.assign(renderbuffer, { width, height });
}

function getParameter(context: Context, target: number, name: number): number {
  const { width, height, format, samples } = bound(context, target);
  if (name === GL.RENDERBUFFER_WIDTH) return width;
  if (name === GL.RENDERBUFFER_HEIGHT) return height;
  if (name === GL.RENDERBUFFER_INTERNAL_FORMAT) return format?.name ?? GL.RGBA4;
  if (name === GL.RENDERBUFFER_SAMPLES && context.version === 2) return samples;
  if (!SIZE_NAMES.includes(name)) throw invalidEnum('parameter name', name);
  return bitsOf(format)[SIZE_NAMES.indexOf(name)];
}

function getInternalformatParameter(context: Context, target: number, name: number, parameter: number): Int32Array {
  checkRenderbufferTarget(target);
  // The two unsized formats can be drawn to, so they may be asked about, though no renderbuffer has them.
  const hasSamples = name !== GL.RGB && name !== GL.RGBA && !isInteger(formatOf(context, name).info);
  if (parameter !== GL.SAMPLES) throw invalidEnum('parameter name', parameter);
  return Int32Array.from(hasSamples ? [SAMPLES] : []);
}

export const renderbuffers: Feature = {
  calls: {
    'createRenderbuffer()': (context) => context.create(Renderbuffer),
    'isRenderbuffer(WebGLRenderbuffer? renderbuffer)': (context, renderbuffer: Renderbuffer | null) =>
      context.isLive(renderbuffer) && renderbuffer?.wasBound,
    'deleteRenderbuffer(WebGLRenderbuffer? renderbuffer)'(context, renderbuffer: Renderbuffer | null) {
      if (!context.canDelete(renderbuffer)) return;
      if (context.images.renderbuffer === renderbuffer) context.images.renderbuffer = null;
      context.images.detach(renderbuffer);
      renderbuffer.delete();
    },
    'bindRenderbuffer(GLenum target, WebGLRenderbuffer? renderbuffer)'(
      context,
      target: number,
      renderbuffer: Renderbuffer | null,
    ) {
      context.checkLive(renderbuffer);
      checkRenderbufferTarget(target);
      if (renderbuffer) renderbuffer.wasBound = true;
      context.images.renderbuffer = renderbuffer;
    },
    'renderbufferStorage(GLenum target, GLenum internalformat, GLsizei width, GLsizei height)': (
      context,
      target: number,
      ...rest: [number, number, number]
    ) => storage(context, target, 0, ...rest),
    'getRenderbufferParameter(GLenum target, GLenum pname)': getParameter,
  },
  parameters: {
    [GL.RENDERBUFFER_BINDING]: ({ images }) => images.renderbuffer,
    [GL.MAX_RENDERBUFFER_SIZE]: () => MAX_SIZE,
  },
};

export const renderbuffers2: Feature = {
  version: 2,
  calls: {
    'renderbufferStorageMultisample(GLenum target, GLsizei samples, GLenum internalformat, GLsizei width, GLsizei height)':
      storage,
    'getInternalformatParameter(GLenum target, GLenum internalformat, GLenum pname)': getInternalformatParameter,
  },
  parameters: { [GL.MAX_SAMPLES]: () => SAMPLES },
};
