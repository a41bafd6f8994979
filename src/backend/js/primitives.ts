import type { Counters, DrawCall } from '../../core/backend/index.js';
import { LIMITS } from '../../core/limits.js';
import { Clipper } from './clip.js';
import type { JsBuffer } from './memory.js';
import { roundToEven } from './numbers.js';
import type { JsProgram } from './program.js';
import type { Rasterizer } from './raster.js';
import type { JsTarget } from './target.js';
import { HALF_PIXEL, OUTSIDE, POINT_SIZE, POSITION, SCREEN_X, SCREEN_Y, UNUSABLE, VARYINGS } from './vertex-record.js';
import type { Vertices } from './vertices.js';

/** The corners of a line's or point's rectangle go in the spare records after the two ends of a clipped line. */
export const RECTANGLE = 2;

/** Joins shaded vertices into primitives, and hands each to the rasterizer as triangles that need no more clipping. */
export class Assembler {
  private readonly vertices: Vertices;
  private readonly rasterizer: Rasterizer;
  private readonly counters: Counters;
  protected readonly clipper: Clipper;

  constructor(vertices: Vertices, rasterizer: Rasterizer, counters: Counters) {
    this.vertices = vertices;
    this.rasterizer = rasterizer;
    this.counters = counters;
    this.clipper = new Clipper(vertices);
  }

  drawPrimitives(call: DrawCall): void {
    const { primitive, primitiveCount } = call;
    const indices = (call.indices as JsBuffer | undefined)?.words;
    for (let n = 0; n < primitiveCount; n++) {
      if (primitive === 'triangles') {
        const first = call.firstElement + 3 * n;
        this.drawTriangle(call, this.at(indices, first), this.at(indices, first + 1), this.at(indices, first + 2));
      } else if (primitive === 'lines') {
        const first = call.firstElement + 2 * n;
        this.drawLine(call, this.at(indices, first), this.at(indices, first + 1));
      } else if (primitive === 'edges') {
        this.drawEdge(call, indices, call.firstElement + 4 * n);
      } else {
        this.drawPoint(call, this.at(indices, call.firstElement + n));
      }
    }
  }

  private at(indices: Int32Array | undefined, element: number): number {
    return this.vertices.at(indices ? indices[element] : element);
  }

  protected drawTriangle(call: DrawCall, a: number, b: number, c: number): void {
    const { vertices, rasterizer, counters } = this;
    const { ints } = vertices;
    const anyOutside = ints[a + OUTSIDE] | ints[b + OUTSIDE] | ints[c + OUTSIDE];
    const allOutside = ints[a + OUTSIDE] & ints[b + OUTSIDE] & ints[c + OUTSIDE];
    counters.triangles++;

    if (anyOutside === 0) {
      if (!rasterizer.drawTriangle(a, b, c, c)) counters.culled++;
    } else if (allOutside || anyOutside & UNUSABLE) {
      counters.culled++;
    } else {
      counters.clipped++;
      const corners = this.clipper.clip(3, a, b, c, (call.program as JsProgram).layout.flatStart);
      for (let corner = 2; corner < corners; corner++)
        rasterizer.drawTriangle(vertices.spare(0), vertices.spare(corner - 1), vertices.spare(corner), c);
    }
  }

  protected drawEdge(call: DrawCall, indices: Int32Array | undefined, first: number): void {
    const a = this.at(indices, first);
    const b = this.at(indices, first + 1);
    const d = this.at(indices, first + 3);
    if (this.escapesCulling(call, a, b, this.at(indices, first + 2))) this.drawLine(call, a, b);
    else if (d !== a && this.escapesCulling(call, b, a, d)) this.drawLine(call, b, a);
  }

  /** The determinant of x, y and w is positive for a counter-clockwise triangle, even one that reaches behind the eye. */
  private escapesCulling({ cull, frontFace }: DrawCall, a: number, b: number, c: number): boolean {
    if (cull === 'none') return true;
    const { floats } = this.vertices;
    const [x, y, w] = [POSITION, POSITION + 1, POSITION + 3];
    const term = (p: number, q: number, r: number): number =>
      floats[p + x] * (floats[q + y] * floats[r + w] - floats[r + y] * floats[q + w]);
    const volume = term(a, b, c) + term(b, c, a) + term(c, a, b);
    return (cull === 'back') === (frontFace === 'ccw') ? volume > 0 : volume < 0;
  }

