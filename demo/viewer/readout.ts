import { h } from '../shared/dom.js';
import type { FrameReport } from './viewer.js';

/** Figures that change in every frame cannot be read, and laying them out takes time from the picture. */
const UPDATE_MS = 250;

const count = new Intl.NumberFormat('en').format;

const FIGURES: Record<string, (report: FrameReport) => string> = {
  'Frame time': ({ ms }) => `${ms.toFixed(1)} ms`,
  Pixels: ({ rasterizer }) => `${rasterizer.width}×${rasterizer.height}`,
  Threads: ({ rasterizer }) => count(rasterizer.threads),
  Triangles: ({ triangles }) => count(triangles),
  Culled: ({ culled }) => count(culled),
  Clipped: ({ clipped }) => count(clipped),
  Fragments: ({ fragments }) => count(fragments),
};

/** Why the picture has one thread though the visitor asked for more. */
function threadsNoteFor({ engine, rasterizer }: FrameReport): string {
  if (engine.threads === 1 || rasterizer.threads > 1) return '';
  if (engine.backend === 'js') return 'The TypeScript renderer always uses one thread.';
  if (!crossOriginIsolated) return 'This site is not set up for threads, so the picture is drawn on one.';
  return 'This browser would not start more threads.';
}

/** The time and counters of the latest frame, and why it had one thread if it did. */
export function createReadout() {
  const cells = Object.entries(FIGURES).map(([label, format]) => ({ label, format, value: h('dd', {}, '…') }));
  const figures = h(
    'dl',
    { class: 'figures' },
    ...cells.map(({ label, value }) => h('div', {}, h('dt', {}, label), value)),
  );
  const threadsNote = h('p', { class: 'note threads-note' });
  let waiting: { texts: string[]; note: string } | undefined;

  function write(): void {
    if (!waiting) return;
    for (const [index, text] of waiting.texts.entries()) cells[index].value.textContent = text;
    threadsNote.textContent = waiting.note;
    waiting = undefined;
  }

  function show(report: FrameReport): void {
    if (!waiting) setTimeout(write, UPDATE_MS);
    waiting = { texts: cells.map(({ format }) => format(report)), note: threadsNoteFor(report) };
  }

  return { figures, threadsNote, show };
}
