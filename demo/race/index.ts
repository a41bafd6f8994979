// The race: the benchmark's workloads on each back end, timed in the visitor's browser.

import { geometricMean } from '../../bench/statistics.js';
import { h, intro } from '../shared/dom.js';
import type { View } from '../shared/view.js';
import { createCard, WORKLOADS } from './card.js';
import { Chart, LANE_NAMES, LANES, paint } from './chart.js';
import type { Job, Lane, Report } from './messages.js';
import './race.css';

export function mount(root: HTMLElement): View {
  const race = new Race();
  root.append(race.element);
  return race;
}

class Race {
  readonly element: HTMLElement;
  readonly #cards = Object.fromEntries(
    Object.entries(WORKLOADS).map(([name, text]) => [name, createCard(name, text, () => this.#start([name]))]),
  );
  readonly #overall = new Chart('Overall');
  readonly #overallNote = h('p', { class: 'note' }, 'Longer is faster.');
  readonly #threadsNote = h('p', { class: 'note threads-note' });
  // Two buttons, so that the second half of a double click cannot undo the first.
  readonly #startButton = h(
    'button',
    { class: 'primary', onclick: () => this.#start(Object.keys(WORKLOADS)) },
    'Start the race',
  );
  readonly #stopButton = h('button', { 'aria-disabled': 'true', onclick: () => this.#stop() }, 'Stop');
  readonly #progress = h('progress', { value: 0, 'aria-label': 'Progress of the race' });
  readonly #status = h('p', { role: 'status' }, 'All eight take a minute or two.');
  readonly #error = h('p', { class: 'error', role: 'alert', hidden: true });
  readonly #unpreviewed = new Set(Object.keys(WORKLOADS));
  #worker: Worker | undefined;
  #isRacing = false;
  #heat: { workload: string; lane: Lane } | undefined;

  constructor() {
    const method =
      'Each lane warms up for a second and a half, then draws at least five frames of 1280×720. ' +
      'Its time is their median, with reading the pixels back.';
    const difference =
      'The lanes differ in more than language. TypeScript draws one triangle after another, as a textbook does. ' +
      'WebAssembly works in tiles, four pixels at a time, and does not shade what opaque surfaces hide.';
    this.element = h(
      'div',
      { class: 'race' },
      intro('One picture, three speeds', 'The benchmark’s own workloads, measured now, on your processor.'),
      h('div', { class: 'panel race-controls' }, this.#startButton, this.#stopButton, this.#status, this.#progress),
      h(
        'section',
        { class: 'panel summary' },
        h('div', {}, this.#overall.element, this.#overallNote, this.#threadsNote),
        h('div', {}, h('p', { class: 'note' }, method), h('p', { class: 'note' }, difference)),
      ),
      this.#error,
      h('div', { class: 'cards' }, ...Object.values(this.#cards).map(({ element }) => element)),
    );
  }

  resume(): void {
    this.#previewTheRest();
  }

  pause(): void {
    if (this.#isRacing) this.#end('Stopped when you left.');
    this.#worker?.terminate();
  }

  #stop(): void {
    if (this.#isRacing) this.#end('Stopped.');
  }

  /** Earlier times stay until new ones replace them. */
  #start(workloads: string[]): void {
    if (this.#isRacing) return;
    this.#setRacing(true);
    this.#error.hidden = true;
    this.#status.textContent = 'Preparing…';
    Object.assign(this.#progress, { value: 0, max: workloads.length * LANES.length });
    this.#run({ kind: 'race', workloads });
  }

  #end(status: string): void {
    this.#worker?.terminate();
    this.#leaveHeat();
    this.#setRacing(false);
    this.#status.textContent = status;
    if (this.#error.hidden) this.#previewTheRest();
  }

  /** Buttons are only marked as disabled, because one that really is loses the keyboard's focus. */
  #setRacing(isRacing: boolean): void {
    this.#isRacing = isRacing;
    const starters = [this.#startButton, ...Object.values(this.#cards).map(({ button }) => button)];
    for (const button of starters) button.ariaDisabled = String(isRacing);
    this.#stopButton.ariaDisabled = String(!isRacing);
  }

  #fail(message: string): void {
    Object.assign(this.#error, { textContent: message, hidden: false });
    this.#end('The race could not run.');
  }

  #leaveHeat(): void {
    if (this.#heat) this.#cards[this.#heat.workload].chart.setNote(this.#heat.lane, '');
    this.#heat = undefined;
  }

  #previewTheRest(): void {
    if (this.#unpreviewed.size > 0) this.#run({ kind: 'preview', workloads: [...this.#unpreviewed] });
  }

  /** Only one worker runs at a time, so that a lane has the processor to itself. */
  #run(job: Job): void {
    this.#worker?.terminate();
    this.#worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = ({ message = 'the racing worker did not load' }) => this.#fail(message);
    this.#worker.postMessage(job);
  }

  #receive(report: Report): void {
    if ('picture' in report) {
      paint(this.#cards[report.workload].picture, report.picture);
      this.#unpreviewed.delete(report.workload);
    }
    switch (report.kind) {
      case 'progress': {
        const { title, chart } = this.#cards[report.workload];
        this.#heat = report;
        chart.setNote(report.lane, `${report.phase}…`);
        this.#status.textContent = `${title} on ${LANE_NAMES[report.lane]}…`;
        break;
      }
      case 'result':
        this.#cards[report.workload].chart.setTime(report.lane, report.ms);
        this.#cards[report.workload].chart.showPicture(report.lane, report.picture);
        if (report.lane === 'threads') this.#threadsNote.textContent = `The last lane has ${report.threads} threads.`;
        this.#finishHeat();
        break;
      case 'absent':
        this.#finishHeat();
        this.#cards[report.workload].chart.setNote(report.lane, 'no threads');
        this.#overall.setNote(report.lane, 'no threads');
        this.#threadsNote.textContent = `No threads here: ${report.reason}`;
        break;
      case 'failed':
        this.#fail(report.message);
        break;
      case 'done':
        if (this.#isRacing) this.#end('Finished.');
        else this.#worker?.terminate();
    }
  }

  #finishHeat(): void {
    this.#leaveHeat();
    this.#progress.value++;
    this.#summarise();
  }

  /** Means are comparable only over the same workloads, so one counts once it has run on every lane that any has. */
  #summarise(): void {
    const all = Object.values(this.#cards).map(({ chart }) => chart.times);
    const lanes = LANES.filter((lane) => all.some((times) => times.has(lane)));
    const complete = all.filter((times) => times.size > 0 && times.size === lanes.length);
    for (const lane of lanes) this.#overall.setTime(lane, geometricMean(complete.map((times) => times.get(lane))));
    const scope = complete.length === 1 ? 'One workload. ' : `The geometric mean of ${complete.length} workloads. `;
    this.#overallNote.textContent = `${complete.length > 0 ? scope : ''}Longer is faster.`;
  }
}
