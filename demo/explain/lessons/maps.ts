import type { Image, Rasterizer } from 'rastra';
import {
  AmbientLight,
  createSphere,
  DirectionalLight,
  Mesh,
  OrthographicCamera,
  PhongMaterial,
  SceneNode,
  SceneRenderer,
} from 'rastra/scene';
import { slider } from '../../shared/controls.js';
import { h } from '../../shared/dom.js';
import { handlesAt, PixelGrid } from '../grid.js';
import type { Lesson } from '../lesson.js';
import { NIGHT } from '../palette.js';
import { createPlanetMaps } from '../planet.js';
import { createQuadPainter } from '../quad.js';
import { Stepper } from '../stepper.js';

const SIZE = { width: 560, height: 480 };
const THUMBNAIL = { width: 256, height: 128 };

const STAGES = [
  'No maps: a smooth grey ball',
  'The diffuse map gives it colour',
  'The normal map raises mountains',
  'The specular map dulls the land',
];

export const maps: Lesson = {
  id: 'maps',
  name: 'Lighting',
  title: 'A ball becomes a planet',
  paragraphs: [
    'A surface is brightest where its normal points at the light, and has a highlight where the normal lies halfway between the light and the eye. Maps let the terms of that sum change from pixel to pixel.',
    'The diffuse map sets the colour. The normal map tilts the normal, with red for east and green for north, so that slopes catch the light. The specular map says what is shiny. Not one triangle moves: the outline is still a perfect circle.',
  ],
  challenge:
    'Press Play to add the maps one by one. Then drag the sun to one side, where low light shows the mountains best.',
  sources: ['src/scene/materials/phong.glsl', 'src/scene/materials/surface.frag.glsl'],

  async build({ createRasterizer }) {
    const renderer = new SceneRenderer(await createRasterizer({ ...SIZE, samples: 4, backend: 'wasm' }));
    const { diffuse, normal, specular } = createPlanetMaps();
    const thumbnails = createThumbnails(await createRasterizer(THUMBNAIL), {
      Diffuse: diffuse,
      Normal: normal,
      Specular: specular,
    });
    const additions = [
      { color: [0.5, 0.5, 0.5], specular: [0.55, 0.5, 0.42], shininess: 40 },
      { color: [1, 1, 1], colorMap: { image: diffuse } },
      { normalMap: { image: normal } },
      { specularMap: { image: specular } },
    ];
    const materials = STAGES.map((_, stage) => new PhongMaterial(Object.assign({}, ...additions.slice(0, stage + 1))));

    const planet = new Mesh({ shape: createSphere({ radius: 1, segments: 96 }), material: materials[0] });
    const light = new DirectionalLight({ intensity: 1.25 });
    const scene = new SceneNode();
    scene.add(planet, light, new AmbientLight({ color: [0.5, 0.65, 1], intensity: 0.05 }));
    const camera = new OrthographicCamera({ height: 2.3, position: [0, 0, 4] });

    const sun = handlesAt({ Sun: [110, 100] }, 10)[0];
    const grid = new PixelGrid('One sphere, one light', SIZE, [sun], draw);
    const stepper = new Stepper({ start: STAGES.length - 1, msPerStep: 1400 }, draw);
    const turn = slider('Turn the planet', { min: -180, max: 180, value: 0 }, (degrees) => {
      planet.rotation = [0, 0, 0, 1];
      planet.rotate([0, 1, 0], degrees);
      draw();
    });

    function draw(): void {
      const stage = stepper.stepAmong(STAGES.length);
      planet.material = materials[stage];
      // The sun moves over a dome: in front of the planet at the picture's middle, and behind it in the corners.
      const x = (2 * sun.at[0] - SIZE.width) / SIZE.height;
      const y = 1 - (2 * sun.at[1]) / SIZE.height;
      light.position = [x, y, 1.4 - 0.8 * (x * x + y * y)];
      light.lookAt([0, 0, 0]);
      renderer.render(scene, camera, { background: NIGHT });
      grid.show(renderer.readPixels(), [], STAGES[stage]);
      for (const [i, thumbnail] of thumbnails.entries()) thumbnail.classList.toggle('unused', i >= stage);
    }

    draw();
    const aside = h('div', { class: 'thumbnails' }, ...thumbnails);
    return { figures: [grid.element], controls: [stepper.element, turn], aside };
  },
};

function createThumbnails(rasterizer: Rasterizer, images: Record<string, Image>): HTMLElement[] {
  const paint = createQuadPainter(rasterizer);
  const { width, height } = THUMBNAIL;
  return Object.entries(images).map(([title, image]) => {
    const grid = new PixelGrid(title, THUMBNAIL);
    const texture = rasterizer.createTexture(image);
    grid.show(
      paint({
        texture,
        corners: [
          [0, 0],
          [width, 0],
          [width, height],
          [0, height],
        ],
      }),
    );
    return grid.element;
  });
}
