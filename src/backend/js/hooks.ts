import type { Span } from './span.js';

/** What may take away samples that a triangle covers. `coverage` is the sample mask, or alpha-to-coverage. */
export type Stage = 'coverage' | 'stencil' | 'depth' | 'discard';

/** Ways into a draw, for pixel history and the work budget. Vertices are given as their records. */
export interface Hooks {
  /** Before a triangle, a line or a point is clipped. It is primitive `index` of an instance; a line's c is its b. */
  onPrimitive?(instance: number, index: number, a: number, b: number, c: number): void;
  /** Gets each triangle that needs no more clipping, before culling, in place of `Rasterizer.setUp` and `fill`. */
  onTriangle?(a: number, b: number, c: number, flat: number): void;
  /** Sees which samples of a row are left after a stage. */
  onStage?(stage: Stage, span: Span): void;
}
