/** The scenes' time. It outlives a run, so that both kinds of WebGL draw the same moment of a paused scene. */
export class Clock {
  #banked = 0;
  #startedAt: number | undefined;

  get isRunning(): boolean {
    return this.#startedAt !== undefined;
  }

  set isRunning(isRunning: boolean) {
    this.#banked = this.seconds;
    this.#startedAt = isRunning ? performance.now() : undefined;
  }

  get seconds(): number {
    return this.#banked + (this.#startedAt === undefined ? 0 : (performance.now() - this.#startedAt) / 1000);
  }
}
