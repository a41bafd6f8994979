import type { FrameRequest, Outcome, Reply } from './messages.js';

type Result = Outcome | { kind: 'late' | 'cancelled' };

/** Draws one frame at a time in a worker. Ending the worker is the only way to interrupt a shader. */
export class Renderer {
  #worker: Worker | undefined;
  #finish: ((result: Result) => void) | undefined;
  #drawingSince: number | undefined;

  /** How long the shader has been running for this frame, in milliseconds. */
  get busyFor(): number {
    return this.#drawingSince === undefined ? 0 : performance.now() - this.#drawingSince;
  }

  draw(request: FrameRequest, patienceMs: number): Promise<Result> {
    this.#worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    const worker = this.#worker;
    return new Promise((resolve) => {
      let watchdog: number | undefined;
      this.#finish = (result) => {
        clearTimeout(watchdog);
        this.#finish = this.#drawingSince = undefined;
        resolve(result);
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.kind !== 'compiled') return this.#finish?.(data);
        this.#drawingSince = performance.now();
        watchdog = window.setTimeout(() => this.#end({ kind: 'late' }), patienceMs);
      };
      worker.onerror = ({ message = 'the drawing worker did not load' }) =>
        this.#end({ kind: 'failed', problem: { message } });
      worker.postMessage(request);
    });
  }

  /** Ends the worker. The next frame starts another. */
  cancel(): void {
    this.#end({ kind: 'cancelled' });
  }

  #end(result: Result): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish?.(result);
  }
}
