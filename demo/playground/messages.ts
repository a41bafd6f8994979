// What the page and the drawing worker say to each other.

import type { PixelHistory } from 'rastra/debug';

/** A place in the picture, from 0 to 1 and from the top left, which holds at any resolution. */
export type Spot = [x: number, y: number];

export interface Drag {
  start: Spot;
  now: Spot;
  held: boolean;
}

export const hasMoved = ({ start, now }: Drag): boolean => now !== start;

export interface Clock {
  time: number;
  timeDelta: number;
  frame: number;
  /** The time of day, as `Date.now()` gives it. */
  date: number;
}

export interface FrameRequest extends Clock {
  text: string;
  width: number;
  height: number;
  drag?: Drag;
  /** Whether this is the first frame of `drag`. */
  isPress: boolean;
  /** Asks for the history of the pixel here. */
  probe?: Spot;
}

/** The lines added to the user's text are numbered from here, so that they cannot be taken for theirs. */
export const FIRST_ADDED_LINE = 1_000_000;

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
