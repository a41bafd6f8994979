import { type Color, createImage, fillRect, type Image, type Point } from 'rastra/2d';
import { toggle } from '../../shared/controls.js';
import { handlesAt, PixelGrid } from '../grid.js';
import type { Lesson } from '../lesson.js';
import { GOLD, ROSE, SHADOW, TEAL } from '../palette.js';
import { createQuadPainter, distancesOf, NOT_CONVEX } from '../quad.js';
import { Stepper } from '../stepper.js';

const SIZE = { width: 84, height: 96 };
const TILE = 8;
const REPEATS: Point = [3, 24];
const STEPS = 64;
/** For mipmap levels 1, 2 and 3. */
const LEVEL_COLORS = [TEAL, ROSE, GOLD];

const FILTERS = [
  { filter: 'nearest', title: 'Nearest', cost: '1 texel a pixel' },
  { filter: 'bilinear', title: 'Bilinear', cost: '4 texels a pixel' },
  { filter: 'trilinear', title: 'Trilinear', cost: 'Up to 8, from 2 levels' },
] as const;

export const filtering: Lesson = {
  id: 'filtering',
  name: 'Filtering',
  title: 'Nearest, bilinear, trilinear',
  paragraphs: [
    'A pixel rarely lands on the centre of a texel. Nearest takes the closest one, which is blocky up close. Bilinear blends the four around it, which is smooth.',
    'Far away, one pixel spans many texels, and both filters miss most of them: the floor breaks into false patterns. Trilinear keeps mipmaps, copies of the texture at half, a quarter and an eighth of its size, and blends the two whose texels are nearest to a pixel in size.',
  ],
  challenge: 'Press Play to walk forward, and watch the far end flicker. Only trilinear stays calm.',
  sources: ['src/backend/js/sampler.ts', 'src/backend/js/image.ts'],

  async build({ createRasterizer }) {
    const rasterizer = await createRasterizer(SIZE);
    const paint = createQuadPainter(rasterizer);
    const handles = handlesAt({ A: [37, 12], B: [47, 12], C: [81, 90], D: [3, 90] }, 1);
    const tile = createTile();
    const panes = FILTERS.map(({ filter, title, cost }) => ({
      cost,
      grid: new PixelGrid(title, SIZE, handles, draw),
      texture: rasterizer.createTexture({ ...tile, filter }),
    }));
    const trilinear = panes[2].texture;
    const mipmaps = LEVEL_COLORS.map((color, i) => createSquare(TILE >> (i + 1), color).data);
    const tinted = rasterizer.createTexture({ ...tile, filter: 'trilinear', mipmaps });
    const stepper = new Stepper({ start: 0, msPerStep: 70 }, draw);
    const levels = toggle('Tint mipmaps: teal ½, red ¼, gold ⅛', false, (on) => {
      panes[2].texture = on ? tinted : trilinear;
      draw();
    });

    function draw(): void {
      const corners = handles.map(({ at }) => at);
      const distances = distancesOf(corners);
      const offset: Point = [0, (-2 * stepper.stepAmong(STEPS)) / STEPS];
      for (const { grid, texture, cost } of panes) {
        grid.show(paint({ corners, distances, texture, repeats: REPEATS, offset }), [], distances ? cost : NOT_CONVEX);
      }
    }

    draw();
    return { figures: panes.map(({ grid }) => grid.element), controls: [stepper.element, levels] };
  },
};

function createSquare(size: number, color: Color): Image {
  const image = createImage(size, size);
  fillRect(image, 0, 0, size, size, color);
  return image;
}

function createTile(): Image {
  const tile = createSquare(TILE, SHADOW);
  for (const corner of [0, TILE / 2]) fillRect(tile, corner, corner, TILE / 2, TILE / 2, [0.96, 0.94, 0.88, 1]);
  return tile;
}
