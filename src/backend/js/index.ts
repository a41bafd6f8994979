// The pipeline in plain TypeScript: the reference for the WebAssembly kernel, and the place to learn how it all works.
// Read rasterizer.ts first. It follows a triangle from its vertices to the picture, and calls the rest.
//
// Two habits here are for the engine's sake. A number field is declared with a number, so that it is stored as one; and
// an inner loop says `flag === true`, which takes one instruction where a test for truth takes ten.

import type { Backend, DrawCall, Query } from '../../core/backend/index.js';
import type { JsShaderCode } from '../../core/js-shader.js';
import { blit } from './blit.js';
import { chargeBudget } from './budget.js';
import { JsBuffer } from './buffer.js';
import { clear } from './clear.js';
import { captureVaryings } from './feedback.js';
import { JsImage } from './image.js';
import { JsProgram } from './program.js';
import { Rasterizer } from './rasterizer.js';
import { viewOf } from './sampler.js';
import { JsGroup } from './sorted.js';
import { noCounts, Workspace } from './workspace.js';

export function createJsBackend(): Backend<JsShaderCode> {
  const workspace = new Workspace();

  function draw(call: DrawCall): void {
    const { framebuffer, feedback, budget, query } = call;
    if (feedback) captureVaryings(call, feedback, workspace);
    if (!framebuffer) return;
    if (budget) chargeBudget(budget, call, framebuffer, workspace);
    const rasterizer = new Rasterizer(call, framebuffer, workspace);
    rasterizer.draw();
    if (query) (query as JsQuery).samples += rasterizer.passedSamples;
  }

  return {
    timeLimit: Infinity,

    createProgram: (program, code) => new JsProgram(program, code),
    createBuffer: (bytes) => new JsBuffer(bytes),
    createImage: (shape) => new JsImage(shape),
    createView: (image, options) => viewOf(image as JsImage, options),
    createQuery: () => new JsQuery(),
    createGroup: (framebuffer) => new JsGroup(framebuffer),

    draw(call) {
      workspace.run(call, this.timeLimit, draw);
    },
    clear,
    blit,

    takeCounters() {
      const { counters } = workspace;
      workspace.counters = noCounts();
      return counters;
    },
    endFrame: () => workspace.endFrame(),
    dispose: () => workspace.vertices.dispose(),
  };
}

class JsQuery implements Query {
  samples = 0;

  read(): number {
    return this.samples;
  }

  dispose(): void {}
}
