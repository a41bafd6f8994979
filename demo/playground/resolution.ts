/** Pictures are 16:9, and their size is counted in steps of 16 × 9 pixels. */
const LEAST_STEPS = 2;
const MOST_STEPS = 60;

const MOVING_MS = 24;
const STILL_MS = 250;
const FRAMES_TO_JUDGE = 5;

/** Chooses the picture's size from the time that frames take, which is in proportion to their area. */
export class Resolution {
  #steps = 24;
  #recentMs: number[] = [];
  #msPerArea: number | undefined;

  get size(): { width: number; height: number } {
    return { width: 16 * this.#steps, height: 9 * this.#steps };
  }

  get isLowest(): boolean {
    return this.#steps === LEAST_STEPS;
  }

  /** Takes the time of a frame at the present size, and adapts if the picture is `moving`. */
  record(ms: number, moving: boolean): void {
    this.#msPerArea = ms / this.#steps ** 2;
    if (!moving) return;
    this.#recentMs.push(ms);
    if (this.#recentMs.length < FRAMES_TO_JUDGE && ms < 5 * MOVING_MS) return;
    // The median and the dead band keep the size from flickering.
    const typical = this.#recentMs.sort((a, b) => a - b)[this.#recentMs.length >> 1];
    this.#recentMs = [];
    if (typical < 0.6 * MOVING_MS || typical > 1.3 * MOVING_MS)
      this.#set(this.#steps * Math.min(2, Math.sqrt(MOVING_MS / typical)));
  }

  /** A still picture can afford more pixels. */
  sharpen(): void {
    if (this.#msPerArea !== undefined) this.#set(Math.max(this.#steps, Math.sqrt(STILL_MS / this.#msPerArea)));
  }

  dropToLowest(): void {
    this.#msPerArea = undefined;
    this.#set(LEAST_STEPS);
  }

  #set(steps: number): void {
    this.#steps = Math.min(Math.max(Math.round(steps), LEAST_STEPS), MOST_STEPS);
    this.#recentMs = [];
  }
}
