import { Resolution } from '../shared/resolution.js';
import type { Drag, Frame, Problem, Spot } from './messages.js';
import { Renderer } from './renderer.js';

/** A frame that takes longer is begun again at the lowest resolution, and there it is given up. */
const PATIENCE_MS = 1500;
const LAST_PATIENCE_MS = 8000;

export interface PlayerListener {
  /** `isCurrent` is false for a frame of an earlier text, which plays on while the latest has an error. */
  onFrame(frame: Frame, time: number, isCurrent: boolean): void;
  onProblem(problem: Problem): void;
}

/** Keeps the clock and the inputs, and asks for a frame whenever one of them has changed. */
export class Player {
  readonly #listener: PlayerListener;
  readonly #renderer = new Renderer();
  readonly #resolution = new Resolution({ least: 2, first: 24, most: 60, movingMs: 24 });
  #latestText = '';
  /** The text to draw next, and the last that drew. */
  #text: string | undefined;
  #goodText: string | undefined;
  #playing = false;
  #time = 0;
  #timeDelta = 0;
  #frame = 0;
  #lastTick: number | undefined;
  #drag: Drag | undefined;
  #probe: Spot | undefined;
  #wantsSharp = false;
  #isStale = false;
  #isLooping = false;
  #isShown = false;

  constructor(listener: PlayerListener) {
    this.#listener = listener;
  }

  get playing(): boolean {
    return this.#playing;
  }

  setPlaying(playing: boolean): void {
    if (playing === this.#playing) return;
    this.#playing = playing;
    this.#lastTick = undefined;
    if (playing) this.#probe = undefined;
    else this.#resolution.sharpen();
    this.#redraw();
  }

  setText(text: string): void {
    this.#latestText = this.#text = text;
    this.#wantsSharp = true;
    this.#renderer.hurry();
    this.#redraw();
  }

  setDrag(drag: Drag): void {
    this.#drag = drag;
    this.#redraw();
  }

  setProbe(probe: Spot | undefined): void {
    this.#probe = probe;
    this.#redraw();
  }

  rewind(): void {
    this.#time = this.#frame = 0;
    this.#lastTick = this.#drag = undefined;
    this.#redraw();
  }

  /** A player that is not shown has no worker, and its clock stands still. */
  setShown(shown: boolean): void {
    this.#isShown = shown;
    if (shown) this.#redraw();
    else this.#renderer.dispose();
  }

  async #redraw(): Promise<void> {
    this.#isStale = true;
    if (this.#isLooping) return;
    this.#isLooping = true;
    while (this.#isStale || this.#playing) {
      const now = await new Promise(requestAnimationFrame);
      if (this.#text === undefined || !this.#isShown) break;
      this.#isStale = false;
      if (this.#playing) this.#tick(now);
      await this.#draw(this.#text);
    }
    this.#isLooping = false;
    this.#lastTick = undefined;
  }

  #tick(now: number): void {
    if (this.#lastTick !== undefined) {
      this.#timeDelta = (now - this.#lastTick) / 1000;
      this.#time += this.#timeDelta;
      this.#frame++;
    }
    this.#lastTick = now;
  }

  async #draw(text: string): Promise<void> {
    const { steps, isLowest } = this.#resolution;
    const size = { width: 16 * steps, height: 9 * steps };
    const clock = { time: this.#time, timeDelta: this.#timeDelta, frame: this.#frame };
    const result = await this.#renderer.draw(
      { text, ...size, ...clock, drag: this.#drag, probe: this.#probe },
      isLowest ? LAST_PATIENCE_MS : PATIENCE_MS,
    );
    if (result.kind === 'drawn') {
      this.#goodText = text;
      if (steps === this.#resolution.steps) this.#adapt(result.ms);
      this.#listener.onFrame(result, clock.time, text === this.#latestText);
    } else if (result.kind === 'failed') {
      this.#giveUp(text, result.problem);
    } else if (result.kind === 'late' && isLowest) {
      const message = `the shader is too slow: ${size.width}×${size.height} pixels took over ${LAST_PATIENCE_MS / 1000} seconds`;
      this.#giveUp(text, { message });
    } else if (result.kind === 'late') {
      this.#resolution.dropToLowest();
      this.#isStale = true;
    }
  }

  #adapt(ms: number): void {
    this.#resolution.record(ms, this.#playing);
    // Only once for each text, or a size that proves too slow would be tried for ever.
    const keepsItsPixel = this.#probe && !this.#resolution.isLowest;
    if (this.#wantsSharp && !this.#playing && !keepsItsPixel) {
      this.#resolution.sharpen();
      this.#isStale = true;
    }
    this.#wantsSharp = false;
  }

  #giveUp(text: string, problem: Problem): void {
    if (text === this.#goodText) this.#goodText = undefined;
    if (text !== this.#text) return;
    this.#text = this.#goodText;
    this.#isStale = true;
    if (text === this.#latestText) this.#listener.onProblem(problem);
  }
}
