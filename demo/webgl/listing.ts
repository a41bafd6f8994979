import { StreamLanguage } from '@codemirror/language';
import { javascript } from '@codemirror/legacy-modes/mode/javascript';
import { classHighlighter, highlightCode } from '@lezer/highlight';
import { h } from '../shared/dom.js';

const { parser } = StreamLanguage.define(javascript);

/** JavaScript in colours. It takes the focus, so that keys can scroll it. */
export function listing(label: string, source: string): HTMLElement {
  const code = h('code');
  highlightCode(
    source,
    parser.parse(source),
    classHighlighter,
    (text, classes) => code.append(classes ? h('span', { class: classes }, text) : text),
    () => code.append('\n'),
  );
  return h('pre', { role: 'region', 'aria-label': label, tabindex: 0 }, code);
}
