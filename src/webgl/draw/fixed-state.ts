// The context's fixed-function state as a DrawCall has it, for one target.

import type { BlendState, DrawCall, StencilFace, StencilState } from '../../core/backend/index.js';
import { DEPTH_UNIT, sampleMaskOf } from '../../device/calls.js';
import { invalidOperation } from '../errors.js';
import type { DrawTarget } from '../images/index.js';
import type { State, StencilSide } from '../state.js';
import { COMPARISONS, EQUATIONS, FACES, FACTORS, STENCIL_OPERATIONS, WINDINGS } from '../state-names.js';

function stencilFace(side: StencilSide): StencilFace {
  return {
    compare: COMPARISONS[side.func],
    reference: Math.max(0, Math.min(side.reference, 255)),
    readMask: side.valueMask & 255,
    writeMask: side.writeMask & 255,
    fail: STENCIL_OPERATIONS[side.fail],
    depthFail: STENCIL_OPERATIONS[side.depthFail],
    pass: STENCIL_OPERATIONS[side.pass],
  };
}

function stencilState({ stencilFront, stencilBack }: State): StencilState {
  const front = stencilFace(stencilFront);
  const back = stencilFace(stencilBack);
  if (front.reference !== back.reference || front.readMask !== back.readMask || front.writeMask !== back.writeMask) {
    throw invalidOperation('front and back faces must have the same stencil reference and masks');
  }
  return { front, back };
}

function blendState(state: State): BlendState {
  const blendFunction = (equation: number, source: number, destination: number) => ({
    equation: EQUATIONS[equation],
    source: FACTORS[source],
    destination: FACTORS[destination],
  });
  return {
    color: blendFunction(state.blendEquationRgb, state.blendSourceRgb, state.blendDestinationRgb),
    alpha: blendFunction(state.blendEquationAlpha, state.blendSourceAlpha, state.blendDestinationAlpha),
    constant: state.blendColor,
  };
}

/** Sets the call's scissor, and tells whether it has any pixels. */
function applyBounds(
  call: DrawCall,
  { viewport, scissor, scissorTest }: State,
  width: number,
  height: number,
): boolean {
  const box = scissorTest ? scissor : viewport;
  const x = Math.max(0, viewport.x, box.x);
  const y = Math.max(0, viewport.y, box.y);
  const right = Math.min(width, viewport.x + viewport.width, box.x + box.width);
  const top = Math.min(height, viewport.y + viewport.height, box.y + box.height);
  call.viewport = viewport;
  call.scissor = { x, y, width: right - x, height: top - y };
  return right > x && top > y;
}

const finite = (value: number) => (Number.isFinite(value) ? value : 0);

export function applyPolygonOffset(call: DrawCall, state: State): void {
  const applies = state.polygonOffsetFill && call.primitive === 'triangles';
  call.depthSlopeBias = applies ? finite(state.polygonOffsetFactor) : 0;
  call.depthBias = applies ? finite(state.polygonOffsetUnits) * DEPTH_UNIT : 0;
}

/** All but the polygon offset, which depends on the primitive. */
export function applyState(call: DrawCall, state: State, { framebuffer, depthBits, stencilBits }: DrawTarget): void {
  const testsDepth = state.depthTest && depthBits > 0;
  const isMultisampled = framebuffer?.samples === 4;
  const hasPixels = framebuffer && applyBounds(call, state, framebuffer.width, framebuffer.height);
  call.framebuffer = hasPixels && !state.rasterizerDiscard ? framebuffer : undefined;
  call.cull = state.cullFace ? FACES[state.cullFaceMode] : 'none';
  call.frontFace = WINDINGS[state.frontFace];
  call.depthNear = state.depthNear;
  call.depthFar = state.depthFar;
  call.depthCompare = testsDepth ? COMPARISONS[state.depthFunc] : 'always';
  call.depthWrite = testsDepth && state.depthMask;
  call.stencil = state.stencilTest && stencilBits > 0 ? stencilState(state) : undefined;
  call.sampleMask =
    isMultisampled && state.sampleCoverage
      ? sampleMaskOf(state.sampleCoverageValue, state.sampleCoverageInvert)
      : 0b1111;
  call.alphaToCoverage = isMultisampled && state.sampleAlphaToCoverage;
  call.blend = state.blend ? blendState(state) : undefined;
  call.colorMasks = Math.imul(state.colorMask, 0x11111111);
}
