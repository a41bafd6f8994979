import type { Blit, Clear, DrawCall, SortedGroup } from '../core/backend/index.js';
import type { DrawOptions } from './draw.js';
import type { Geometry } from './geometry.js';
import type { Program } from './program.js';

/** Hears of a device's work. Pixel history is built on this. */
export interface Observer {
  /** Just before it is done. */
  clear(clear: Clear): void;
  /** A caller's blit, just after it is done. */
  blit(blit: Blit): void;
  /** A caller's draw, not yet checked. */
  draw(options: DrawOptions): void;
  /** What the last draw is about to hand to the back end: once as a rule, twice for a wireframe overlay. */
  submit(call: DrawCall, program: Program, geometry: Geometry): void;
  /** Just before a group of sorted draws is blended. */
  endGroup(group: SortedGroup): void;
}
