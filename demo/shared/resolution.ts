const STILL_MS = 250;
const FRAMES_TO_JUDGE = 5;

interface Range {
  // Sizes, in steps.
  least: number;
  first: number;
  most: number;
  /** What a frame of a moving picture should take. */
  movingMs: number;
}

/** Chooses the picture's size from the time that frames take, which is in proportion to their area. */
export class Resolution {
  readonly #range: Range;
  #steps: number;
  #recentMs: number[] = [];
  #msPerArea: number | undefined;

  constructor(range: Range) {
    this.#range = range;
    this.#steps = range.first;
  }

  /** The picture's width and height are in proportion to this. */
  get steps(): number {
    return this.#steps;
  }

  get isLowest(): boolean {
    return this.#steps === this.#range.least;
  }

  /** Takes the time of a frame at the present size, and adapts if the picture is `moving`. */
  record(ms: number, moving: boolean): void {
    this.#msPerArea = ms / this.#steps ** 2;
    if (!moving) return;
    const { movingMs } = this.#range;
    this.#recentMs.push(ms);
    if (this.#recentMs.length < FRAMES_TO_JUDGE && ms < 5 * movingMs) return;
    // The median and the dead band keep the size from flickering.
    const typical = this.#recentMs.sort((a, b) => a - b)[this.#recentMs.length >> 1];
    this.#recentMs = [];
    if (typical < 0.6 * movingMs || typical > 1.3 * movingMs)
      this.#set(this.#steps * Math.min(2, Math.sqrt(movingMs / typical)));
  }

  /** A still picture can afford more pixels. */
  sharpen(): void {
    if (this.#msPerArea !== undefined) this.#set(Math.max(this.#steps, Math.sqrt(STILL_MS / this.#msPerArea)));
  }

  dropToLowest(): void {
    this.#msPerArea = undefined;
    this.#set(this.#range.least);
  }

  #set(steps: number): void {
    this.#steps = Math.min(Math.max(Math.round(steps), this.#range.least), this.#range.most);
    this.#recentMs = [];
  }
}
