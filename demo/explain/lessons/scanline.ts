import { fillPolygon, type PolygonEdge, type PolygonOptions, type PolygonStep } from 'rastra/2d';
import { segmented } from '../../shared/controls.js';
import { h } from '../../shared/dom.js';
import { handlesAt, PixelGrid } from '../grid.js';
import { dot, outline, spanBox } from '../guides.js';
import type { Lesson } from '../lesson.js';
import { blankImage, SHADOW } from '../palette.js';
import { recordSteps, Stepper } from '../stepper.js';
import { table } from '../table.js';
import { decimal } from '../wording.js';

const SIZE = { width: 26, height: 22 };

export const scanline: Lesson = {
  id: 'scanline',
  name: 'Scanline fill',
  title: 'A polygon, row by row',
  paragraphs: [
    'Every edge first goes into the edge table, under the first row whose pixel centres it crosses. A level edge crosses none, and is left out. As the scanline moves down, edges pass from there into the active edge table, and leave it at their lower end.',
    'The active edges are kept in order from left to right, and each moves by its own Δx from one row to the next. The pixels between them are filled in spans. A centre exactly on an edge is filled at a span’s left end, but not at its right. Even-odd fills between every other pair; non-zero adds up the edges’ directions, and fills wherever the sum is not 0.',
  ],
  challenge:
    'Go back to the first step for the whole edge table. Switch the fill rule and watch the middle of the star. Then untangle it into a pentagon.',
  sources: ['src/2d/polygon.ts'],

  build() {
    const vertices = handlesAt({ A: [12, 2], B: [20, 20.5], C: [2, 10.5], D: [24, 6], E: [7, 20] }, 0.5);
    const grid = new PixelGrid('Scanline fill', SIZE, vertices, draw);
    const stepper = new Stepper({ start: 7, msPerStep: 450 }, draw);
    const tables = h('div');
    let fillRule: PolygonOptions['fillRule'] = 'evenodd';
    const rules = segmented('Fill rule', { evenodd: 'Even-odd', nonzero: 'Non-zero' }, 'evenodd', (rule) => {
      fillRule = rule;
      draw();
    });

    function nameOf({ top, bottom }: PolygonEdge): string {
      return [top, bottom].map((end) => vertices.find(({ at }) => at === end)?.name).join('');
    }

    function showTables(active: PolygonEdge[], waiting: PolygonEdge[]): void {
      const motion = ({ x, xPerRow, winding }: PolygonEdge) => [decimal(x), decimal(xPerRow), winding > 0 ? '↓' : '↑'];
      const activeRows = active.map((edge) => [nameOf(edge), edge.endRow - 1, ...motion(edge)]);
      const waitingRows = waiting.map((edge) => [nameOf(edge), edge.firstRow, ...motion(edge)]);
      tables.replaceChildren(
        table('Active edge table', ['Edge', 'To row', 'x', 'Δx', 'Way'], activeRows),
        table('Edge table', ['Edge', 'From row', 'x', 'Δx', 'Way'], waitingRows),
      );
    }

    function draw(): void {
      const points = vertices.map(({ at }) => at);
      const [before, image] = [blankImage(SIZE), blankImage(SIZE)];
      fillPolygon(before, [points], SHADOW, { fillRule });
      const steps = recordSteps<PolygonStep>(image, (color, onStep) =>
        fillPolygon(image, [points], color, { fillRule, onStep }),
      );
      // The first step comes before any row, with every edge still in the edge table.
      const index = stepper.stepAmong(1 + steps.length);
      if (index === 0) {
        const first = steps.at(0)?.step;
        showTables([], first ? [...first.activeEdges, ...first.edgeTable] : []);
        grid.show(before, [outline(points)], first ? 'The edge table is built' : 'The polygon crosses no row');
        return;
      }

      const current = steps[index - 1];
      const { y, activeEdges, edgeTable, spans } = current.step;
      showTables(activeEdges, edgeTable);
      const guides = [
        outline(points),
        spanBox({ y, left: 0, right: SIZE.width }, 'band'),
        ...activeEdges.map(({ top, bottom }) => outline([top, bottom], 'current')),
        ...activeEdges.map(({ x }) => dot([x, y + 0.5], 0.24)),
      ];
      const filled = spans.map(({ left, right }) => `${left}–${right - 1}`).join(', ');
      grid.show(current.image, guides, `Row ${y}: fill ${filled || 'nothing'}`);
    }

    draw();
    return { figures: [grid.element], controls: [stepper.element], aside: h('div', {}, rules, tables) };
  },
};
