// Compiles and draws the user's shader, away from the page, which can end this worker at any time.

import { createRasterizer, type Program, type Rasterizer, ShaderError, type Texture } from 'rastra';
import { pixelHistory } from 'rastra/debug';
import type { FrameRequest, Outcome, Reply } from './messages.js';
import { NOISE_SIZE, noiseTexels } from './noise.js';
import { fragmentShader, locate } from './source.js';

/** One triangle that covers the picture. */
const VERTEX = `#version 300 es
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}`;

const MAX_ASSIGNMENTS = 20_000;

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
    const problem = error instanceof ShaderError ? locate(error, request.text) : { message: (error as Error).message };
    reply({ kind: 'failed', problem });
  }
});

function compile(r: Rasterizer, text: string): Program {
  if (compiled?.text !== text) {
    const program = r.createProgram({ vertex: VERTEX, fragment: fragmentShader(text) });
    compiled?.program.dispose();
    compiled = { text, program };
  }
  return compiled.program;
}

function uniformsFor(r: Rasterizer, program: Program, request: FrameRequest) {
  noise ??= r.createTexture({ width: NOISE_SIZE, height: NOISE_SIZE, data: noiseTexels() });
  const offered = {
    iResolution: [request.width, request.height, 1],
    iTime: request.time,
    iTimeDelta: request.timeDelta,
    iFrame: request.frame,
    iMouse: mouse(request),
    iChannel0: noise,
    iChannelResolution: [NOISE_SIZE, NOISE_SIZE, 1],
  };
  return Object.fromEntries(Object.entries(offered).filter(([name]) => program.uniformNames.includes(name)));
}

/** In pixels from the bottom left: where the drag is, then where it began, which is negated once it has ended. */
function mouse({ drag, width, height }: FrameRequest): number[] {
  if (!drag) return [0, 0, 0, 0];
  const { now, start, held } = drag;
  const sign = held ? 1 : -1;
  return [now[0] * width, (1 - now[1]) * height, sign * start[0] * width, sign * (1 - start[1]) * height];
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
