import { Control, SPIN_MS } from './control.js';
import type { Workers } from './workers.js';

/** Silence is counted in looks and not read off the clock, so a suspended process does not blame its workers. */
const LOOK_EVERY_MS = 100;
const SILENT_LOOKS = 100;

let maySleep = true;

/** Waits until every claimed batch is finished. Gives false if the workers show no progress for ten seconds. */
export function awaitBatches(workers: Workers): boolean {
  if (spin(workers.control, SPIN_MS)) return true;
  for (let silent = 0, lastPulse = workers.pulse; silent < SILENT_LOOKS; silent++) {
    if (rest(workers.control)) return true;
    const { pulse } = workers;
    if (pulse !== lastPulse) silent = 0;
    lastPulse = pulse;
  }
  return false;
}

function spin(control: Int32Array, ms: number): boolean {
  const end = performance.now() + ms;
  while (Atomics.load(control, Control.unfinished) > 0) if (performance.now() > end) return false;
  return true;
}

function rest(control: Int32Array): boolean {
  if (!maySleep) return spin(control, LOOK_EVERY_MS);
  try {
    const unfinished = Atomics.load(control, Control.unfinished);
    if (unfinished > 0) Atomics.wait(control, Control.unfinished, unfinished, LOOK_EVERY_MS);
  } catch {
    // A page's main thread may not sleep.
    maySleep = false;
  }
  return Atomics.load(control, Control.unfinished) === 0;
}
