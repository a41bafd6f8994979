// From view space to a grid of cells over the picture, in float64.

import { axisInClipSpace } from '../calibration.js';
import type { Matrix } from '../math.js';
import type { DepthRange } from '../render/depth-range.js';

/**
 * A point on the screen is x and y in cells from the bottom left, and its nearness. That is 1 / depth in perspective
 * and -depth without, so that it is linear across the picture of a plane.
 */
export class Screen {
  /** In cells, and not always whole. */
  readonly width: number;
  readonly height: number;
  readonly isPerspective: boolean;
  readonly #range: DepthRange;
  /** Cells to a unit of length: in perspective, at a depth of 1. */
  readonly #scaleX: number;
  readonly #scaleY: number;
  /** Where the line of sight meets the screen. */
  readonly #axisX: number;
  readonly #axisY: number;

  constructor(projection: Matrix, range: DepthRange, width: number, height: number) {
    this.width = width;
    this.height = height;
    this.isPerspective = projection[15] === 0;
    this.#range = range;
    this.#scaleX = (projection[0] * width) / 2;
    this.#scaleY = (projection[5] * height) / 2;
    const [x, y] = axisInClipSpace(projection);
    this.#axisX = ((1 + x) * width) / 2;
    this.#axisY = ((1 + y) * height) / 2;
  }

  /** The change in nearness over a depth as long as a cell is wide. */
  nearnessOfCell(nearness: number): number {
    return (this.isPerspective ? nearness : 1) / Math.min(this.#scaleX, this.#scaleY);
  }

  /** Whether the point at `points[at]` is beyond the near plane. */
  isAhead(points: Float64Array, at: number): boolean {
    return -points[at + 2] >= this.#range.near;
  }

  project(points: Float64Array, at: number, out: Float64Array, to: number): void {
    const z = points[at + 2];
    const shrink = this.isPerspective ? -1 / z : 1;
    out[to] = this.#axisX + points[at] * shrink * this.#scaleX;
    out[to + 1] = this.#axisY + points[at + 1] * shrink * this.#scaleY;
    out[to + 2] = this.isPerspective ? shrink : z;
  }

  /** Projects the point where a line meets the near plane. */
  projectCrossing(points: Float64Array, ahead: number, behind: number, out: Float64Array, to: number): void {
    const z = -this.#range.near;
    const share = (z - points[ahead + 2]) / (points[behind + 2] - points[ahead + 2]);
    for (let axis = 0; axis < 2; axis++) {
      out[to + axis] = points[ahead + axis] + share * (points[behind + axis] - points[ahead + axis]);
    }
    out[to + 2] = z;
    this.project(out, to, out, to);
  }

  /** Sets six numbers to the ends of what is in view of a line, if anything is (Liang and Barsky, 1984). */
  projectLine(points: Float64Array, from: number, to: number, out: Float64Array): boolean {
    if (!this.isAhead(points, from)) return this.isAhead(points, to) && this.projectLine(points, to, from, out);
    this.project(points, from, out, 0);
    if (this.isAhead(points, to)) this.project(points, to, out, 3);
    else this.projectCrossing(points, from, to, out, 3);

    const { far } = this.#range;
    let enter = 0;
    let leave = 1;
    for (let axis = 0; axis < 3; axis++) {
      const least = axis < 2 ? 0 : this.isPerspective ? 1 / far : -far;
      const most = axis === 0 ? this.width : axis === 1 ? this.height : Infinity;
      const run = out[3 + axis] - out[axis];
      if (run === 0 && (out[axis] < least || out[axis] > most)) return false;
      if (run === 0) continue;
      enter = Math.max(enter, ((run > 0 ? least : most) - out[axis]) / run);
      leave = Math.min(leave, ((run > 0 ? most : least) - out[axis]) / run);
    }
    for (let axis = 0; axis < 3; axis++) {
      const run = out[3 + axis] - out[axis];
      out[3 + axis] = out[axis] + leave * run;
      out[axis] += enter * run;
    }
    return enter < leave;
  }
}
