import { describe, it } from 'vitest';

/** Skips a suite aloud: reporters only count skipped tests. */
export function skipSuite(name, reason) {
  process.stderr.write(`Skipping "${name}": ${reason}.\n`);
  describe(name, () => it.skip(reason));
}

/**
 * A suite that needs a program to be installed. `whyNot` is the reason that it cannot run, if there is one: then it is
 * skipped, or fails if $RASTRA_NO_SKIP is set.
 */
export function describeUnless(whyNot, name, suite) {
  if (!whyNot) describe(name, suite);
  else if (!process.env.RASTRA_NO_SKIP) skipSuite(name, whyNot);
  else {
    it(name, () => {
      throw new Error(`${whyNot}, and $RASTRA_NO_SKIP forbids skipping`);
    });
  }
}
