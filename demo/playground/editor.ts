// The code editor. The view loads this file on demand, as CodeMirror is larger than all the rest of it.

import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { shader } from '@codemirror/legacy-modes/mode/clike';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, WidgetType } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { h } from '../shared/dom.js';
import type { Problem } from './messages.js';

class Note extends WidgetType {
  readonly #kind: string;
  readonly #text: string;

  constructor(kind: 'line-value' | 'line-problem', text: string) {
    super();
    this.#kind = kind;
    this.#text = text;
  }

  override toDOM(): HTMLElement {
    return h('span', { class: this.#kind }, this.#text);
  }
}

/** Notes at the ends of lines, which follow their lines through edits. */
function noteLayer() {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (notes, { effects, changes }) => effects.find((effect) => effect.is(replace))?.value ?? notes.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { replace, field };
}

const valueNotes = noteLayer();
const problemNotes = noteLayer();

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: (text: string) => void;

  constructor(parent: HTMLElement, onEdit: (text: string) => void) {
    this.#view = new EditorView({ parent });
    this.#onEdit = onEdit;
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts on another text, with an undo history of its own. */
  open(text: string): void {
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      indentOnInput(),
      bracketMatching(),
      // Tab is left to move the focus.
      keymap.of([...defaultKeymap, ...historyKeymap]),
      StreamLanguage.define(shader),
      syntaxHighlighting(classHighlighter),
      valueNotes.field,
      problemNotes.field,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Fragment shader' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && this.#onEdit(this.text)),
    ];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** An edit like any other, so it can be undone. */
  replace(text: string): void {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  showProblem(problem: Problem | undefined): void {
    const { state } = this.#view;
    const diagnostics: Diagnostic[] = [];
    const notes = new Map<number, string>();
    if (problem?.line) {
      const line = Math.min(problem.line, state.doc.lines);
      const { from, to, text } = state.doc.line(line);
      const { column = text.search(/\S|$/) + 1, message } = problem;
      const at = Math.min(from + column - 1, to);
      diagnostics.push({ from: at, to: state.wordAt(at)?.to ?? Math.min(at + 1, to), severity: 'error', message });
      notes.set(line, message);
    }
    const effects = problemNotes.replace.of(this.#decorate('line-problem', notes));
    this.#view.dispatch(setDiagnostics(state, diagnostics), { effects });
  }

  showValues(byLine: Map<number, string>): void {
    this.#view.dispatch({ effects: valueNotes.replace.of(this.#decorate('line-value', byLine)) });
  }

  #decorate(kind: 'line-value' | 'line-problem', byLine: Map<number, string>): DecorationSet {
    const { doc } = this.#view.state;
    const notes = [...byLine]
      .filter(([line]) => line >= 1 && line <= doc.lines)
      .map(([line, text]) => Decoration.widget({ widget: new Note(kind, text), side: 1 }).range(doc.line(line).to));
    return Decoration.set(notes, true);
  }
}
