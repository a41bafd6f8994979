import { drawLine, type LineStep, type Point } from 'rastra/2d';
import { handlesAt, PixelGrid, pixelOf } from '../grid.js';
import { dot, outline, pixelBox } from '../guides.js';
import type { Lesson } from '../lesson.js';
import { blankImage } from '../palette.js';
import { recordSteps, Stepper } from '../stepper.js';
import { explainRounding } from '../wording.js';

const SIZE = { width: 18, height: 14 };

export const lines: Lesson = {
  id: 'lines',
  name: 'Lines',
  title: 'Two ways to draw a line',
  paragraphs: [
    'A screen has no lines, only pixels. Both algorithms take one step at a time along the longer axis, and light the pixel nearest to the true line.',
    'The digital differential analyser (DDA) adds the slope at each step and rounds the sum, shown as a dot. A half rounds up. But a computer holds most slopes inexactly, so a sum that should end in a half can drift just under it, and round down.',
    'Bresenham’s algorithm needs no fractions: the sign of one integer tells on which side of the next midpoint the line passes, and so whether to go straight on or diagonally.',
  ],
  challenge:
    'Move B one pixel to the right, for a slope of exactly ½. The two now disagree wherever the line passes midway between two pixels.',
  sources: ['src/2d/line.ts'],

  build() {
    const ends = handlesAt({ A: [1.5, 2.5], B: [16.5, 10.5] }, 'pixel');
    const dda = new PixelGrid('DDA', SIZE, ends, draw);
    const bresenham = new PixelGrid('Bresenham', SIZE, ends, draw);
    const stepper = new Stepper({ start: 8, msPerStep: 450 }, draw);

    function draw(): void {
      const [[x0, y0], [x1, y1]] = ends.map(pixelOf);
      const steep = Math.abs(y1 - y0) > Math.abs(x1 - x0);
      const trueLine = () => outline(ends.map(({ at }) => at));
      const run = (algorithm: 'dda' | 'bresenham') => {
        const image = blankImage(SIZE);
        const steps = recordSteps<LineStep>(image, (color, onStep) =>
          drawLine(image, x0, y0, x1, y1, color, { algorithm, onStep }),
        );
        const index = stepper.stepAmong(steps.length);
        return { ...steps[index], isLast: index === steps.length - 1 };
      };

      const added = run('dda');
      const { x, y, unrounded = 0 } = added.step;
      const sum: Point = steep ? [unrounded + 0.5, y + 0.5] : [x + 0.5, unrounded + 0.5];
      const rounding = explainRounding(added.step, steep ? 'x' : 'y');
      dda.show(added.image, [trueLine(), pixelBox([x, y], 'current'), dot(sum, 0.17)], rounding);

      const { image, step, isLast } = run('bresenham');
      const { decision = 0 } = step;
      const guides = [trueLine(), pixelBox([step.x, step.y], 'current')];
      if (isLast) {
        bresenham.show(image, guides, `decision = ${decision}\nThe line is finished`);
        return;
      }
      // The walk always goes forward along the longer axis, whichever end is A.
      const sideways = Math.sign((x1 - x0) * (y1 - y0)) || 1;
      const ahead = (aside: number): Point => (steep ? [step.x + aside, step.y + 1] : [step.x + 1, step.y + aside]);
      const [midX, midY] = ahead(sideways / 2);
      guides.push(
        pixelBox(ahead(0), 'choice'),
        pixelBox(ahead(sideways), 'choice'),
        dot([midX + 0.5, midY + 0.5], 0.17),
      );
      const verdict = decision > 0 ? 'Above 0: go diagonally' : 'Not above 0: go straight on';
      bresenham.show(image, guides, `decision = ${decision}${decision === 0 ? ', a tie' : ''}\n${verdict}`);
    }

    draw();
    return { figures: [dda.element, bresenham.element], controls: [stepper.element] };
  },
};
