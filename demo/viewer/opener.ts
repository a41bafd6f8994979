import { select } from '../shared/controls.js';
import { h, messageOf } from '../shared/dom.js';
import { droppedFiles, type Files, modelsAmong, pickedFiles } from './files.js';
import { loadSubject, type Subject } from './subject.js';

/**
 * The ways to open a model: `buttons`, a drop anywhere on the page, and `choice` among the models of a folder. `messages`
 * tells how it went. `show` may throw to refuse a model.
 */
export function createOpener(stage: HTMLElement, show: (subject: Subject) => void) {
  const status = h('p', { class: 'status', role: 'status' });
  const error = h('p', { role: 'alert' });
  const dismiss = h('button', { type: 'button', onclick: () => showError('') }, 'Dismiss');
  const errorBox = h('div', { class: 'error', hidden: true }, error, dismiss);
  const choice = h('div', { class: 'choice' });
  let latestAttempt = 0;

  function showError(message: string): void {
    error.textContent = message;
    errorBox.hidden = !message;
  }

  async function open(gathering: Files | Promise<Files>, chosen?: string): Promise<void> {
    const attempt = ++latestAttempt;
    const isWanted = () => attempt === latestAttempt;
    let path = chosen;
    showError('');
    status.textContent = 'Loading…';
    try {
      const files = await gathering;
      if (!isWanted()) return;
      path ??= offerModels(files);
      const subject = await loadSubject(path, files, stage.clientWidth / stage.clientHeight);
      if (isWanted()) show(subject);
    } catch (cause) {
      if (isWanted()) showError(path ? `Could not open ${path}: ${messageOf(cause)}` : messageOf(cause));
    } finally {
      if (isWanted()) status.textContent = '';
    }
  }

  /** Returns the path of the first. */
  function offerModels(files: Files): string {
    const paths = modelsAmong(files);
    const labels = Object.fromEntries(paths.map((path) => [path, path]));
    choice.replaceChildren(paths.length > 1 ? select('Model', labels, paths[0], (path) => open(files, path)) : '');
    return paths[0];
  }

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
  return { buttons, choice, messages: [status, errorBox] };
}
