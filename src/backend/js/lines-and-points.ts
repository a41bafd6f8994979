// Lines, wireframe edges and points are each drawn as a rectangle: two triangles.

import type { DrawCall } from '../../core/backend/index.js';
import { LIMITS } from '../../core/limits.js';
import type { ElementList } from './elements.js';
import type { Hooks } from './hooks.js';
import { roundToEven } from './numbers.js';
import type { JsProgram } from './program.js';
import type { Rasterizer } from './rasterizer.js';
import { HALF_PIXEL, OUTSIDE, POINT_SIZE, POSITION, SCREEN_X, SCREEN_Y, UNUSABLE, VARYINGS } from './vertex-record.js';
import type { Vertices } from './vertices.js';
import type { Workspace } from './workspace.js';

export class LinesAndPoints {
  readonly #call: DrawCall;
  readonly #program: JsProgram;
  readonly #work: Workspace;
  readonly #vertices: Vertices;
  readonly #rasterizer: Rasterizer;
  readonly #hooks: Hooks | undefined;

  constructor(call: DrawCall, workspace: Workspace, rasterizer: Rasterizer, hooks: Hooks | undefined) {
    this.#call = call;
    this.#program = call.program as JsProgram;
    this.#work = workspace;
    this.#vertices = workspace.vertices;
    this.#rasterizer = rasterizer;
    this.#hooks = hooks;
  }

  /** Draws primitive n of an instance. */
  draw(elements: ElementList, instance: number, n: number): void {
    const { primitive } = this.#call;
    const vertices = this.#vertices;
    if (primitive === 'points') {
      const centre = vertices.at(elements.vertexId(n));
      this.#hooks?.onPrimitive?.(instance, n, centre, centre, centre);
      this.#drawPoint(centre);
      return;
    }
    const first = primitive === 'lines' ? 2 * n : 4 * n;
    let a = vertices.at(elements.vertexId(first));
    let b = vertices.at(elements.vertexId(first + 1));
    if (primitive === 'edges' && this.#isCulled(a, b, vertices.at(elements.vertexId(first + 2)))) {
      const otherApex = vertices.at(elements.vertexId(first + 3));
      if (otherApex === a || this.#isCulled(b, a, otherApex)) return;
      [a, b] = [b, a];
    }
    this.#hooks?.onPrimitive?.(instance, n, a, b, b);
    this.#clipLine(a, b);
  }

  /** The determinant of x, y and w is positive for a counter-clockwise triangle, even one that reaches behind the eye. */
  #isCulled(a: number, b: number, c: number): boolean {
    const { cull, frontFace } = this.#call;
    if (cull === 'none' || cull === 'both') return cull === 'both';
    const { floats } = this.#vertices;
    const [x, y, w] = [POSITION, POSITION + 1, POSITION + 3];
    const term = (p: number, q: number, r: number): number =>
      floats[p + x] * (floats[q + y] * floats[r + w] - floats[r + y] * floats[q + w]);
    const volume = term(a, b, c) + term(b, c, a) + term(c, a, b);
    return !((cull === 'back') === (frontFace === 'ccw') ? volume > 0 : volume < 0);
  }

  #clipLine(a: number, b: number): void {
    const vertices = this.#vertices;
    const anyOutside = vertices.ints[a + OUTSIDE] | vertices.ints[b + OUTSIDE];
    const allOutside = vertices.ints[a + OUTSIDE] & vertices.ints[b + OUTSIDE];
    if (anyOutside === 0) this.#widenLine(a, b, b);
    else if (allOutside || anyOutside & UNUSABLE) return;
    else if (this.#work.clipper.clip(2, a, b, b, this.#program.layout.flatStart) === 2)
      this.#widenLine(vertices.spare(0), vertices.spare(1), b);
  }

  /** Draws a line as a parallelogram, by moving each end to either side. */
  #widenLine(from: number, to: number, flat: number): void {
    const { lineWidth, framebuffer } = this.#call;
    const vertices = this.#vertices;
    const dx = vertices.ints[to + SCREEN_X] - vertices.ints[from + SCREEN_X];
    const dy = vertices.ints[to + SCREEN_Y] - vertices.ints[from + SCREEN_Y];
    if (dx === 0 && dy === 0) return;

    let sideX = 0;
    let sideY = 0;
    // The fill rule keeps a shape's left or top end. The least nudge makes a line that runs backwards keep its start.
    let nudgeX = 0;
    let nudgeY = 0;
    if (framebuffer?.samples === 4) {
      const scale = (lineWidth * HALF_PIXEL) / Math.sqrt(dx * dx + dy * dy);
      sideX = roundToEven(dy * scale);
      sideY = roundToEven(-dx * scale);
    } else if (Math.abs(dx) >= Math.abs(dy)) {
      sideY = -roundToEven(lineWidth * HALF_PIXEL);
      if (dx < 0) nudgeX = 1;
    } else {
      sideX = roundToEven(lineWidth * HALF_PIXEL);
      if (dy > 0) nudgeY = -1;
    }
    this.#drawRectangle(
      vertices.moved(from, 0, nudgeX - sideX, nudgeY - sideY),
      vertices.moved(from, 1, nudgeX + sideX, nudgeY + sideY),
      vertices.moved(to, 2, nudgeX + sideX, nudgeY + sideY),
      vertices.moved(to, 3, nudgeX - sideX, nudgeY - sideY),
      flat,
    );
  }

  #drawPoint(centre: number): void {
    if (this.#vertices.ints[centre + OUTSIDE] !== 0) return;
    const size = this.#program.features.writesPointSize ? this.#vertices.floats[centre + POINT_SIZE] : 1;
    const half = roundToEven((size > 1 ? Math.min(size, LIMITS.pointSize) : 1) * HALF_PIXEL);
    this.#drawRectangle(
      this.#pointCorner(centre, half, 0, 0),
      this.#pointCorner(centre, half, 0, 1),
      this.#pointCorner(centre, half, 1, 1),
      this.#pointCorner(centre, half, 1, 0),
      centre,
    );
  }

  /** The corner of a point's square where gl_PointCoord, which runs from the top left, is (s, t). */
  #pointCorner(centre: number, half: number, s: number, t: number): number {
    const corner = this.#vertices.moved(centre, 2 * t + s, s ? half : -half, t ? -half : half);
    const slot = this.#program.layout.pointCoord;
    if (slot >= 0) {
      this.#vertices.floats[corner + VARYINGS + slot] = s;
      this.#vertices.floats[corner + VARYINGS + slot + 1] = t;
    }
    return corner;
  }

  #drawRectangle(a: number, b: number, c: number, d: number, flat: number): void {
    this.#rasterizer.rasterize(a, b, c, flat);
    this.#rasterizer.rasterize(a, c, d, flat);
  }
}
