import { Pass, Stop } from './state';

/** Milliseconds, the same on every thread. */
declare function now(): f64;

/** In a browser, reading the clock takes as long as shading dozens of pixels. */
const SHORT_STEPS_PER_READING = 32;

let shortSteps = 0;

/** Whether the pass has been given up, as it is once its time has run out. A long step is one that may loop. */
export function hasStopped(pass: Pass, stepIsLong: bool = false): bool {
  if (pass.deadline > 0 && (stepIsLong || ++shortSteps === SHORT_STEPS_PER_READING)) {
    shortSteps = 0;
    if (!pass.stop && now() > pass.deadline) pass.stop = Stop.TimeLimit;
  }
  return pass.stop !== Stop.None;
}
