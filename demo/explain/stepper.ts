// Runs an algorithm slowly: a recording of its steps, and the controls that go through them.
import type { Color, Image } from 'rastra/2d';
import { h } from '../shared/dom.js';
import { GOLD, SHADOW } from './palette.js';

/** Gives each step of `draw` with the picture as it then was, where the pixels still to come are faint. */
export function recordSteps<Step>(
  image: Image,
  draw: (color: Color, onStep?: (step: Step) => void) => void,
): { step: Step; image: Image }[] {
  const recording: { step: Step; image: Image }[] = [];
  draw(SHADOW);
  draw(GOLD, (step) => recording.push({ step, image: { ...image, data: image.data.slice() } }));
  return recording;
}

export class Stepper {
  readonly element: HTMLElement;
  readonly #slider = h('input', { type: 'range', min: 0, 'aria-label': 'Step' });
  readonly #play = h('button', { class: 'primary' }, 'Play');
  readonly #position = h('span', { class: 'note' });
  readonly #onChange: () => void;
  #step: number;
  #last = Infinity;
  #timer: number | undefined;

  constructor({ start, msPerStep }: { start: number; msPerStep: number }, onChange: () => void) {
    this.#step = start;
    this.#onChange = onChange;
    const seek = (step: number) => {
      this.#pause();
      this.#goTo(step);
    };
    this.#slider.oninput = () => seek(this.#slider.valueAsNumber);
    this.#play.onclick = () => (this.#timer ? this.#pause() : this.#start(msPerStep));
    const back = h('button', { 'aria-label': 'Step back', onclick: () => seek(this.#step - 1) }, '←');
    const forward = h('button', { 'aria-label': 'Step forward', onclick: () => seek(this.#step + 1) }, '→');
    this.element = h('div', { class: 'stepper' }, this.#play, back, forward, this.#slider, this.#position);
  }

  /** Says how many steps there now are, and gives the one to show. A finished picture stays finished. */
  stepAmong(count: number): number {
    const last = Math.max(count - 1, 0);
    this.#step = this.#step === this.#last ? last : Math.min(this.#step, last);
    this.#last = last;
    this.#slider.max = String(last);
    this.#slider.value = String(this.#step);
    this.#position.textContent = `${Math.min(this.#step + 1, count)} / ${count}`;
    return this.#step;
  }

  #goTo(step: number): void {
    this.#step = Math.min(Math.max(step, 0), this.#last);
    this.#onChange();
  }

  #start(msPerStep: number): void {
    if (this.#step === this.#last) this.#goTo(0);
    this.#play.textContent = 'Pause';
    this.#timer = window.setInterval(() => {
      if (this.element.isConnected) this.#goTo(this.#step + 1);
      if (!this.element.isConnected || this.#step === this.#last) this.#pause();
    }, msPerStep);
  }

  #pause(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#play.textContent = 'Play';
  }
}
