const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Runs `cleanUp` if the process is told to stop, and then lets it stop. Returns a function that ends the arrangement:
 * while it lasts, a signal must wait for the frame being drawn.
 */
export function onInterrupt(cleanUp: () => void): () => void {
  const stopListening = () => {
    for (const signal of SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals) => {
    cleanUp();
    stopListening();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  return stopListening;
}
