// The extensions that concern images. Most only add rows to the tables in formats.ts, which ask whether they are enabled.

import { GL } from '../constants.js';
import type { Extension } from '../feature.js';
import type { Context } from '../rendering-context.js';
import { COMPRESSED_FORMATS, HALF_FLOAT_OES, SRGB_ALPHA_EXT, SRGB_EXT } from './formats.js';
import { DRAW_BUFFER_PARAMETERS, drawBuffers } from './framebuffer-calls.js';
import { MAX_ANISOTROPY } from './limits.js';
import { TEXTURE_MAX_ANISOTROPY_EXT } from './sampler.js';

const MAX_TEXTURE_MAX_ANISOTROPY_EXT = 0x84ff;

const COMPONENT_TYPE_CONSTANTS = {
  FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE_EXT: GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE,
  UNSIGNED_NORMALIZED_EXT: GL.UNSIGNED_NORMALIZED,
};

/** COLOR_ATTACHMENT0_WEBGL to COLOR_ATTACHMENT15_WEBGL, or the like. */
const sixteen = (prefix: string, first: number) =>
  Object.fromEntries(Array.from({ length: 16 }, (_, index) => [`${prefix}${index}_WEBGL`, first + index]));

/** Framebuffers that were incomplete may no longer be. */
function onEnable({ images }: Context): void {
  images.revision++;
}

export const IMAGE_EXTENSIONS: readonly Extension[] = [
  { name: 'OES_texture_float', version: 1, implies: ['WEBGL_color_buffer_float'] },
  { name: 'OES_texture_float_linear' },
  {
    name: 'OES_texture_half_float',
    version: 1,
    constants: { HALF_FLOAT_OES },
    implies: ['EXT_color_buffer_half_float'],
  },
  { name: 'OES_texture_half_float_linear', version: 1 },
  {
    name: 'WEBGL_color_buffer_float',
    version: 1,
    constants: { RGBA32F_EXT: GL.RGBA32F, ...COMPONENT_TYPE_CONSTANTS },
    implies: ['EXT_float_blend'],
    onEnable,
  },
  {
    name: 'EXT_color_buffer_half_float',
    constants: { RGBA16F_EXT: GL.RGBA16F, RGB16F_EXT: GL.RGB16F, ...COMPONENT_TYPE_CONSTANTS },
    onEnable,
  },
  { name: 'EXT_color_buffer_float', version: 2, implies: ['EXT_float_blend'], onEnable },
  { name: 'EXT_float_blend' },
  { name: 'WEBGL_depth_texture', version: 1, constants: { UNSIGNED_INT_24_8_WEBGL: GL.UNSIGNED_INT_24_8 } },
  {
    name: 'WEBGL_draw_buffers',
    version: 1,
    shaderExtension: 'GL_EXT_draw_buffers',
    constants: {
      ...sixteen('COLOR_ATTACHMENT', GL.COLOR_ATTACHMENT0),
      ...sixteen('DRAW_BUFFER', GL.DRAW_BUFFER0),
      MAX_COLOR_ATTACHMENTS_WEBGL: GL.MAX_COLOR_ATTACHMENTS,
      MAX_DRAW_BUFFERS_WEBGL: GL.MAX_DRAW_BUFFERS,
    },
    calls: { 'drawBuffersWEBGL(sequence<GLenum> buffers)': drawBuffers },
    parameters: DRAW_BUFFER_PARAMETERS,
  },
  {
    name: 'EXT_sRGB',
    version: 1,
    constants: {
      SRGB_EXT,
      SRGB_ALPHA_EXT,
      SRGB8_ALPHA8_EXT: GL.SRGB8_ALPHA8,
      FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING_EXT: GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING,
    },
  },
  { name: 'OES_fbo_render_mipmap', version: 1 },
  {
    name: 'EXT_texture_filter_anisotropic',
    constants: { TEXTURE_MAX_ANISOTROPY_EXT, MAX_TEXTURE_MAX_ANISOTROPY_EXT },
    parameters: { [MAX_TEXTURE_MAX_ANISOTROPY_EXT]: () => MAX_ANISOTROPY },
  },
  ...Object.entries(COMPRESSED_FORMATS).map(([name, formats]) => ({
    name,
    constants: Object.fromEntries(Object.entries(formats).map(([constant, format]) => [constant, format.name])),
  })),
];
