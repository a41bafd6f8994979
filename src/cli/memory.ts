/** Below this, a collection is not worth its time. */
const LARGE_PROCESS_BYTES = 400e6;

let collect: (() => void) | undefined;

/**
 * Gives back what loading left behind, such as a large file's bytes, before drawing adds to it. V8 sees
 * little of that memory, and would not hurry. This sets a V8 flag, which is for a program to do and not for a library.
 */
export async function collectIfLarge(): Promise<void> {
  if (process.memoryUsage.rss() < LARGE_PROCESS_BYTES) return;
  // What a WeakRef points to lives until the end of the task that used it.
  await new Promise(setImmediate);
  if (!collect) {
    process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
    collect = process.getBuiltinModule('node:vm').runInNewContext('gc');
  }
  collect?.();
}
