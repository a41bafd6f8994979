import { setImmediate } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Runs `cleanUp` if the process is told to stop, and then lets it stop. Returns a function that ends the arrangement:
 * while it lasts, a signal must wait for synchronous work, such as drawing a frame or renaming files.
 */
export function onInterrupt(cleanUp: () => void): () => Promise<void> {
  const stopListening = () => {
    for (const signal of SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals) => {
    cleanUp();
    stopListening();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  return () => hearSignals().then(stopListening);
}

/** Lets a waiting signal reach its listener. The event loop polls for signals between two immediates, not always before one. */
export async function hearSignals(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
