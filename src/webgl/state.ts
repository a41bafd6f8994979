import type { Rect } from '../core/backend/index.js';
import { GL } from './constants.js';

export class StencilSide {
  func: number = GL.ALWAYS;
  reference = 0;
  valueMask = 0xffffffff;
  writeMask = 0xffffffff;
  fail: number = GL.KEEP;
  depthFail: number = GL.KEEP;
  pass: number = GL.KEEP;
}

/** The fixed-function state, as the user gave it. */
export class State {
  /** Whether the DrawCall is behind. */
  dirty = true;

  blend = false;
  cullFace = false;
  depthTest = false;
  dither = true;
  polygonOffsetFill = false;
  rasterizerDiscard = false;
  sampleAlphaToCoverage = false;
  sampleCoverage = false;
  scissorTest = false;
  stencilTest = false;

  viewport: Rect = { x: 0, y: 0, width: 0, height: 0 };
  scissor: Rect = { x: 0, y: 0, width: 0, height: 0 };
  /** Bit 0 is red, and bit 3 alpha. */
  colorMask = 0b1111;
  depthMask = true;
  /** Not clamped, except in WebGL 1 with no float colour buffers. */
  clearColor = [0, 0, 0, 0];
  clearDepth = 1;
  clearStencil = 0;

  blendColor: [number, number, number, number] = [0, 0, 0, 0];
  blendEquationRgb: number = GL.FUNC_ADD;
  blendEquationAlpha: number = GL.FUNC_ADD;
  blendSourceRgb: number = GL.ONE;
  blendSourceAlpha: number = GL.ONE;
  blendDestinationRgb: number = GL.ZERO;
  blendDestinationAlpha: number = GL.ZERO;

  cullFaceMode: number = GL.BACK;
  frontFace: number = GL.CCW;
  lineWidth = 1;
  depthFunc: number = GL.LESS;
  depthNear = 0;
  depthFar = 1;
  polygonOffsetFactor = 0;
  polygonOffsetUnits = 0;
  sampleCoverageValue = 1;
  sampleCoverageInvert = false;
  readonly stencilFront = new StencilSide();
  readonly stencilBack = new StencilSide();

  mipmapHint: number = GL.DONT_CARE;
  derivativeHint: number = GL.DONT_CARE;
}
