import { expect, test } from 'vitest';
import { describeInChromium } from '../support/browser.js';
import { FAMILIES } from './expression-families.js';
import { evaluateInRastra, evaluateInWebgl } from './support/expressions.js';
import { BACKENDS } from './support/run.js';

function firstDifference(found, wanted, tolerance) {
  const [ours, theirs] = [found, wanted].map((words) => (tolerance ? new Float32Array(words.buffer) : words));
  const allowed = (value) => tolerance * Math.max(1, Math.abs(value));
  const at = theirs.findIndex((value, i) => !(Math.abs(ours[i] - value) <= allowed(value)));
  return at < 0 ? undefined : `value ${at} is ${ours[at]}, not ${theirs[at]}`;
}

describeInChromium(
  'expressions match WebGL2',
  ({ openPage }) => {
    test.each(Object.entries(FAMILIES))('%s', async (_, family) => {
      const { expressions, tolerance = 0, stages = ['vertex', 'fragment'] } = family;
      const { page } = await openPage();
      const differences = [];
      for (const stage of stages) {
        const wanted = await evaluateInWebgl(page, stage, family);
        expect(new Set(wanted.flatMap((words) => [...words])).size).toBeGreaterThan(1);
        for (const backend of BACKENDS) {
          for (const [i, found] of (await evaluateInRastra(backend, stage, family)).entries()) {
            const difference = firstDifference(found, wanted[i], tolerance);
            if (difference) differences.push(`${expressions[i]} [${stage}, ${backend}]: ${difference}`);
          }
        }
      }
      expect(differences).toEqual([]);
    });
  },
  { webgl: true },
);
