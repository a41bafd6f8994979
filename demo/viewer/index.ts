// The viewer's page: a stage with the picture, and a panel of settings.
import { toggle } from '../shared/controls.js';
import { h, intro, prefersReducedMotion } from '../shared/dom.js';
import type { View } from '../shared/view.js';
import { defaultSubject } from './default-subject.js';
import { modelSettings } from './model-settings.js';
import { createOpener } from './opener.js';
import { createReadout } from './readout.js';
import { engineSettings, pictureSettings } from './settings.js';
import type { ModelSubject, Source } from './subject.js';
import { Viewer } from './viewer.js';
import './viewer.css';

const PITCH = 'Your processor is drawing every pixel. Drop in your own glTF, OBJ, STL, PLY or 3MF, or a zip of one.';
const HINT =
  'Drag or use the arrow keys to orbit. Add Shift or a second finger to pan. Scroll, pinch or press + and − to zoom. ' +
  'Your files stay on your device.';

function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Replaces a panel's controls. The keyboard's focus stays at its place among them. */
function refill(panel: HTMLElement, children: HTMLElement[]): void {
  const controls = () => [...panel.querySelectorAll<HTMLElement>('input, select')];
  const focused = controls().indexOf(document.activeElement as HTMLElement);
  panel.replaceChildren(...children);
  controls()[focused]?.focus({ preventScroll: true });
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

  let shown: Source | undefined;

  function show(subject: ModelSubject): void {
    const { files, path, entry } = subject.source;
    viewer.show(subject, files === shown?.files && path === shown.path && entry === shown.entry);
    shown = subject.source;
    name.textContent = subject.name;
    stage.classList.add('has-model');
  }

  async function save(): Promise<void> {
    download(await viewer.png(), `${name.textContent.replace(/\.\w+$/, '')}.png`);
  }

  const opener = createOpener(stage, {
    show,
    onSettled: (subject) => refill(aboutModel, modelSettings(viewer, subject, opener.choose)),
  });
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
      h('div', { class: 'picture' }, stage, readout.figures),
      h(
        'aside',
        { class: 'panel', 'aria-label': 'Settings' },
        h('section', {}, actions, aboutModel),
        h('section', {}, ...pictureSettings(viewer, legend, turn)),
        h('section', {}, ...engineSettings(viewer), readout.threadsNote),
        h('section', {}, h('p', { id: 'viewer-hint', class: 'note' }, HINT)),
      ),
    ),
  );
  viewer.setTurning(turnSwitch.checked);
  return viewer;
}
