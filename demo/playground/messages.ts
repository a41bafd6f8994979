// What the page and the drawing worker say to each other.

import type { PixelHistory } from 'rastra/debug';

/** A place in the picture, from 0 to 1 and from the top left, which holds at any resolution. */
export type Spot = [x: number, y: number];

export interface Drag {
  start: Spot;
  now: Spot;
  held: boolean;
}

export interface FrameRequest {
  text: string;
  width: number;
  height: number;
  time: number;
  timeDelta: number;
  frame: number;
  drag?: Drag;
  /** Asks for the history of the pixel here. */
  probe?: Spot;
}

/** Line and column count from 1, in the user's text. */
export interface Problem {
  message: string;
  line?: number;
  column?: number;
}

export interface Frame {
  picture: ImageBitmap;
  ms: number;
  threads: number;
  history?: PixelHistory;
}

export type Outcome = ({ kind: 'drawn' } & Frame) | { kind: 'failed'; problem: Problem };

/** `compiled` comes first, so that the page can time the drawing alone. */
export type Reply = { kind: 'compiled' } | Outcome;
