import { reasonOf } from '../platform/node.js';
import { writeLine } from './terminal.js';

/** A reader may leave early, as `head` does. A socket and Windows have codes of their own for that. */
const CLOSED_PIPE = ['EPIPE', 'ECONNRESET', 'EOF'];

/**
 * Keeps a failed write to stdout or stderr from stopping the pictures. Returns a function that flushes both, reports
 * such a failure, and resolves to whether there was none.
 */
export function watchStandardStreams(): () => Promise<boolean> {
  let failure: string | undefined;
  for (const name of ['stdout', 'stderr'] as const) {
    process[name].on('error', (error) => {
      if (!CLOSED_PIPE.includes(error.code)) failure ??= `cannot write to ${name}: ${reasonOf(error)}`;
    });
  }
  return async () => {
    await flush(process.stdout);
    if (failure) writeLine(process.stderr, `error: ${failure}`);
    await flush(process.stderr);
    return !failure;
  };
}

async function flush(stream: NodeJS.WriteStream): Promise<void> {
  // On a full device even an empty write fails, though nothing is lost.
  if (stream.writableLength > 0) await new Promise((flushed) => stream.write('', flushed));
  // An error is emitted a tick after its write.
  await new Promise(process.nextTick);
}
