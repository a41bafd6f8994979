import type { yardstick } from '../../bench/workloads/index.js';
import { h } from '../shared/dom.js';
import { Chart } from './chart.js';

export const WORKLOADS: Record<keyof typeof yardstick, [title: string, description: string]> = {
  model: ['Lit model', '70,400 triangles, three maps'],
  textured: ['Textures', 'A corridor, filtered trilinearly'],
  blend: ['Blending', '2,000 translucent sprites'],
  shader: ['Heavy shader', 'A ray-marched distance field'],
  fill: ['Fill rate', 'Eight full-screen layers'],
  draws: ['Draw calls', '2,000 draws of 200 triangles'],
  'model-msaa': ['Antialiasing', 'The lit model with 4× MSAA'],
  dense: ['Tiny triangles', 'A million, about a pixel each'],
};

export interface Card {
  element: HTMLElement;
  title: string;
  picture: HTMLCanvasElement;
  button: HTMLButtonElement;
  chart: Chart;
}

/** One workload: its picture, its chart and a button to race it alone. */
export function createCard(workload: string, [title, description]: [string, string], onRace: () => void): Card {
  const picture = h('canvas', { role: 'img', 'aria-label': description, width: 16, height: 9 });
  const chart = new Chart(title);
  const button = h('button', { type: 'button', 'aria-label': `Race: ${title}`, onclick: onRace }, 'Race');
  const element = h(
    'section',
    { class: 'panel card', 'data-workload': workload },
    picture,
    h('header', {}, h('div', {}, h('h2', {}, title), h('p', { class: 'note' }, description)), button),
    chart.element,
  );
  return { element, title, picture, button, chart };
}
