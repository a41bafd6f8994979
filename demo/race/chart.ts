import { h } from '../shared/dom.js';
import type { Lane } from './messages.js';

export const LANE_NAMES: Record<Lane, string> = {
  typescript: 'TypeScript',
  simd: 'WASM SIMD',
  threads: 'WASM + threads',
};
export const LANES = Object.keys(LANE_NAMES) as Lane[];

/** A bar for each lane, as long as it is fast. It is a table, so that it reads as well as it looks. */
export class Chart {
  readonly element: HTMLTableElement;
  /** The milliseconds that a frame took, for each lane that has finished. */
  readonly times = new Map<Lane, number>();
  readonly #notes = new Map<Lane, string>();
  readonly #rows = new Map(LANES.map((lane) => [lane, createRow(lane)]));

  constructor(label: string) {
    const headings = ['Lane', 'Time for a frame', 'Speed against TypeScript'].map((text) =>
      h('th', { scope: 'col' }, text),
    );
    this.element = h(
      'table',
      { class: 'chart', 'aria-label': label },
      h('thead', {}, h('tr', {}, ...headings)),
      h('tbody', {}, ...[...this.#rows.values()].map(({ element }) => element)),
    );
  }

  setTime(lane: Lane, ms: number): void {
    this.times.set(lane, ms);
    this.#redraw();
  }

  /** Shows `note` in place of the lane's time, which an empty note brings back. */
  setNote(lane: Lane, note: string): void {
    this.#notes.set(lane, note);
    this.#redraw();
  }

  showPicture(lane: Lane, picture: ImageBitmap): void {
    const canvas = h('canvas', { role: 'img', 'aria-label': `As drawn by ${LANE_NAMES[lane]}` });
    paint(canvas, picture);
    this.#rows.get(lane)?.thumbnail.replaceChildren(canvas);
  }

  #redraw(): void {
    const fastest = Math.min(...this.times.values());
    const baseline = this.times.get('typescript');
    for (const [lane, { bar, figure, gain }] of this.#rows) {
      const ms = this.times.get(lane);
      bar.style.width = `${ms ? (100 * fastest) / ms : 0}%`;
      gain.textContent = ms && baseline ? `${(baseline / ms).toFixed(1)}×` : '';
      figure.textContent = this.#notes.get(lane) || (ms ? `${ms.toFixed(1)} ms` : '');
    }
  }
}

function createRow(lane: Lane) {
  const thumbnail = h('span', { class: 'thumbnail' });
  const bar = h('span', { class: 'bar' });
  const figure = h('span', { class: 'figure' });
  const gain = h('td', { class: 'gain' });
  const element = h(
    'tr',
    { 'data-lane': lane },
    h('th', { scope: 'row' }, thumbnail, LANE_NAMES[lane]),
    h('td', { class: 'time' }, figure, h('span', { class: 'track' }, bar)),
    gain,
  );
  return { element, thumbnail, bar, figure, gain };
}

export function paint(canvas: HTMLCanvasElement, picture: ImageBitmap): void {
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext('2d')?.drawImage(picture, 0, 0);
}
