import type { Counters, DrawCall } from '../../core/backend/index.js';
import { Attributes } from './attributes.js';
import { Clipper } from './clip.js';
import { Interpolator } from './interpolate.js';
import type { JsProgram } from './program.js';
import { Span } from './span.js';
import { FrameTimer } from './timer.js';
import { Triangle } from './triangle.js';
import { Vertices } from './vertices.js';

export const noCounts = (): Counters => ({ triangles: 0, clipped: 0, culled: 0, fragments: 0 });

/** The memory that draws work in. It is made once, so that no vertex, triangle or fragment allocates anything. */
export class Workspace {
  readonly attributes = new Attributes();
  readonly vertices = new Vertices(this.attributes);
  readonly clipper = new Clipper(this.vertices);
  readonly triangle = new Triangle();
  readonly interpolator = new Interpolator();
  /** One row of a triangle, or the upper and the lower row of its quads. */
  readonly spans = [new Span(), new Span()];
  counters = noCounts();
  /** Only under a time limit. */
  timer: FrameTimer | undefined;
  readonly #frameTimer = new FrameTimer();

  /** Gives a draw's uniforms, textures and buffers to its shaders, makes room for their results, and calls `draw`. */
  run(call: DrawCall, timeLimit: number, draw: (call: DrawCall) => void): void {
    const program = call.program as JsProgram;
    this.timer = timeLimit < Infinity ? this.#frameTimer : undefined;
    this.timer?.start(timeLimit);
    try {
      program.bind(call);
      this.attributes.bind(program, call.inputs);
      this.vertices.bind(call, program);
      for (const span of this.spans) span.fit(program.outputs.length, call.scissor.x + call.scissor.width);
      draw(call);
      this.timer?.readClock();
    } finally {
      this.attributes.unbind();
    }
  }

  endFrame(): void {
    this.#frameTimer.reset();
  }
}
