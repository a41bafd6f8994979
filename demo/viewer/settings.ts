import { segmented, select, toggle } from '../shared/controls.js';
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

/** How the picture looks. `legend` is told how to read it. */
export function pictureSettings(viewer: Viewer, legend: HTMLElement, turn: HTMLElement): HTMLElement[] {
  return [
    segmented('View', VIEWS, 'shaded', (view) => {
      legend.textContent = LEGENDS[view];
      viewer.setLook({ view });
    }),
    select('Texture filtering', FILTERS, 'model', (filtering) => viewer.setFiltering(filtering)),
    h(
      'div',
      { class: 'pair' },
      toggle('4× MSAA', true, (on) => viewer.setEngine({ samples: on ? 4 : 1 })),
      toggle('Shadows', false, (shadows) => viewer.setLook({ shadows })),
      toggle('Wireframe', false, (on) => viewer.setLook({ wireframe: on && 'overlay' })),
      turn,
    ),
  ];
}

/** What draws the picture. */
export function engineSettings(viewer: Viewer): HTMLElement[] {
  return [
    segmented('Back end', { wasm: 'WASM SIMD', js: 'TypeScript' }, 'wasm', (backend) => viewer.setEngine({ backend })),
    toggle('Threads', true, (on) => viewer.setEngine({ threads: on ? ALL_THREADS : 1 })),
  ];
}

/** Starts the first of a model's animations, and offers the others. */
export function animationSettings(viewer: Viewer, names: string[], playing: boolean): HTMLElement[] {
  if (names.length === 0) return [];
  const labels = Object.fromEntries(names.map((name, index) => [index, name || `Animation ${index + 1}`]));
  viewer.setAnimation(0);
  viewer.setPlaying(playing);
  return [
    select<string>('Animation', { ...labels, rest: 'Rest pose' }, '0', (key) =>
      viewer.setAnimation(key === 'rest' ? undefined : Number(key)),
    ),
    toggle('Play', playing, (on) => viewer.setPlaying(on)),
  ];
}
