import { LimitError } from '../../core/errors.js';

/** Reading the clock costs more than a simple fragment, so while steps are quick it is read once in this many. */
const QUICK_STEPS = 8;
const QUICK_MILLISECONDS = 1;

/** Adds up the time of a frame's draws, and ends the frame with an error when that passes the limit. */
export class FrameTimer {
  #limit = Infinity;
  #spent = 0;
  #lastReading = 0;
  #stepsLeft = 0;

  /** At the start of a draw. */
  start(limit: number): void {
    this.#limit = limit;
    this.#lastReading = performance.now();
    this.#stepsLeft = 1;
  }

  /** Called for each vertex, primitive, row and fragment. */
  step(): void {
    if (--this.#stepsLeft === 0) this.readClock();
  }

  reset(): void {
    this.#spent = 0;
  }

  readClock(): void {
    const now = performance.now();
    const elapsed = now - this.#lastReading;
    this.#lastReading = now;
    this.#stepsLeft = elapsed < QUICK_MILLISECONDS ? QUICK_STEPS : 1;
    this.#spent += elapsed;
    if (this.#spent <= this.#limit) return;
    this.reset();
    throw new LimitError(`the frame's draws took longer than the time limit of ${this.#limit} ms`, 'TIME_LIMIT');
  }
}
