import { type Color, fillRect, sampleTriangle, type Triangle, type TriangleSample } from 'rastra/2d';
import { segmented } from '../../shared/controls.js';
import { h } from '../../shared/dom.js';
import { handlesAt, PixelGrid } from '../grid.js';
import { outline } from '../guides.js';
import type { Lesson } from '../lesson.js';
import { blankImage, mix, NIGHT, ROSE, TEAL } from '../palette.js';
import { table } from '../table.js';
import { decimal, isOnOutline } from '../wording.js';

const SIZE = { width: 24, height: 20 };
/** In the order of the vertices opposite. */
const EDGES = ['BC', 'CA', 'AB'];

export const edgeFunctions: Lesson = {
  id: 'edge-functions',
  name: 'Triangles',
  title: 'Edge functions and barycentrics',
  paragraphs: [
    'An edge function is zero along one edge, positive on the triangle’s side of it, and negative on the other. A pixel is inside when all three are positive at its centre. Exactly on an edge, the top-left rule decides: only a left edge or a level top one counts as inside. No pixel depends on another, so many can be tested at once.',
    'Each value is also twice the area of the triangle that P makes with that edge. Divide by their sum, and you have the barycentric weights: how much of each vertex there is at P. Here they mix red, green and blue; in 3D they mix depths, normals and texture coordinates.',
  ],
  challenge:
    'Show one edge’s function: teal is positive, and red negative. Drag P across it and watch the sign change.',
  sources: ['src/2d/edge-function.ts', 'src/2d/triangle.ts'],

  build() {
    const vertices = handlesAt({ A: [10, 2], B: [22, 13], C: [2, 18] }, 0.5);
    const probe = handlesAt({ P: [11.5, 10.5] }, 'pixel')[0];
    const grid = new PixelGrid('Three tests for each pixel', SIZE, [...vertices, probe], draw);
    const aside = h('div');
    let shownEdge = -1;
    const views = segmented('Show', { all: 'Weights', BC: 'BC', CA: 'CA', AB: 'AB' }, 'all', (name) => {
      shownEdge = EDGES.indexOf(name);
      draw();
    });

    function colorOf({ covered, barycentrics }: TriangleSample): Color {
      if (shownEdge < 0) return covered ? [...(barycentrics.map(Math.sqrt) as [number, number, number]), 1] : NIGHT;
      const weight = barycentrics[shownEdge];
      return mix(NIGHT, weight < 0 ? ROSE : TEAL, Math.min(Math.sqrt(Math.abs(weight)), 1));
    }

    function draw(): void {
      const triangle: Triangle = [vertices[0].at, vertices[1].at, vertices[2].at];
      const image = blankImage(SIZE);
      for (let y = 0; y < SIZE.height; y++) {
        for (let x = 0; x < SIZE.width; x++) {
          const sample = sampleTriangle(triangle, x + 0.5, y + 0.5);
          if (sample) fillRect(image, x, y, 1, 1, colorOf(sample));
        }
      }
      const guides = [outline(triangle), ...triangle.map((vertex) => outline([vertex, probe.at], 'choice'))];
      const sample = sampleTriangle(triangle, ...probe.at);
      grid.show(image, guides, sample ? verdictOn(sample) : 'The triangle has no area');
      const values = sample?.edgeValues.map((value, i) => [
        EDGES[i],
        decimal(value),
        ['−', '0', '+'][Math.sign(value) + 1],
      ]);
      const weights = sample?.barycentrics.map((weight, i) => [
        vertices[i].name,
        ['red', 'green', 'blue'][i],
        decimal(weight, 3),
      ]);
      aside.replaceChildren(
        table('Edge functions at P', ['Edge', 'Value', 'Sign'], values ?? []),
        table('Barycentrics at P', ['Vertex', 'Colour', 'Weight'], weights ?? []),
      );
    }

    draw();
    return { figures: [grid.element], controls: [views], aside };
  },
};

function verdictOn(sample: TriangleSample): string {
  const { covered, edgeValues, ownsEdge } = sample;
  const verdict = `P is ${covered ? 'inside' : 'outside'}`;
  if (!isOnOutline(sample)) return verdict;
  // At a vertex P is on two edges, and one that is not owned is enough to leave it out.
  const deciding = EDGES.filter((_, i) => edgeValues[i] === 0 && ownsEdge[i] === covered).join(' and ');
  return `${verdict}, by the top-left rule:\nit is on ${deciding}, ${covered ? 'at the left or top' : 'at the right or bottom'}`;
}
