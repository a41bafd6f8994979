import type { FrameRequest, Outcome, Reply } from './messages.js';

type Result = Outcome | { kind: 'late' | 'cancelled' };

/** How long a frame that is no longer wanted may go on, which is about what a new worker costs. */
const GRACE_MS = 400;

/** Draws one frame at a time in a worker. Ending the worker is the only way to interrupt a shader. */
export class Renderer {
  #worker: Worker | undefined;
  #pending: { resolve: (result: Result) => void; isDrawing: boolean; isUnwanted: boolean } | undefined;
  #watchdog: number | undefined;

  /** The frame is `late` if the shader, once compiled, runs for longer than `patienceMs`. */
  draw(request: FrameRequest, patienceMs: number): Promise<Result> {
    this.#worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    const worker = this.#worker;
    return new Promise((resolve) => {
      const pending = { resolve, isDrawing: false, isUnwanted: false };
      this.#pending = pending;
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.kind !== 'compiled') return this.#finish(data);
        pending.isDrawing = true;
        if (pending.isUnwanted) this.#endAfter(GRACE_MS, 'cancelled');
        else this.#endAfter(patienceMs, 'late');
      };
      worker.onerror = ({ message = 'the drawing worker did not load' }) =>
        this.#end({ kind: 'failed', problem: { message } });
      worker.postMessage(request);
    });
  }

  /** Cancels the frame in progress, unless it finishes soon. */
  hurry(): void {
    if (!this.#pending || this.#pending.isUnwanted) return;
    this.#pending.isUnwanted = true;
    if (this.#pending.isDrawing) this.#endAfter(GRACE_MS, 'cancelled');
  }

  dispose(): void {
    this.#end({ kind: 'cancelled' });
  }

  #endAfter(ms: number, kind: 'late' | 'cancelled'): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = window.setTimeout(() => this.#end({ kind }), ms);
  }

  /** The next frame starts another worker. */
  #end(result: Result): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(result);
  }

  #finish(result: Result): void {
    clearTimeout(this.#watchdog);
    this.#pending?.resolve(result);
    this.#pending = undefined;
  }
}
