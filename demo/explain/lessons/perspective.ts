import { createImage, fillRect, type Image } from 'rastra/2d';
import { toggle } from '../../shared/controls.js';
import { handlesAt, PixelGrid } from '../grid.js';
import { outline } from '../guides.js';
import type { Lesson } from '../lesson.js';
import { GOLD, SHADOW } from '../palette.js';
import { createQuadPainter, distancesOf, NOT_CONVEX } from '../quad.js';

const SIZE = { width: 192, height: 160 };

export const perspective: Lesson = {
  id: 'perspective',
  name: 'Perspective',
  title: 'Why textures need a divide',
  paragraphs: [
    'This chessboard is two triangles. Affine texturing spreads the texture evenly over each as it lies on the screen. But far squares should be smaller than near ones, so the board creases along the diagonal, as floors did on the first PlayStation.',
    'What does change evenly across the screen is u/w, v/w and 1/w, where w is the distance in front of the camera. So a rasterizer interpolates those three, and divides at each pixel to get u and v back. rastra does that to the barycentric weights, which then serve for u, v and all else.',
  ],
  challenge: 'Make the board a parallelogram. Every corner is then equally far away, and the two pictures agree.',
  sources: ['src/backend/js/interpolate.ts'],

  async build({ createRasterizer }) {
    const rasterizer = await createRasterizer({ ...SIZE, samples: 4 });
    const paint = createQuadPainter(rasterizer);
    const texture = rasterizer.createTexture({ ...createChessboard(), wrap: 'clamp' });
    const handles = handlesAt({ A: [62, 26], B: [130, 26], C: [182, 144], D: [10, 144] }, 2);
    const affine = new PixelGrid('Affine', SIZE, handles, draw);
    const correct = new PixelGrid('Perspective-correct', SIZE, handles, draw);
    let showsTriangles = true;
    const triangles = toggle('Show the two triangles', showsTriangles, (on) => {
      showsTriangles = on;
      draw();
    });

    function draw(): void {
      const corners = handles.map(({ at }) => at);
      const distances = distancesOf(corners);
      const guides = () => (showsTriangles ? [outline(corners), outline([corners[0], corners[2]], 'current')] : []);
      const listed = distances?.map((w, i) => `${handles[i].name} ${w.toFixed(1)}`).join(', ');
      affine.show(paint({ corners, texture }), guides(), 'w is taken as 1 everywhere');
      correct.show(paint({ corners, distances, texture }), guides(), listed ? `w: ${listed}` : NOT_CONVEX);
    }

    draw();
    return { figures: [affine.element, correct.element], controls: [triangles] };
  },
};

function createChessboard(): Image {
  const square = 16;
  const board = createImage(8 * square, 8 * square);
  for (let y = 0; y < 8; y++) {
    for (let x = 0; x < 8; x++) fillRect(board, x * square, y * square, square, square, (x + y) % 2 ? SHADOW : GOLD);
  }
  return board;
}
