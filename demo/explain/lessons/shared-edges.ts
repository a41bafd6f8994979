import { type EdgeRule, fillRect, fillTriangle, sampleTriangle, type Triangle } from 'rastra/2d';
import { handlesAt, PixelGrid } from '../grid.js';
import { dot, outline } from '../guides.js';
import type { Lesson } from '../lesson.js';
import { blankImage, GOLD, ROSE, TEAL } from '../palette.js';

const SIZE = { width: 16, height: 14 };

export const sharedEdges: Lesson = {
  id: 'shared-edges',
  name: 'Shared edges',
  title: 'Who owns an edge?',
  paragraphs: [
    'The dots are pixel centres that lie exactly on the edge between two triangles. If neither drew them, the mesh would have cracks. If both did, a see-through surface would have a seam. A rule must give each to just one.',
    'Under the top-left rule, which Direct3D and rastra’s pipeline follow, a triangle keeps its left edges and a flat top. Under the off-screen point rule, an edge goes to the triangle on the same side of it as (−1, −1), just beyond the picture’s top left corner. They can disagree, but neither leaves a gap.',
  ],
  challenge: 'Put B and C in one row, and then in one column. Can you find an edge on which the rules agree?',
  sources: ['src/2d/triangle.ts'],

  build() {
    const vertices = handlesAt({ A: [1.5, 2.5], B: [12.5, 2.5], C: [3.5, 11.5], D: [14.5, 12.5] }, 'pixel');
    const topLeft = new PixelGrid('Top-left rule', SIZE, vertices, draw);
    const offscreen = new PixelGrid('Off-screen point rule', SIZE, vertices, draw);

    function drawUnder(edgeRule: EdgeRule, grid: PixelGrid): void {
      const [a, b, c, d] = vertices.map(({ at }) => at);
      // Both list first the vertex opposite BC.
      const gold: Triangle = [a, b, c];
      const teal: Triangle = [d, b, c];
      const image = blankImage(SIZE);
      fillTriangle(image, gold, GOLD, { edgeRule });
      fillTriangle(image, teal, TEAL, { edgeRule });

      const guides = [outline(gold), outline(teal)];
      const counts = { gold: 0, teal: 0, twice: 0 };
      for (let y = 0.5; y < SIZE.height; y++) {
        for (let x = 0.5; x < SIZE.width; x++) {
          const [inGold, inTeal] = [gold, teal].map((triangle) => sampleTriangle(triangle, x, y, edgeRule));
          if (inGold?.covered && inTeal?.covered) {
            fillRect(image, x - 0.5, y - 0.5, 1, 1, ROSE);
            counts.twice++;
          }
          const isBetweenBAndC = inGold?.edgeValues[0] === 0 && inGold.edgeValues[1] > 0 && inGold.edgeValues[2] > 0;
          if (!isBetweenBAndC) continue;
          guides.push(dot([x, y], 0.17));
          if (inGold.covered) counts.gold++;
          if (inTeal?.covered) counts.teal++;
        }
      }
      const overlap = `Drawn twice: ${counts.twice}${counts.twice ? ', as the mesh is folded' : ''}`;
      grid.show(image, guides, `On BC: ${counts.gold} gold, ${counts.teal} teal\n${overlap}`);
    }

    function draw(): void {
      drawUnder('top-left', topLeft);
      drawUnder('offscreen-point', offscreen);
    }

    draw();
    return { figures: [topLeft.element, offscreen.element] };
  },
};
