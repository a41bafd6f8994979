// Real libraries with no GPU: a three.js scene and a PixiJS one, on rastra's WebGL or the browser's.
import { segmented } from '../shared/controls.js';
import { h, intro, prefersReducedMotion } from '../shared/dom.js';
import type { View } from '../shared/view.js';
import { Clock } from './clock.js';
import { listing } from './listing.js';
import type { Library, Renderer } from './messages.js';
import { Run, SIZE } from './run.js';
import pixiSource from './scenes/pixi.js?raw';
import threeSource from './scenes/three.js?raw';
import rastraSource from './use-rastra.ts?raw';
import './webgl.css';

const LIBRARIES = { three: 'three.js', pixi: 'PixiJS' };
const RENDERERS = { rastra: 'rastra', browser: 'Your browser' };
const SCENES = {
  three: { source: threeSource, shows: 'A golden knot over rippling columns, with shadows and bloom' },
  pixi: { source: pixiSource, shows: 'Lanterns rising over a lake, of sprites, gradients and a filter' },
};
const METHOD =
  `Each time is the median of the last frames, from the scene’s first call until its ${SIZE.width}×${SIZE.height} ` +
  'picture is finished and a pixel of it has been read. Putting it on the screen is not counted.';
const NOT_TIMED = 'Choose it to compare.';
const NO_THREADS = ', on one core: this page’s host does not allow threads';
const NO_WEBGL = 'This browser has no WebGL 2 of its own. Without rastra, there would be no picture here.';

/** A renderer's frame time, and a line about it. */
function readout(renderer: Renderer) {
  const [time, detail] = [h('dd', { class: 'time' }), h('dd', { class: 'note' })];
  return {
    element: h('div', { 'data-renderer': renderer }, h('dt', {}, RENDERERS[renderer]), time, detail),
    show(about: string, ms?: number): void {
      time.textContent = ms === undefined ? '–' : `${ms.toFixed(1)} ms`;
      detail.textContent = about;
    },
  };
}

export function mount(root: HTMLElement): View {
  let library: Library = 'three';
  let renderer: Renderer = 'rastra';
  let run: Run | undefined;
  const clock = new Clock();

  const stage = h('div', { class: 'stage' });
  const status = h('p', { role: 'status' });
  const error = h('p', { class: 'error', role: 'alert', hidden: true });
  const sceneCode = h('div', { class: 'scene-code' });
  const readouts = { rastra: readout('rastra'), browser: readout('browser') };
  const pause = h('button', { onclick: () => play(!clock.isRunning) });
  const libraries = segmented('Library', LIBRARIES, library, (value) => {
    library = value;
    showScene();
    restart();
  });
  const renderers = segmented('WebGL from', RENDERERS, renderer, (value) => {
    renderer = value;
    restart();
  });
  const canCompare = browserHasWebgl();
  (renderers.querySelector('[value=browser]') as HTMLInputElement).disabled = !canCompare;

  function play(isRunning: boolean): void {
    clock.isRunning = isRunning;
    pause.textContent = isRunning ? 'Pause' : 'Play';
    run?.wake();
  }

  function showScene(): void {
    const title = h('h2', {}, `The scene: plain ${LIBRARIES[library]}, the same on both`);
    sceneCode.replaceChildren(title, listing('The scene’s source', SCENES[library].source));
    readouts.rastra.show(NOT_TIMED);
    readouts.browser.show(canCompare ? NOT_TIMED : NO_WEBGL);
  }

  function restart(): void {
    run?.stop();
    const { show } = readouts[renderer];
    show('');
    error.hidden = true;
    status.textContent = `Starting ${LIBRARIES[library]}…`;
    run = new Run(library, renderer, clock, {
      timed(ms, device) {
        status.textContent = '';
        show(`Drawn by ${device}${renderer === 'rastra' && !crossOriginIsolated ? NO_THREADS : ''}.`, ms);
      },
      failed(message) {
        status.textContent = '';
        Object.assign(error, { textContent: `${LIBRARIES[library]} stopped: ${message}`, hidden: false });
      },
    });
    run.canvas.ariaLabel = SCENES[library].shows;
    stage.replaceChildren(run.canvas, status, error);
  }

  root.append(
    intro('Real libraries with no GPU', 'three.js and PixiJS, unchanged, on a WebGL that runs on your processor.'),
    h(
      'div',
      { class: 'libraries' },
      h(
        'section',
        { class: 'picture' },
        h('div', { class: 'row' }, renderers, libraries, pause),
        stage,
        h('dl', { 'aria-label': 'Time for a frame' }, readouts.rastra.element, readouts.browser.element),
        h('p', { class: 'note' }, METHOD),
      ),
      h(
        'section',
        { class: 'panel code' },
        h('h2', {}, 'All that it took'),
        listing('The lines that install rastra', rastraSource),
        sceneCode,
      ),
    ),
  );
  play(!prefersReducedMotion());
  showScene();
  return { resume: restart, pause: () => run?.stop() };
}

function browserHasWebgl(): boolean {
  const gl = h('canvas').getContext('webgl2');
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return gl !== null;
}
