import type { DrawOptions } from '../../index.js';
import type { Defines, Uniforms } from '../materials/material.js';
import { headerOf } from '../materials/surface.js';
import type { RetainedState } from './retained-state.js';

/** One triangle over the whole picture. */
const VERTEX = `
out vec2 corner;
void main() {
  corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  gl_Position = vec4(corner, 0.0, 1.0);
}`;

export interface ShaderInputs {
  defines?: Defines;
  uniforms: Uniforms;
}

/** Runs a fragment shader at every pixel of the viewport. It may read `corner`, its place in clip space. */
export function drawAllOver(
  { rasterizer, resources }: RetainedState,
  fragment: string,
  { defines = {}, uniforms }: ShaderInputs,
  state: Partial<DrawOptions>,
): void {
  const header = headerOf(defines);
  const program = resources.program(fragment, header, () => ({ vertex: header + VERTEX, fragment: header + fragment }));
  rasterizer.draw({ program, uniforms, count: 3, depthTest: false, ...state });
}
