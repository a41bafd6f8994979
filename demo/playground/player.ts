import { Resolution } from '../shared/resolution.js';
import { type Clock, type Drag, type Frame, hasMoved, type Problem, type Spot } from './messages.js';
import { Renderer } from './renderer.js';

/** A frame that takes longer is begun again at the lowest resolution, and there it is given up. */
const PATIENCE_MS = 1500;
const LAST_PATIENCE_MS = 8000;

export interface PlayerListener {
  /** `isCurrent` is false for a frame of an earlier text, which plays on while the latest has an error. */
  onFrame(frame: Frame, time: number, isCurrent: boolean): void;
  onProblem(problem: Problem): void;
  onPlaying(playing: boolean): void;
}

const startClock = (): Clock => ({ time: 0, timeDelta: 0, frame: 0, date: Date.now() });

/** Keeps the clock and the inputs, and asks for a frame whenever one of them has changed. */
export class Player {
  readonly #listener: PlayerListener;
  readonly #renderer = new Renderer();
  readonly #resolution = new Resolution({ least: 2, first: 24, most: 60, movingMs: 24 });
  #latestText = '';
  /** The text to draw next, and the last that drew. With none to draw, the player has halted. */
  #text: string | undefined;
  #goodText: string | undefined;
  #playing = false;
  #clock = startClock();
  #lastTick: number | undefined;
  #drag: Drag | undefined;
  /** The start of a drag, until a frame has shown it: a click can be over between two frames. */
  #press: Drag | undefined;
  #probe: Spot | undefined;
  #onScreen: { steps: number; clock: Clock } | undefined;
  /** The size stays while a pixel is being chosen or looked at, since at another size it is another pixel. */
  #keptSteps: number | undefined;
  /** A frame that began in an earlier generation is dropped. */
  #generation = 0;
  #wantsSharp = false;
  #isStale = false;
  #isLooping = false;
  #isShown = false;

  constructor(listener: PlayerListener) {
    this.#listener = listener;
  }

  get playing(): boolean {
    return this.#playing && !this.#hasHalted;
  }

  get #hasHalted(): boolean {
    return this.#text === undefined;
  }

  /** Starts on another shader, with nothing left of the one before. */
  open(text: string): void {
    this.#goodText = this.#onScreen = this.#probe = undefined;
    this.#reset();
    this.setText(text);
  }

  setText(text: string): void {
    this.#latestText = this.#text = text;
    this.#wantsSharp = true;
    this.#renderer.hurry();
    this.#redraw();
  }

  /** A player that has halted starts from the beginning, as the frame that it stopped at would only fail again. */
  play(): void {
    if (this.#hasHalted) this.rewind();
    this.#playing = true;
    this.#lastTick = this.#probe = this.#keptSteps = undefined;
    this.#redraw();
  }

  pause(): void {
    if (this.#playing) this.#resolution.sharpen();
    this.#playing = false;
    this.#redraw();
  }

  /** A text that failed gets another try, since the time may have been the cause. */
  rewind(): void {
    this.#playing = this.playing;
    this.#text = this.#latestText;
    this.#reset();
    this.#redraw();
  }

  setDrag(drag: Drag): void {
    this.#drag = drag;
    if (drag.held && !hasMoved(drag)) {
      this.#press = drag;
      this.#keepPicture();
    } else if (!this.#probe) {
      this.#keptSteps = undefined;
    }
    this.#redraw();
  }

  /** Pauses at the very frame that is on the screen, and asks for the history of a pixel of it. */
  setProbe(probe: Spot): void {
    if (!this.#probe) this.#clock = this.#onScreen?.clock ?? this.#clock;
    this.#keepPicture();
    this.#probe = probe;
    this.pause();
  }

  clearProbe(): void {
    this.#probe = this.#keptSteps = undefined;
    this.#redraw();
  }

  /** A player that is not shown has no worker, and its clock stands still. */
  setShown(shown: boolean): void {
    this.#isShown = shown;
    if (shown) this.#redraw();
    else this.#renderer.dispose();
  }

  #reset(): void {
    this.#clock = startClock();
    this.#lastTick = this.#drag = this.#press = undefined;
    if (!this.#probe) this.#keptSteps = undefined;
    this.#generation++;
  }

  #keepPicture(): void {
    if (this.#keptSteps === undefined) this.#generation++;
    this.#keptSteps = this.#onScreen?.steps;
    if (this.#hasHalted) {
      this.#playing = false;
      this.#text = this.#latestText;
    }
  }

  async #redraw(): Promise<void> {
    this.#listener.onPlaying(this.playing);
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
      const { time, frame } = this.#clock;
      const timeDelta = (now - this.#lastTick) / 1000;
      this.#clock = { time: time + timeDelta, timeDelta, frame: frame + 1, date: Date.now() };
    }
    this.#lastTick = now;
  }

  async #draw(text: string): Promise<void> {
    const [generation, clock, press] = [this.#generation, this.#clock, this.#press];
    const steps = this.#keptSteps ?? this.#resolution.steps;
    const isLowest = this.#resolution.isLowest && steps === this.#resolution.steps;
    const size = { width: 16 * steps, height: 9 * steps };
    const result = await this.#renderer.draw(
      { text, ...size, ...clock, drag: press ?? this.#drag, isPress: press !== undefined, probe: this.#probe },
      isLowest || this.#probe ? LAST_PATIENCE_MS : PATIENCE_MS,
    );
    if (generation !== this.#generation) {
      if (result.kind === 'drawn') result.picture.close();
    } else if (result.kind === 'drawn') {
      this.#goodText = text;
      this.#onScreen = { steps, clock };
      if (press && press === this.#press) {
        this.#press = undefined;
        this.#isStale = true;
      }
      if (steps === this.#resolution.steps) this.#adapt(result.ms);
      this.#listener.onFrame(result, clock.time, text === this.#latestText);
    } else if (result.kind === 'failed') {
      this.#giveUp(text, result.problem);
    } else if (result.kind === 'late' && isLowest) {
      const message = `the shader is too slow: ${size.width}×${size.height} pixels took over ${LAST_PATIENCE_MS / 1000} seconds`;
      this.#giveUp(text, { message });
    } else if (result.kind === 'late') {
      this.#keptSteps = undefined;
      this.#resolution.dropToLowest();
      this.#isStale = true;
    }
  }

  #adapt(ms: number): void {
    this.#resolution.record(ms, this.#playing);
    // Only once for each text, or a size that proves too slow would be tried for ever.
    if (this.#wantsSharp && !this.#playing) {
      this.#resolution.sharpen();
      this.#isStale ||= this.#keptSteps === undefined;
    }
    this.#wantsSharp = false;
  }

  #giveUp(text: string, problem: Problem): void {
    if (text === this.#goodText) this.#goodText = undefined;
    if (text !== this.#text) return;
    this.#text = this.#goodText;
    this.#redraw();
    if (text === this.#latestText) this.#listener.onProblem(problem);
  }
}
