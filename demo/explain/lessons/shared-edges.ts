import { type EdgeRule, fillRect, fillTriangle, type Point, sampleTriangle, type Triangle } from 'rastra/2d';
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
      const gold: Triangle = [a, b, c];
      const teal: Triangle = [d, b, c];
      const image = blankImage(SIZE);
      fillTriangle(image, gold, GOLD, { edgeRule });
      fillTriangle(image, teal, TEAL, { edgeRule });

      const guides = [outline(gold), outline(teal)];
      const counts = { gold: 0, teal: 0, neither: 0, twice: 0 };
      for (let y = 0.5; y < SIZE.height; y++) {
        for (let x = 0.5; x < SIZE.width; x++) {
          const [inGold, inTeal] = [gold, teal].map((triangle) => sampleTriangle(triangle, x, y, edgeRule));
          if (inGold?.covered && inTeal?.covered) {
            fillRect(image, x - 0.5, y - 0.5, 1, 1, ROSE);
            counts.twice++;
          }
          if (!isBetween([x, y], b, c)) continue;
          guides.push(dot([x, y], 0.17));
          if (inGold?.covered) counts.gold++;
          if (inTeal?.covered) counts.teal++;
          if (!inGold?.covered && !inTeal?.covered) counts.neither++;
        }
      }
      const lines = [
        `On BC: ${counts.gold} gold, ${counts.teal} teal${counts.neither ? `, ${counts.neither} neither` : ''}`,
        `Drawn twice: ${counts.twice}`,
      ];
      const [goldSide, tealSide] = [a, d].map((vertex) => sideOf(vertex, b, c));
      if (goldSide === 0) lines.push('Gold is flat, so it draws nothing');
      if (tealSide === 0) lines.push('Teal is flat, so it draws nothing');
      if (goldSide * tealSide > 0) lines.push('The mesh is folded over BC');
      grid.show(image, guides, lines.join('\n'));
    }

    function draw(): void {
      drawUnder('top-left', topLeft);
      drawUnder('offscreen-point', offscreen);
    }

    draw();
    return { figures: [topLeft.element, offscreen.element] };
  },
};

/** 1 or -1 for the two sides of the line through `from` and `to`, and 0 on it. */
function sideOf([x, y]: Point, from: Point, to: Point): number {
  return Math.sign((to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]));
}

/** Whether a point is on an edge, and is not one of its ends. */
function isBetween([x, y]: Point, from: Point, to: Point): boolean {
  return sideOf([x, y], from, to) === 0 && (x - from[0]) * (x - to[0]) + (y - from[1]) * (y - to[1]) < 0;
}
