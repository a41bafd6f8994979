import type { ResourceSet } from '../../device/device.js';
import { WebGLTransformFeedback } from '../idl/interfaces.js';
import { RESOURCE_LIMITS } from '../limits.js';
import type { Context } from '../rendering-context.js';
import { bufferRanges } from './buffer.js';
import { GLObject } from './object.js';
import type { ProgramObject } from './program.js';

export class FeedbackObject extends GLObject {
  readonly ranges = bufferRanges(RESOURCE_LIMITS.separateBuffers);
  wasBound = false;
  /** Whose varyings it captures, from its beginning to its end. */
  program: ProgramObject | null = null;
  paused = false;
  mode = 0;
  /** Captured since it began. */
  vertices = 0;

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLTransformFeedback);
  }

  get active(): boolean {
    return this.program !== null;
  }

  get capturing(): boolean {
    return this.program !== null && !this.paused;
  }

  protected override free(): void {
    for (const range of this.ranges) range.set(null);
  }
}
