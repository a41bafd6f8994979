import { segmented, select, slider, toggle } from '../shared/controls.js';
import { h } from '../shared/dom.js';
import { ALL_THREADS, type Viewer } from './viewer.js';

const VIEWS = {
  shaded: 'Shaded',
  depth: 'Depth',
  normals: 'Normals',
  'mip-levels': 'Mip levels',
  overdraw: 'Overdraw',
};
const FILTERS = { model: 'The model’s own', nearest: 'Nearest', bilinear: 'Bilinear', trilinear: 'Trilinear' };
const LEGENDS: Record<keyof typeof VIEWS, string> = {
  shaded: '',
  depth: 'White is near and black is far.',
  normals: 'Red faces right, green up and blue the camera.',
  'mip-levels': 'Levels 0 to 5: blue, cyan, green, yellow, red, magenta. Grey has no texture.',
  overdraw: 'Surfaces over each pixel: dark red for one, through yellow to white.',
};

/** Marks a switch for something dark, which needs a light stage behind it. */
function drawsDark(control: HTMLElement): HTMLElement {
  control.classList.add('draws-dark');
  return control;
}

/** How the picture looks. `legend` is told how to read it. */
export function pictureSettings(viewer: Viewer, legend: HTMLElement, turn: HTMLElement): HTMLElement[] {
  return [
    segmented('View', VIEWS, 'shaded', (view) => {
      legend.textContent = LEGENDS[view];
      viewer.setLook({ view });
    }),
    select('Texture filtering', FILTERS, 'model', (filtering) => viewer.setMaterials({ filtering })),
    slider('Exposure', { min: -3, max: 3, step: 0.25, value: 0 }, (stops) => viewer.setExposure(stops)),
    h(
      'div',
      { class: 'pair' },
      toggle('4× MSAA', true, (on) => viewer.setEngine({ samples: on ? 4 : 1 })),
      drawsDark(toggle('Shadows', false, (shadows) => viewer.setLook({ shadows }))),
      toggle('Occlusion', true, (occlusion) => viewer.setLook({ occlusion })),
      toggle('Glass', false, (on) => viewer.setMaterials({ isGlass: on })),
      drawsDark(toggle('Edges', false, (edges) => viewer.setLook({ edges }))),
      toggle('Wireframe', false, (on) => viewer.setLook({ wireframe: on && 'overlay' })),
      turn,
    ),
  ];
}

/** What draws the picture. */
export function engineSettings(viewer: Viewer): HTMLElement[] {
  return [
    segmented('Renderer', { wasm: 'WASM SIMD', js: 'TypeScript' }, 'wasm', (backend) => viewer.setEngine({ backend })),
    toggle('Threads', true, (on) => viewer.setEngine({ threads: on ? ALL_THREADS : 1 })),
  ];
}
