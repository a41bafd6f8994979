// The shader playground: an editor, the picture that its text draws, and the history of any pixel.

import { select } from '../shared/controls.js';
import { h, intro, prefersReducedMotion } from '../shared/dom.js';
import type { View } from '../shared/view.js';
import { recall, remember } from './drafts.js';
import type { Editor } from './editor.js';
import { EXAMPLES } from './examples/index.js';
import { Inspector } from './inspector.js';
import type { Frame, Problem, Spot } from './messages.js';
import { Player } from './player.js';
import { Screen } from './screen.js';
import { summariseLines } from './values.js';
import './playground.css';

/** An edit is compiled once typing has paused for this long. */
const TYPING_PAUSE_MS = 250;

export function mount(root: HTMLElement): View {
  const playground = new Playground();
  root.append(playground.element);
  return playground;
}

const exampleNamed = (id: string | undefined) => EXAMPLES.find((example) => example.id === id) ?? EXAMPLES[0];

class Playground {
  readonly element: HTMLElement;
  readonly #player = new Player({
    onFrame: (frame, time, isCurrent) => this.#showFrame(frame, time, isCurrent),
    onProblem: (problem) => this.#showProblem(problem),
  });
  readonly #screen = new Screen(
    (drag) => this.#player.setDrag(drag),
    (spot) => this.#inspect(spot),
  );
  readonly #playButton = h('button', { class: 'primary play', onclick: () => this.#play(!this.#player.playing) });
  readonly #revertButton = h('button', { onclick: () => this.#editor?.replace(this.#example.source) }, 'Revert');
  readonly #figures = h('p', { class: 'note figures' });
  readonly #inspector = new Inspector();
  readonly #status = h('p', { class: 'status', role: 'status' }, 'Compiling…');
  #editor: Editor | undefined;
  #example = exampleNamed(recall('example'));
  #problem: Problem | undefined;
  #typingTimer: number | undefined;
  #isSaved = true;
  #isInspecting = false;

  constructor() {
    const titles = Object.fromEntries(EXAMPLES.map(({ id, title }) => [id, title]));
    const examples = select('Example', titles, this.#example.id, (id) => this.#open(id));
    const rewind = h('button', { onclick: () => this.#player.rewind() }, 'Rewind');
    const editorBox = h('div', { class: 'editor' });
    this.element = h(
      'div',
      { class: 'playground' },
      intro('Shader playground', 'Your GLSL is compiled to WebAssembly SIMD as you type. No GPU is involved.'),
      h(
        'div',
        { class: 'workbench' },
        h(
          'section',
          { class: 'panel output' },
          this.#screen.element,
          h('div', { class: 'row' }, this.#playButton, rewind, this.#figures),
        ),
        h(
          'section',
          { class: 'panel code' },
          h('div', { class: 'row' }, examples, this.#revertButton),
          editorBox,
          this.#status,
        ),
        this.#inspector.element,
      ),
    );
    this.#open(this.#example.id);
    this.#play(!prefersReducedMotion());
    this.#loadEditor(editorBox);
  }

  resume(): void {
    this.#player.setShown(true);
  }

  pause(): void {
    this.#player.setShown(false);
  }

  get #draft(): string {
    return recall(`draft.${this.#example.id}`) ?? this.#example.source;
  }

  async #loadEditor(parent: HTMLElement): Promise<void> {
    const { Editor } = await import('./editor.js');
    this.#editor = new Editor(parent, (text) => this.#edit(text));
    this.#editor.open(this.#draft);
    this.#editor.showProblem(this.#problem);
  }

  #open(id: string): void {
    this.#example = exampleNamed(id);
    remember('example', id);
    const text = this.#draft;
    this.#revertButton.disabled = text === this.#example.source;
    this.#editor?.open(text);
    this.#player.rewind();
    this.#run(text);
  }

  #edit(text: string): void {
    const isOriginal = text === this.#example.source;
    this.#isSaved = remember(`draft.${this.#example.id}`, isOriginal ? undefined : text);
    this.#revertButton.disabled = isOriginal;
    clearTimeout(this.#typingTimer);
    this.#typingTimer = window.setTimeout(() => this.#run(text), TYPING_PAUSE_MS);
  }

  #run(text: string): void {
    clearTimeout(this.#typingTimer);
    this.#typingTimer = undefined;
    this.#setStatus('compiling', 'Compiling…');
    this.#player.setText(text);
  }

  #play(playing: boolean): void {
    this.#player.setPlaying(playing);
    this.#playButton.textContent = playing ? 'Pause' : 'Play';
  }

  #inspect(spot: Spot | undefined): void {
    if (spot) this.#play(false);
    this.#player.setProbe(spot);
  }

  #showFrame({ picture, ms, threads, history }: Frame, time: number, isCurrent: boolean): void {
    const size = `${picture.width}×${picture.height}`;
    const cores = threads === 1 ? '1 thread' : `${threads} threads`;
    this.#figures.textContent = `${time.toFixed(1)} s · ${size} · ${ms.toFixed(1)} ms · ${cores}`;
    this.#screen.show(picture, history);

    // Line numbers mean something only for the text that is in the editor now.
    const matchesEditor = isCurrent && this.#typingTimer === undefined;
    if (matchesEditor && this.#status.dataset.state !== 'running') this.#showProblem(undefined);
    if (history || this.#isInspecting) {
      this.#inspector.show(history);
      const assignments = matchesEditor ? history?.fragments[0]?.assignments : undefined;
      this.#editor?.showValues(summariseLines(assignments ?? []));
    }
    this.#isInspecting = history !== undefined;
  }

  #showProblem(problem: Problem | undefined): void {
    if (this.#typingTimer !== undefined) return;
    this.#problem = problem;
    this.#editor?.showProblem(problem);
    if (problem) this.#setStatus('failed', `${problem.line ? `Line ${problem.line}` : 'Stopped'}: ${problem.message}`);
    else if (this.#isSaved) this.#setStatus('running', 'Compiled. Your edits are kept in this browser.');
    else this.#setStatus('running', 'Compiled. This browser will not store your edits, so copy them before you leave.');
  }

  #setStatus(state: 'compiling' | 'running' | 'failed', text: string): void {
    this.#status.dataset.state = state;
    this.#status.textContent = text;
  }
}
