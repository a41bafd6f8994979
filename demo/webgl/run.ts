import { h } from '../shared/dom.js';
import type { Clock } from './clock.js';
import type { Library, Renderer, Report, Request } from './messages.js';

/** The same for both kinds of WebGL and on every screen, so that times compare. */
export const SIZE = { width: 768, height: 432 };
const FRAMES_TIMED = 9;

export interface Listener {
  /** `ms` is the median of the last frames. */
  timed(ms: number, device: string): void;
  failed(message: string): void;
}

/** One scene on one kind of WebGL, with a canvas and a worker of its own. */
export class Run {
  readonly canvas = h('canvas', { ...SIZE, role: 'img' });
  readonly #worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  readonly #listener: Listener;
  readonly #clock: Clock;
  #device = '';
  /** Undefined until the first frame, which compiles the shaders and so is not counted. */
  #recentMs: number[] | undefined;
  #isIdle = false;

  constructor(library: Library, renderer: Renderer, clock: Clock, listener: Listener) {
    this.#listener = listener;
    this.#clock = clock;
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#hear({ type: 'failed', message: event.message ?? 'its script did not load' });
    };
    const canvas = this.canvas.transferControlToOffscreen();
    this.#worker.postMessage({ canvas, library, renderer } satisfies Request, [canvas]);
  }

  /** Call when the clock starts again. */
  wake(): void {
    if (this.#isIdle) this.#askForFrame();
  }

  stop(): void {
    this.#worker.onmessage = null;
    this.#worker.terminate();
  }

  #hear(report: Report): void {
    if (report.type === 'drawn') this.#count(report.ms);
    else if (report.type === 'ready') {
      this.#device = report.device;
      this.#askForFrame();
    } else {
      this.stop();
      this.#listener.failed(report.message);
    }
  }

  #count(ms: number): void {
    const recent = this.#recentMs ? [...this.#recentMs, ms].slice(-FRAMES_TIMED) : [];
    this.#recentMs = recent;
    if (recent.length > 0) this.#listener.timed(recent.toSorted((a, b) => a - b)[recent.length >> 1], this.#device);
    // A paused picture is drawn again until its time is known.
    this.#isIdle = !this.#clock.isRunning && recent.length === FRAMES_TIMED;
    if (!this.#isIdle) this.#askForFrame();
  }

  #askForFrame(): void {
    this.#isIdle = false;
    this.#worker.postMessage(this.#clock.seconds satisfies Request);
  }
}
