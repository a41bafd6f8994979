// A browser composites when a frame's animation callbacks have all run. The nearest that a script can get is the next task.

import { wrapMethod } from '../patch.js';

const waiting = new Set<{ composite(): void }>();
/** Unlike a timer, a message is neither delayed nor throttled. */
let nextTask: MessagePort | undefined;
let isPosted = false;
let isRequested = false;

function compositeWaiting(): void {
  isPosted = false;
  const due = [...waiting];
  waiting.clear();
  for (const display of due) display.composite();
  // An animation may use a `requestAnimationFrame` that it took before ours was in place.
  if (due.length > 0) requestFrame();
}

function endFrame(): void {
  if (!isPosted) nextTask?.postMessage(0);
  isPosted = nextTask !== undefined;
}

function requestFrame(): void {
  if (isRequested) return;
  try {
    requestAnimationFrame(() => {
      isRequested = false;
    });
    isRequested = true;
  } catch {
    // Shared and service workers have no frames.
    endFrame();
  }
}

export function compositeAfterFrame(display: { composite(): void }): void {
  if (!nextTask) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = compositeWaiting;
    nextTask = port2;
  }
  waiting.add(display);
  requestFrame();
}

/** What an animation callback draws belongs to the frame that is under way, not to the next. */
export function watchFrames(): void {
  wrapMethod(globalThis, 'requestAnimationFrame', (native) => (_, callback) => {
    if (typeof callback !== 'function') return native(globalThis, callback);
    return native(globalThis, (time: number) => {
      try {
        callback(time);
      } finally {
        endFrame();
      }
    });
  });
}
