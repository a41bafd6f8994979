import { type CircleStep, drawCircle } from 'rastra/2d';
import { h } from '../../shared/dom.js';
import { handlesAt, PixelGrid, pixelOf } from '../grid.js';
import { dot, outline, pixelBox, ring } from '../guides.js';
import type { Lesson } from '../lesson.js';
import { blankImage } from '../palette.js';
import { recordSteps, Stepper } from '../stepper.js';
import { table } from '../table.js';

const SIZE = { width: 27, height: 25 };

export const circle: Lesson = {
  id: 'circle',
  name: 'Circles',
  title: 'The midpoint circle',
  paragraphs: [
    'A circle is the same in eight mirror images, so only one eighth of it is worked out, between the dashed lines. Each step paints up to eight pixels.',
    'A step always moves one pixel to the right, and either keeps its row or moves one row towards the centre. To choose, it asks whether the midpoint of those two pixels is inside the circle. The answer is the sign of one integer, kept up to date by additions: no square root and no sine.',
  ],
  challenge: 'Shrink the circle. At which radius does it stop looking round?',
  sources: ['src/2d/circle.ts'],

  build() {
    const handles = handlesAt({ Centre: [13.5, 12.5], Radius: [4.5, 6.5] }, 'pixel');
    const grid = new PixelGrid('One octant, mirrored', SIZE, handles, draw);
    const stepper = new Stepper({ start: 4, msPerStep: 600 }, draw);
    const aside = h('div');

    function draw(): void {
      const [[cx, cy], [rimX, rimY]] = handles.map(pixelOf);
      const radius = Math.round(Math.hypot(rimX - cx, rimY - cy));
      const image = blankImage(SIZE);
      const steps = recordSteps<CircleStep>(image, (color, onStep) =>
        drawCircle(image, cx, cy, radius, color, { onStep }),
      );
      const index = stepper.stepAmong(steps.length);
      const { x, y, decision } = steps[index].step;
      const centre = handles[0].at;
      const reach = radius + 2;
      const guides = [
        ring(centre, radius),
        outline([centre, [centre[0], centre[1] + reach]], 'choice'),
        outline([centre, [centre[0] + reach * Math.SQRT1_2, centre[1] + reach * Math.SQRT1_2]], 'choice'),
        pixelBox([cx + x, cy + y], 'current'),
        dot([cx + x + 1.5, cy + y], 0.2),
      ];
      const verdict = decision < 0 ? 'inside: keep y' : 'outside: y − 1';
      grid.show(steps[index].image, guides, `decision = ${decision}\nThe midpoint is ${verdict}`);
      const rows = steps.slice(0, index + 1).map(({ step }) => [step.x, step.y, step.decision]);
      aside.replaceChildren(table(`Steps for radius ${radius}`, ['x', 'y', 'decision'], rows));
    }

    draw();
    return { figures: [grid.element], controls: [stepper.element], aside };
  },
};
