// What a client, such as the pipeline, asks of a back end. The client has checked everything, so a back end validates
// nothing; it throws only when memory, a budget or the time runs out, and works again afterwards.
//
// A back end may put work off, but the results are as if every call took effect at once and in order. An error of such
// work comes from the next call that reads a result. A back end keeps no reference to a call or to its arrays.
//
// Every rectangle and box here counts rows as OpenGL does: from t = 0, which is the bottom of a drawn picture.

import type { ProgramInterface } from '../program.js';
import type { Threads } from '../threads.js';
import type { BackendBuffer } from './buffers.js';
import type { Clear, DrawCall, Query } from './draws.js';
import type { BackendImage, Blit, Framebuffer, ImageShape, TextureView, ViewOptions } from './images.js';
import type { Resource } from './resource.js';
import type { SortedGroup } from './state.js';

export * from './buffers.js';
export * from './draws.js';
export * from './images.js';
export * from './resource.js';
export * from './sorted.js';
export * from './state.js';

export interface Counters {
  /** Triangles submitted, once per instance. */
  triangles: number;
  /** Of those, cut by the near or far plane or the guard band. */
  clipped: number;
  /** Of those not clipped: outside the view, facing away, of no area, or with no sample in their bounding box. */
  culled: number;
  /** Fragments that a shader was run for, not counting the helpers that fill a quad. */
  fragments: number;
}

/** `Code` is what the compiler emits for this back end. */
export interface Backend<Code = unknown> extends Resource {
  /** Absent if it only ever draws on the calling thread. */
  readonly threads?: Threads;
  /** Milliseconds that the draws of one frame may take; at first Infinity. The rest of such a frame is dropped. */
  timeLimit: number;

  createProgram(program: ProgramInterface, code: Code): Resource;
  /** Starts out as zeros. */
  createBuffer(bytes: number): BackendBuffer;
  /** Every channel that its format has starts at 0, and a `float1` image at 1, the farthest depth. */
  createImage(shape: ImageShape): BackendImage;
  /** It must not be drawn with once its image is disposed. */
  createView(image: BackendImage, options: ViewOptions): TextureView;
  createQuery(): Query;
  createGroup(framebuffer: Framebuffer): SortedGroup;

  draw(call: DrawCall): void;
  clear(clear: Clear): void;
  blit(blit: Blit): void;

  /** Finishes all work, and returns the counts since it was last called. */
  takeCounters(): Counters;
  /** The user has taken a picture, or its error: any further work belongs to the next. */
  endFrame(): void;
}
