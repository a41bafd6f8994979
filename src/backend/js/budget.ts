import type { Budget, DrawCall, Framebuffer } from '../../core/backend/index.js';
import { LimitError } from '../../core/errors.js';
import { Rasterizer } from './rasterizer.js';
import { signedArea } from './triangle.js';
import { PIXEL } from './vertex-record.js';
import { noCounts, type Workspace } from './workspace.js';

/** Measures all of a draw's triangles before any is filled, so that a draw which is too much costs no pixel. */
export function chargeBudget(budget: Budget, call: DrawCall, framebuffer: Framebuffer, workspace: Workspace): void {
  const { counters, triangle, vertices, spans } = workspace;

  function charge(pixels: number): void {
    budget.pixels -= pixels;
    if (budget.pixels < 0) throw new LimitError(budget.refusal);
  }

  /** Of the triangle that has been set up. A sliver has no area, but is still looked for in each of its rows. */
  function pixelsTouched(area: number): number {
    const { left, right, bottom, top } = triangle;
    const { x, y, width, height } = call.scissor;
    let pixels = (top - bottom) / 2;
    if (left > x && bottom > y && right < x + width && top < y + height) return pixels + area;
    for (let row = bottom; row < top; row++) {
      triangle.narrow(spans[0], row);
      pixels += Math.max(0, spans[0].end - spans[0].start);
    }
    return pixels;
  }

  charge(0);
  workspace.counters = noCounts();
  const rasterizer = new Rasterizer(call, framebuffer, workspace, {
    onTriangle(a, b, c) {
      if (rasterizer.setUp(a, b, c))
        charge(pixelsTouched(Math.abs(signedArea(vertices.ints, a, b, c)) / (2 * PIXEL ** 2)));
    },
  });
  try {
    rasterizer.draw();
  } finally {
    workspace.counters = counters;
  }
}
