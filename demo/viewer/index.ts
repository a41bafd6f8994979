// The viewer's page: a stage with the picture, and a panel of settings.
import { toggle } from '../shared/controls.js';
import { h, intro, prefersReducedMotion } from '../shared/dom.js';
import type { View } from '../shared/view.js';
import { createOpener } from './opener.js';
import { createReadout } from './readout.js';
import { animationSettings, engineSettings, pictureSettings } from './settings.js';
import { defaultSubject, type Subject } from './subject.js';
import { Viewer } from './viewer.js';
import './viewer.css';

const PITCH = 'Your processor is drawing every pixel. Drop in a glTF, OBJ, STL or PLY model of your own.';
const HINT =
  'Drag or use the arrow keys to orbit. Add Shift or a second finger to pan. Scroll, pinch or press + and − to zoom. ' +
  'Your files stay on your device.';

function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function listWarnings(warnings: string[]): HTMLElement[] {
  if (warnings.length === 0) return [];
  const summary = h('summary', {}, warnings.length === 1 ? '1 warning' : `${warnings.length} warnings`);
  return [
    h('details', { class: 'note', open: true }, summary, h('ul', {}, ...warnings.map((text) => h('li', {}, text)))),
  ];
}

export function mount(root: HTMLElement): View {
  const first = defaultSubject();
  const canvas = h('canvas', { tabindex: 0, 'aria-labelledby': 'subject-name', 'aria-describedby': 'viewer-hint' });
  const name = h('p', { id: 'subject-name' }, first.name);
  const legend = h('p', { class: 'legend' });
  const stage = h('div', { class: 'stage' }, canvas, name, legend);
  const aboutModel = h('div', { class: 'about-model' });
  const readout = createReadout();
  const turn = toggle('Turn', !prefersReducedMotion(), (on) => viewer.setTurning(on));
  const turnSwitch = turn.control as HTMLInputElement;

  const viewer = new Viewer(canvas, first, {
    onFrame: readout.show,
    onTakeOver: () => {
      turnSwitch.checked = false;
    },
  });

  function show(subject: Subject): void {
    viewer.show(subject);
    name.textContent = subject.name;
    stage.classList.add('bright');
    const { animations = [], warnings = [] } = subject.model ?? {};
    const names = animations.map((animation) => animation.name);
    aboutModel.replaceChildren(...animationSettings(viewer, names, !prefersReducedMotion()), ...listWarnings(warnings));
  }

  async function save(): Promise<void> {
    download(await viewer.png(), `${name.textContent.replace(/\.\w+$/, '')}.png`);
  }

  const opener = createOpener(stage, show);
  stage.append(...opener.messages);
  const actions = h(
    'div',
    { class: 'pair' },
    ...opener.buttons,
    h('button', { type: 'button', onclick: () => viewer.resetView() }, 'Reset view'),
    h('button', { type: 'button', onclick: save }, 'Save PNG'),
  );
  root.append(
    intro('3D rendering with no GPU', PITCH),
    h(
      'div',
      { class: 'viewer' },
      h('div', { class: 'picture' }, stage, readout.figures, h('p', { id: 'viewer-hint', class: 'note' }, HINT)),
      h(
        'aside',
        { class: 'panel', 'aria-label': 'Settings' },
        h('section', {}, actions, opener.choice, aboutModel),
        h('section', {}, ...pictureSettings(viewer, legend, turn)),
        h('section', {}, ...engineSettings(viewer), readout.threadsNote),
      ),
    ),
  );
  viewer.setTurning(turnSwitch.checked);
  return viewer;
}
