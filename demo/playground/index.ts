// The shader playground: an editor, the picture that its text draws, and the history of any pixel.

import { select } from '../shared/controls.js';
import { h, intro, prefersReducedMotion } from '../shared/dom.js';
import type { View } from '../shared/view.js';
import { Draft } from './drafts.js';
import type { Editor } from './editor.js';
import { Inspector } from './inspector.js';
import type { Frame, Problem } from './messages.js';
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

class Playground {
  readonly element: HTMLElement;
  readonly #player = new Player({
    onFrame: (frame, time, isCurrent) => this.#showFrame(frame, time, isCurrent),
    onProblem: (problem) => this.#showProblem(problem),
    onPlaying: (playing) => this.#showPlaying(playing),
  });
  readonly #screen = new Screen(
    (drag) => this.#player.setDrag(drag),
    (spot) => (spot ? this.#player.setProbe(spot) : this.#player.clearProbe()),
  );
  readonly #playButton = h('button', { class: 'primary play', onclick: () => this.#togglePlaying() }, 'Play');
  readonly #list = h('div', { class: 'drafts' });
  readonly #revertButton = h('button', { onclick: () => this.#revert() });
  readonly #figures = h('p', { class: 'note figures' });
  readonly #inspector = new Inspector();
  readonly #status = h('p', { class: 'status', role: 'status' }, 'Compiling…');
  #editor: Editor | undefined;
  #draft = new Draft();
  #problem: Problem | undefined;
  #typingTimer: number | undefined;
  #isInspecting = false;

  constructor() {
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
          h('div', { class: 'row' }, this.#list, this.#revertButton),
          this.#status,
          editorBox,
        ),
        this.#inspector.element,
      ),
    );
    this.#listDrafts();
    this.#open(this.#draft);
    if (!prefersReducedMotion()) this.#player.play();
    this.#loadEditor(editorBox);
  }

  resume(): void {
    this.#player.setShown(true);
  }

  pause(): void {
    this.#player.setShown(false);
  }

  async #loadEditor(parent: HTMLElement): Promise<void> {
    const { Editor } = await import('./editor.js');
    this.#editor = new Editor(parent, (text) => this.#edit(text));
    this.#editor.open(this.#draft.text);
    this.#editor.showProblem(this.#problem);
  }

  #listDrafts(): void {
    const draft = this.#draft;
    this.#list.replaceChildren(select('Example', draft.titles(), draft.id, (id) => this.#open(new Draft(id))));
  }

  #open(draft: Draft): void {
    this.#draft = draft;
    this.#problem = undefined;
    this.#labelRevert();
    this.#editor?.open(draft.text);
    this.#screen.clear();
    this.#inspector.show(undefined);
    this.#figures.textContent = '';
    this.#startCompiling();
    this.#player.open(draft.text);
  }

  #edit(text: string): void {
    const { id } = this.#draft;
    this.#draft.save(text);
    if (this.#draft.id !== id) this.#listDrafts();
    this.#labelRevert();
    clearTimeout(this.#typingTimer);
    this.#typingTimer = window.setTimeout(() => {
      this.#startCompiling();
      this.#player.setText(text);
    }, TYPING_PAUSE_MS);
  }

  #startCompiling(): void {
    clearTimeout(this.#typingTimer);
    this.#typingTimer = undefined;
    this.#setStatus('compiling', 'Compiling…');
  }

  #revert(): void {
    const text = this.#draft.otherText;
    this.#draft.prepareRevert();
    if (text !== undefined) this.#editor?.replace(text);
  }

  #labelRevert(): void {
    const { isOriginal, otherText } = this.#draft;
    this.#revertButton.disabled = otherText === undefined;
    this.#revertButton.textContent = isOriginal && otherText !== undefined ? 'Undo revert' : 'Revert';
  }

  #togglePlaying(): void {
    if (this.#player.playing) this.#player.pause();
    else this.#player.play();
  }

  #showPlaying(playing: boolean): void {
    this.#playButton.textContent = playing ? 'Pause' : 'Play';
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
      const lastValues = matchesEditor ? history?.fragments[0]?.lastAssignments : undefined;
      this.#editor?.showValues(summariseLines(lastValues ?? []));
    }
    this.#isInspecting = history !== undefined;
  }

  #showProblem(problem: Problem | undefined): void {
    if (this.#typingTimer !== undefined) return;
    this.#problem = problem;
    this.#editor?.showProblem(problem);
    if (problem) this.#editor?.showValues(new Map());
    if (problem) this.#setStatus('failed', `${problem.line ? `Line ${problem.line}` : 'Stopped'}: ${problem.message}`);
    else if (this.#draft.isSaved) this.#setStatus('running', 'Compiled. Your edits are kept in this browser.');
    else this.#setStatus('running', 'Compiled. This browser will not store your edits, so copy them before you leave.');
  }

  #setStatus(state: 'compiling' | 'running' | 'failed', text: string): void {
    this.#status.dataset.state = state;
    this.#status.textContent = text;
  }
}
