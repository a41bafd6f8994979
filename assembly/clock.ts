import { Pass, Stop } from './state';

/** Milliseconds, the same on every thread. */
declare function now(): f64;

/** Whether the pass has been given up, as it is once its time has run out. */
export function hasStopped(pass: Pass): bool {
  if (pass.deadline > 0 && !pass.stop && now() > pass.deadline) pass.stop = Stop.TimeLimit;
  return pass.stop !== Stop.None;
}
