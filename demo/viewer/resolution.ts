/** Shares of the full width and height. Each has about half the pixels of the one before. */
const SCALES = [1, 0.7, 0.5, 0.35];
const SLOW_MS = 40;
/** Twice the pixels must still be well short of slow, or the resolution would flicker. */
const QUICK_MS = 15;
/** One odd frame, such as one that compiles a shader, changes nothing. */
const FRAMES_TO_CHANGE = 3;

/** Chooses the resolution of a moving picture from the times of its frames. */
export class Resolution {
  #level = 0;
  #recent: number[] = [];

  get scale(): number {
    return SCALES[this.#level];
  }

  /** Takes the time of a frame that was drawn at `scale`. */
  record(ms: number): void {
    this.#recent = [...this.#recent, ms].slice(-FRAMES_TO_CHANGE);
    if (this.#recent.length < FRAMES_TO_CHANGE) return;
    const quickest = Math.min(...this.#recent);
    if (quickest > SLOW_MS) this.#step(Math.ceil(Math.log2(quickest / SLOW_MS)));
    else if (Math.max(...this.#recent) < QUICK_MS) this.#step(-1);
  }

  #step(levels: number): void {
    this.#level = Math.max(0, Math.min(SCALES.length - 1, this.#level + levels));
    this.#recent = [];
  }
}
