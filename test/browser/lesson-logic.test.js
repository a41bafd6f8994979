import { expect, test } from 'vitest';
import { stacksOf } from '../../demo/explain/flood-stack.js';
import { decimal, explainRounding } from '../../demo/explain/wording.js';
import { createImage, drawCircle, drawLine, floodFill } from '../../src/2d/index.js';

const WHITE = [1, 1, 1, 1];

test('what rounds to zero has no sign', () => {
  expect([-1e-16, -0, -0.004, -0.006, 2].map((value) => decimal(value))).toEqual([
    '0.00',
    '0.00',
    '0.00',
    '-0.01',
    '2.00',
  ]);
});

test('the DDA gives a reason at every tie, and only there', () => {
  const image = createImage(18, 14);
  const reasons = new Set();
  for (let run = 1; run < 18; run++) {
    for (let rise = -Math.min(run, 13); rise <= Math.min(run, 13); rise++) {
      const from = Math.max(-rise, 0);
      const onStep = (step) => {
        const beyondPixel = (2 * (from * run + step.x * rise - step.y * run)) / run;
        const reason = { 1: 'just under', [-1]: 'half rounds up' }[beyondPixel] ?? 'Round it';
        reasons.add(reason);
        expect(explainRounding(step, 'y')).toContain(reason);
        expect(explainRounding(step, 'y')).not.toContain('-');
      };
      drawLine(image, 0, from, run, from + rise, WHITE, { algorithm: 'dda', onStep });
    }
  }
  expect(reasons.size).toBe(3);
});

/** The fill as the lesson tells it, with its stack after each span. */
function textbookStacks({ width, height, data }, seedX, seedY, reach) {
  const open = Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => !data[4 * (y * width + x)]),
  );
  const [stack, states] = [[], []];
  function paint(x, y, taken) {
    if (!open[y]?.[x]) return;
    const left = open[y].lastIndexOf(false, x) + 1;
    const right = [...open[y], false].indexOf(false, x);
    open[y].fill(false, left, right);
    stack.push({ y, left, right });
    states.push({ taken, stack: [...stack] });
  }
  paint(seedX, seedY);
  while (stack.length > 0) {
    const taken = stack.pop();
    for (const y of [taken.y - 1, taken.y + 1]) {
      for (let x = taken.left - reach; x < taken.right + reach; x++) paint(x, y, taken);
    }
  }
  return states;
}

test.each([4, 8])('the stack that is shown is the one of a fill to %d neighbours', (connectivity) => {
  for (let radius = 1; radius < 9; radius++) {
    const image = createImage(32, 20);
    for (const x of [8, 17, 25]) drawCircle(image, x, 4 + (x % 11), radius, WHITE);
    const expected = textbookStacks(image, 0, 0, connectivity / 4 - 1);
    const spans = [];
    floodFill(image, 0, 0, WHITE, { connectivity, onStep: (span) => spans.push(span) });
    expect(spans.length).toBeGreaterThan(10);
    expect(stacksOf(spans, connectivity)).toEqual(expected);
  }
});
