// An `AbortSignal`, as far as one thread can heed it: while it waits, and between pieces of work.

/** Rejects as soon as the signal is aborted. The work is not told. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Gives the event loop a turn, without which no timer or connection could abort the signal. */
export async function heed(signal: AbortSignal | undefined): Promise<void> {
  if (signal) await new Promise((resolve) => setTimeout(resolve));
  signal?.throwIfAborted();
}
