import type { Rasterizer } from 'rastra';
import { type Point, sampleTriangle, type Triangle } from 'rastra/2d';
import { pixelHistory } from 'rastra/debug';
import { handlesAt, PixelGrid, pixelOf } from '../grid.js';
import { dot, outline } from '../guides.js';
import type { Lesson } from '../lesson.js';
import { GOLD, NIGHT } from '../palette.js';
import { clipPosition } from '../quad.js';
import { isOnOutline } from '../wording.js';

const SIZE = { width: 11, height: 9 };

/** Where the pipeline's samples are, from a pixel's top left corner. */
const CENTRE: Point[] = [[4 / 8, 4 / 8]];
const ROTATED_GRID: Point[] = [
  [3 / 8, 7 / 8],
  [7 / 8, 5 / 8],
  [1 / 8, 3 / 8],
  [5 / 8, 1 / 8],
];

const SHADERS = {
  vertex: `#version 300 es
    uniform vec4 corners[3];
    void main() { gl_Position = corners[gl_VertexID]; }`,
  fragment: `#version 300 es
    precision highp float;
    uniform vec4 paint;
    out vec4 color;
    void main() { color = paint; }`,
};

export const msaa: Lesson = {
  id: 'msaa',
  name: 'Antialiasing',
  title: 'Four samples in every pixel',
  paragraphs: [
    'With one sample at its centre, a pixel is all in or all out, and edges turn into stairs. Multisample antialiasing (MSAA) tests four points in each pixel, and averages them at the end. The shader still runs only once for each pixel of a triangle, which keeps it cheap.',
    'The four points form a tilted square, so that no two share a row or a column. An edge that is nearly level then crosses them one at a time, and gets every shade in between.',
  ],
  challenge:
    'Squeeze the triangle into a sliver. With one sample it falls apart much sooner. Move P to inspect a pixel.',
  sources: ['src/backend/js/triangle.ts'],

  async build({ createRasterizer }) {
    const vertices = handlesAt({ A: [1, 1.25], B: [10.25, 2.75], C: [3.5, 8.25] }, 1 / 8);
    const probe = handlesAt({ P: [6.5, 5.5] }, 'pixel')[0];
    const panes = [
      createPane('One sample', await createRasterizer({ ...SIZE, samples: 1 }), CENTRE),
      createPane('4× MSAA', await createRasterizer({ ...SIZE, samples: 4 }), ROTATED_GRID),
    ];

    function createPane(title: string, rasterizer: Rasterizer, pattern: Point[]) {
      const grid = new PixelGrid(title, SIZE, [...vertices, probe], draw);
      return { grid, rasterizer, pattern, program: rasterizer.createProgram(SHADERS) };
    }

    function draw(): void {
      const triangle: Triangle = [vertices[0].at, vertices[1].at, vertices[2].at];
      const uniforms = { corners: triangle.flatMap((vertex) => clipPosition(vertex, SIZE)), paint: GOLD };
      const [x, y] = pixelOf(probe);
      for (const { grid, rasterizer, pattern, program } of panes) {
        const { fragments } = pixelHistory(rasterizer, x, y, () => {
          rasterizer.clear({ color: NIGHT });
          rasterizer.draw({ program, uniforms, count: 3, cull: 'none' });
        });
        const coverage = fragments.at(0)?.coverage ?? 0;
        const covered = pattern.filter((_, sample) => coverage & (1 << sample)).length;
        const samples = pattern.map((offset) => sampleTriangle(triangle, x + offset[0], y + offset[1]));
        const ties = samples.filter((sample) => sample && isOnOutline(sample)).length;
        const rule = ties > 0 ? `\n${ties} on an edge: the top-left rule decides` : '';
        const readout = `Samples covered in P: ${covered} of ${pattern.length}\nSo it is ${(100 * covered) / pattern.length}% gold${rule}`;
        grid.show(rasterizer.readPixels(), [outline(triangle), ...sampleDots(triangle, pattern)], readout);
      }
    }

    draw();
    return { figures: panes.map(({ grid }) => grid.element) };
  },
};

function sampleDots(triangle: Triangle, pattern: Point[]): SVGElement[] {
  const dots = [];
  for (let y = 0; y < SIZE.height; y++) {
    for (let x = 0; x < SIZE.width; x++) {
      for (const offset of pattern) {
        const at: Point = [x + offset[0], y + offset[1]];
        dots.push(sampleTriangle(triangle, ...at)?.covered ? dot(at, 0.085, 'covered') : dot(at, 0.045, 'missed'));
      }
    }
  }
  return dots;
}
