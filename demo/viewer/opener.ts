import { h, messageOf } from '../shared/dom.js';
import { droppedFiles, type Files, pickedFiles } from './files.js';
import { failureOf, type Outcome, openFiles, openSource } from './opening.js';
import type { ModelSubject, Source } from './subject.js';

interface OpenerEvents {
  /** May throw to refuse a model. */
  show(subject: ModelSubject): void;
  /** Nothing is being opened any more, and this is what is shown. */
  onSettled(subject: ModelSubject): void;
}

/** The ways to open a model: `buttons`, a drop anywhere on the page, and `choose`. `messages` tells how it went. */
export function createOpener(stage: HTMLElement, events: OpenerEvents) {
  const status = h('p', { class: 'status', role: 'status' });
  const error = h('p', { role: 'alert' });
  const dismiss = h('button', { type: 'button', onclick: () => showError('') }, 'Dismiss');
  const errorBox = h('div', { class: 'error', hidden: true }, error, dismiss);
  const earlier: Outcome = {};
  /** One thing is opened at a time, since side files may arrive while their model is loading. */
  let queue = Promise.resolve();
  let waiting = 0;

  function showError(message: string): void {
    error.textContent = message;
    errorBox.hidden = !message;
  }

  function accept({ subject, failure }: Outcome): void {
    if (subject) {
      try {
        events.show(subject);
        Object.assign(earlier, { subject, failure: undefined });
      } catch (cause) {
        failure = failureOf(subject.source, cause);
      }
    }
    if (failure?.incomplete) earlier.failure = failure;
    showError(failure?.message ?? '');
  }

  function enqueue(task: () => Promise<Outcome>): void {
    waiting++;
    showError('');
    status.textContent = 'Loading…';
    queue = queue
      .then(task)
      .then(accept, (cause) => showError(messageOf(cause)))
      .then(() => {
        if (--waiting > 0) return;
        status.textContent = '';
        if (earlier.subject) events.onSettled(earlier.subject);
      });
  }

  const open = (files: Files | Promise<Files>) => enqueue(async () => openFiles(await files, earlier));
  // Arrow keys choose every model that they pass in a list, and only the last is wanted.
  const choose = (source: Source) => enqueue(async () => (waiting > 1 ? {} : openSource(source)));

  function picker(label: string, folder: boolean): HTMLElement[] {
    const input = h('input', { type: 'file', multiple: true, webkitdirectory: folder, hidden: true });
    input.onchange = () => {
      if (input.files?.length) open(pickedFiles(input.files));
      // So that the same file can be picked again.
      input.value = '';
    };
    return [h('button', { type: 'button', class: !folder && 'primary', onclick: () => input.click() }, label), input];
  }

  function onDrag(event: DragEvent): void {
    if (!stage.isConnected || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    stage.classList.toggle('awaits-drop', event.type === 'dragover');
    if (event.type === 'drop') open(droppedFiles(event.dataTransfer));
  }
  for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag);

  const buttons = [...picker('Open files', false), ...picker('Open folder', true)];
  return { buttons, choose, messages: [status, errorBox] };
}
