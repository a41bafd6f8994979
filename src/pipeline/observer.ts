import type { DrawCall, Rect, Target } from '../core/backend/index.js';
import type { Color } from '../core/image.js';
import type { DrawOptions } from './draw.js';
import type { Geometry } from './geometry.js';
import type { Program } from './program.js';

/** Hears of a device's work just before it is done. Pixel history is built on this. */
export interface Observer {
  clear(target: Target, color: Color | undefined, depth: number | undefined, scissor: Rect | undefined): void;
  /** A caller's draw, not yet checked. */
  draw(options: DrawOptions): void;
  /** What the last clear or draw hands to the back end: once as a rule, twice for a wireframe overlay. */
  submit(call: DrawCall, program: Program, geometry: Geometry): void;
}
