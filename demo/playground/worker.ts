// Compiles and draws the user's shader, away from the page, which can end this worker at any time.

import { createRasterizer, LIMITS, LimitError, type Program, type Rasterizer, ShaderError, type Texture } from 'rastra';
import { pixelHistory } from 'rastra/debug';
import { inputValues } from './inputs.js';
import type { FrameRequest, Outcome, Problem, Reply } from './messages.js';
import { NOISE_SIZE, noiseTexels } from './noise.js';
import { compileText, locate } from './source.js';

/** One triangle that covers the picture. */
const VERTEX = `#version 300 es
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}`;

/** The rows of the inspector's table. */
const MAX_ASSIGNMENTS = 500;

const starting = createRasterizer({ width: 1, height: 1 });
const canvas = new OffscreenCanvas(1, 1);
let compiled: { text: string; program: Program } | undefined;
let noise: Texture | undefined;

const reply = (message: Reply, transfer: Transferable[] = []) => postMessage(message, { transfer });

addEventListener('message', async ({ data: request }: MessageEvent<FrameRequest>) => {
  try {
    const r = await starting;
    const program = compile(r, request.text);
    const uniforms = uniformsFor(r, program, request);
    reply({ kind: 'compiled' });
    const outcome = draw(r, request, () => {
      r.clear();
      // As on Shadertoy, the picture is opaque whatever the shader's alpha.
      r.draw({ program, uniforms, count: 3, depthTest: false, colorMask: [true, true, true, false] });
    });
    reply(outcome, [outcome.picture]);
  } catch (error) {
    reply({ kind: 'failed', problem: describe(error as Error, request.text) });
  }
});

function describe(error: Error, text: string): Problem {
  if (error instanceof ShaderError) return locate(error, text);
  if (!(error instanceof LimitError && error.code === 'SHADER_LOOP_BUDGET')) return { message: error.message };
  const most = LIMITS.loopIterations.toLocaleString('en');
  return { message: `this loop was stopped, as a pixel’s loops may run only ${most} times in all`, line: error.line };
}

function compile(r: Rasterizer, text: string): Program {
  if (compiled?.text !== text) {
    const program = compileText(text, (fragment) => r.createProgram({ vertex: VERTEX, fragment }));
    compiled?.program.dispose();
    compiled = { text, program };
  }
  return compiled.program;
}

function uniformsFor(r: Rasterizer, program: Program, request: FrameRequest) {
  noise ??= r.createTexture({ width: NOISE_SIZE, height: NOISE_SIZE, data: noiseTexels() });
  const offered = Object.entries(inputValues(request, noise));
  return Object.fromEntries(offered.filter(([name]) => program.uniformNames.includes(name)));
}

function draw(r: Rasterizer, { width, height, probe }: FrameRequest, drawFrame: () => void) {
  r.resize(width, height);
  const start = performance.now();
  drawFrame();
  r.present(canvas);
  const ms = performance.now() - start;
  const history =
    probe &&
    pixelHistory(r, Math.floor(probe[0] * width), Math.floor(probe[1] * height), drawFrame, {
      maxAssignments: MAX_ASSIGNMENTS,
    });
  return { kind: 'drawn', picture: canvas.transferToImageBitmap(), ms, threads: r.threads, history } satisfies Outcome;
}