  protected drawLine(call: DrawCall, a: number, b: number): void {
    const { vertices } = this;
    const anyOutside = vertices.ints[a + OUTSIDE] | vertices.ints[b + OUTSIDE];
    const allOutside = vertices.ints[a + OUTSIDE] & vertices.ints[b + OUTSIDE];
    if (anyOutside === 0) this.widenLine(call, a, b, b);
    else if (allOutside || anyOutside & UNUSABLE) return;
    else if (this.clipper.clip(2, a, b, b, (call.program as JsProgram).layout.flatStart) === 2)
      this.widenLine(call, vertices.spare(0), vertices.spare(1), b);
  }

  /** Draws a line as a parallelogram, by moving each end to either side. */
  protected widenLine({ lineWidth, target }: DrawCall, from: number, to: number, flat: number): void {
    const { vertices } = this;
    const dx = vertices.ints[to + SCREEN_X] - vertices.ints[from + SCREEN_X];
    const dy = vertices.ints[to + SCREEN_Y] - vertices.ints[from + SCREEN_Y];
    if (dx === 0 && dy === 0) return;

    let sideX = 0;
    let sideY = 0;
    // The fill rule keeps a shape's left or top end. The least nudge makes a line that runs backwards keep its start.
    let nudgeX = 0;
    let nudgeY = 0;
    if ((target as JsTarget).samples > 1) {
      const scale = (lineWidth * HALF_PIXEL) / Math.sqrt(dx * dx + dy * dy);
      sideX = roundToEven(-dy * scale);
      sideY = roundToEven(dx * scale);
    } else if (Math.abs(dx) >= Math.abs(dy)) {
      sideY = roundToEven(lineWidth * HALF_PIXEL);
      if (dx < 0) nudgeX = 1;
    } else {
      sideX = roundToEven(lineWidth * HALF_PIXEL);
      if (dy < 0) nudgeY = 1;
    }
    this.drawRectangle(
      vertices.moved(from, RECTANGLE, nudgeX - sideX, nudgeY - sideY),
      vertices.moved(from, RECTANGLE + 1, nudgeX + sideX, nudgeY + sideY),
      vertices.moved(to, RECTANGLE + 2, nudgeX + sideX, nudgeY + sideY),
      vertices.moved(to, RECTANGLE + 3, nudgeX - sideX, nudgeY - sideY),
      flat,
    );
  }

  protected drawPoint(call: DrawCall, centre: number): void {
    if (this.vertices.ints[centre + OUTSIDE] !== 0) return;
    const size = this.vertices.floats[centre + POINT_SIZE];
    const half = roundToEven((size > 1 ? Math.min(size, LIMITS.pointSize) : 1) * HALF_PIXEL);
    const { pointCoord } = (call.program as JsProgram).layout;
    this.drawRectangle(
      this.pointCorner(centre, half, 0, 0, pointCoord),
      this.pointCorner(centre, half, 0, 1, pointCoord),
      this.pointCorner(centre, half, 1, 1, pointCoord),
      this.pointCorner(centre, half, 1, 0, pointCoord),
      centre,
    );
  }

  /** The corner of a point's square where gl_PointCoord is (s, t). */
  private pointCorner(centre: number, half: number, s: number, t: number, slot: number): number {
    const corner = this.vertices.moved(centre, RECTANGLE + 2 * t + s, s ? half : -half, t ? half : -half);
    if (slot >= 0) {
      this.vertices.floats[corner + VARYINGS + slot] = s;
      this.vertices.floats[corner + VARYINGS + slot + 1] = t;
    }
    return corner;
  }

  private drawRectangle(a: number, b: number, c: number, d: number, flat: number): void {
    this.rasterizer.drawTriangle(a, b, c, flat);
    this.rasterizer.drawTriangle(a, c, d, flat);
  }
}
