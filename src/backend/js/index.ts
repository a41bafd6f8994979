// The pipeline in plain TypeScript: the reference for the WebAssembly kernel, and the place to learn how it all works.
//
//   vertices.ts    runs the vertex shader and projects its positions to the screen
//   primitives.ts  joins vertices into triangles, lines and points, which clip.ts cuts down to size
//   raster.ts      draws a triangle, one row at a time:
//     triangle.ts      which samples it covers
//     depth.ts         which of those are visible
//     interpolate.ts   how much each vertex counts there, for the fragment shader
//     blend.ts         what the shader's colour does to the picture

import type { Backend, Counters } from '../../core/backend/index.js';
import type { JsShaderCode } from '../../core/js-shader.js';
import { JsBuffer } from './memory.js';
import { Assembler } from './primitives.js';
import { JsProgram } from './program.js';
import { Rasterizer } from './raster.js';
import { JsTarget } from './target.js';
import { JsTexture } from './texture.js';
import { Vertices } from './vertices.js';

const noCounts = (): Counters => ({ triangles: 0, clipped: 0, culled: 0, fragments: 0 });

export function createJsBackend(): Backend<JsShaderCode> {
  const counters = noCounts();
  const vertices = new Vertices();
  const rasterizer = new Rasterizer(vertices, counters);
  const assembler = new Assembler(vertices, rasterizer, counters);

  return {
    createProgram: (program, code) => new JsProgram(program, code),
    createBuffer: (words) => new JsBuffer(words),
    createTexture: (descriptor) => new JsTexture(descriptor),
    createTarget(width, height, samples) {
      const target = new JsTarget(width, height, samples);
      target.clear(undefined, 1);
      return target;
    },

    draw(call) {
      const program = call.program as JsProgram;
      program.bind(call);
      vertices.bind(call);
      rasterizer.bind(call);
      for (let instance = 0; instance < call.instances; instance++) {
        vertices.shade(call, instance);
        assembler.drawPrimitives(call);
      }
    },

    takeCounters() {
      const taken = { ...counters };
      Object.assign(counters, noCounts());
      return taken;
    },

    dispose: () => vertices.dispose(),
  };
}
