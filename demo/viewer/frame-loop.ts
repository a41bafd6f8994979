/** A picture that has not moved for this long is at rest. */
const REST_MS = 200;
/** Time does not leap after a stall, or while the tab was hidden. */
const LONGEST_STEP_MS = 250;

export interface Scenario {
  /** Moves whatever moves by itself, and tells whether anything does. */
  advance(seconds: number): boolean;
  /** Tells whether the frame was rough, and so must be drawn again at rest. */
  draw(moving: boolean): boolean;
}

/** Draws only when something has changed. Browsers hold animation frames back in a hidden tab, so nothing is drawn there. */
export class FrameLoop {
  readonly #scenario: Scenario;
  #request: number | undefined;
  #restTimer: number | undefined;
  #moved = false;
  #lastFrameAt: number | undefined;

  constructor(scenario: Scenario) {
    this.#scenario = scenario;
  }

  /** Asks for a frame. One that is part of a movement may be rough. */
  request({ moved = false } = {}): void {
    this.#moved ||= moved;
    clearTimeout(this.#restTimer);
    this.#request ??= requestAnimationFrame((now) => this.#frame(now));
  }

  cancel(): void {
    clearTimeout(this.#restTimer);
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    this.#request = this.#lastFrameAt = undefined;
  }

  #frame(now: number): void {
    this.#request = undefined;
    const playing = this.#scenario.advance(Math.min(now - (this.#lastFrameAt ?? now), LONGEST_STEP_MS) / 1000);
    this.#lastFrameAt = playing ? now : undefined;
    const rough = this.#scenario.draw(playing || this.#moved);
    this.#moved = false;
    if (playing) this.request();
    else if (rough) this.#restTimer = window.setTimeout(() => this.request(), REST_MS);
  }
}
