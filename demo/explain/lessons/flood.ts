import { drawCircle, drawLine, floodFill, type Span } from 'rastra/2d';
import { segmented } from '../../shared/controls.js';
import { h } from '../../shared/dom.js';
import { stacksOf } from '../flood-stack.js';
import { handlesAt, PixelGrid, pixelOf } from '../grid.js';
import { spanBox } from '../guides.js';
import type { Lesson } from '../lesson.js';
import { blankImage, TEAL } from '../palette.js';
import { recordSteps, Stepper } from '../stepper.js';
import { table } from '../table.js';

const SIZE = { width: 32, height: 20 };

export const flood: Lesson = {
  id: 'flood',
  name: 'Flood fill',
  title: 'The paint bucket',
  paragraphs: [
    'Flood fill knows nothing of shapes. It starts at a seed, and repaints every connected pixel that has the seed’s colour.',
    'It paints a whole span of a row at once, and pushes that span on a stack, shown dashed. Then it takes the top one off, and looks along the rows above and below it for more. When the stack is empty, the region is full.',
  ],
  challenge: 'Let it spread to 8 neighbours. The paint slips between wall pixels that touch only at a corner.',
  sources: ['src/2d/flood.ts'],

  build() {
    const seed = handlesAt({ Seed: [9.5, 10.5] }, 'pixel')[0];
    const corners = handlesAt({ A: [2.5, 3.5], B: [27.5, 1.5], C: [29.5, 16.5], D: [5.5, 18.5] }, 'pixel');
    const grid = new PixelGrid('Flood fill', SIZE, [...corners, seed], draw);
    const stepper = new Stepper({ start: 13, msPerStep: 200 }, draw);
    const tables = h('div');
    let connectivity: 4 | 8 = 4;
    const neighbours = segmented('Spread to', { 4: '4 neighbours', 8: '8 neighbours' }, '4', (count) => {
      connectivity = count === '8' ? 8 : 4;
      draw();
    });

    function draw(): void {
      const image = blankImage(SIZE);
      const walls = corners.map(pixelOf);
      for (const [i, from] of walls.entries()) drawLine(image, ...from, ...walls[(i + 1) % walls.length], TEAL);
      drawCircle(image, 18, 9, 4, TEAL);
      const steps = recordSteps<Span>(image, (color, onStep) =>
        floodFill(image, ...pixelOf(seed), color, { connectivity, onStep }),
      );
      const spans = steps.map(({ step }) => step);
      // In a last step, the spans that are left come off the stack and find nothing more.
      const index = stepper.stepAmong(steps.length + 1);
      const span = spans.at(index);
      const { taken, stack = [] } = stacksOf(spans, connectivity).at(index) ?? {};
      const painted = spans.slice(0, index + 1).reduce((sum, { left, right }) => sum + right - left, 0);
      const guides = stack.map((waiting) => spanBox(waiting, waiting === span ? 'current' : 'choice'));
      const source = taken ? `beside row ${taken.y}` : 'from the seed';
      const action = span ? `Row ${span.y}: fill ${columnsOf(span)}, ${source}` : 'The stack is empty: all is filled';
      grid.show(steps.at(index)?.image ?? image, guides, `${action}\nPixels painted: ${painted}`);
      const rows = stack.map((waiting) => [waiting.y, columnsOf(waiting)]).reverse();
      tables.replaceChildren(table('The stack, top first', ['Row', 'Columns'], rows));
    }

    draw();
    return { figures: [grid.element], controls: [stepper.element], aside: h('div', {}, neighbours, tables) };
  },
};

const columnsOf = ({ left, right }: Span): string => `${left}–${right - 1}`;
