import { h } from '../shared/dom.js';
import { type Drag, hasMoved, type Spot } from './messages.js';

/** A pointer that moves fewer CSS pixels than this has clicked. */
const DRAG_DISTANCE = 5;

const ARROWS: Record<string, Spot> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const inside = (fraction: number) => Math.min(Math.max(fraction, 0), 0.99999);

/** The picture. The pointer on it is the shader's mouse; a click, or the arrow keys, also choose a pixel. */
export class Screen {
  readonly element: HTMLElement;
  readonly #canvas = h('canvas', {
    tabindex: 0,
    role: 'application',
    'aria-label': 'The shader’s picture. Enter or the arrow keys choose a pixel; Shift moves by ten.',
  });
  readonly #marker = h('span', { class: 'marker', hidden: true });
  readonly #onChoose: (spot: Spot | undefined) => void;
  #chosen: Spot = [0.5, 0.5];

  constructor(onDrag: (drag: Drag) => void, onChoose: (spot: Spot | undefined) => void) {
    this.element = h('div', { class: 'screen' }, this.#canvas, this.#marker);
    this.#onChoose = onChoose;
    this.#canvas.onkeydown = (event) => this.#press(event);
    this.#followPointer(onDrag);
  }

  /** Shows a picture, with a ring round `pixel` if there is one. */
  show(picture: ImageBitmap, pixel?: { x: number; y: number }): void {
    const { width, height } = picture;
    if (this.#canvas.width !== width) Object.assign(this.#canvas, { width, height });
    this.#canvas.getContext('2d')?.drawImage(picture, 0, 0);
    picture.close();
    this.#marker.hidden = !pixel;
    if (!pixel) return;
    this.#marker.style.left = `${(100 * (pixel.x + 0.5)) / width}%`;
    this.#marker.style.top = `${(100 * (pixel.y + 0.5)) / height}%`;
  }

  clear(): void {
    this.#canvas.getContext('2d')?.reset();
    this.#marker.hidden = true;
  }

  #followPointer(onDrag: (drag: Drag) => void): void {
    const canvas = this.#canvas;
    let down: PointerEvent | undefined;
    let drag: Drag;
    canvas.onpointerdown = (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      down = event;
      canvas.setPointerCapture(event.pointerId);
      const start = this.#spotOf(event);
      drag = { start, now: start, held: true };
      onDrag(drag);
    };
    canvas.onpointermove = (event) => {
      if (event.pointerId !== down?.pointerId) return;
      if (!hasMoved(drag) && Math.hypot(event.x - down.x, event.y - down.y) < DRAG_DISTANCE) return;
      drag = { ...drag, now: this.#spotOf(event) };
      onDrag(drag);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (event.pointerId !== down?.pointerId) return;
      onDrag({ ...drag, held: false });
      if (event.type === 'pointerup' && !hasMoved(drag)) this.#choose(drag.start);
      down = undefined;
    };
  }

  #press(event: KeyboardEvent): void {
    if (event.key === 'Escape') this.#onChoose(undefined);
    const step = event.key === 'Enter' ? [0, 0] : ARROWS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const move = (axis: number, size: number) =>
      inside((Math.floor(this.#chosen[axis] * size) + 0.5 + step[axis] * (event.shiftKey ? 10 : 1)) / size);
    this.#choose([move(0, this.#canvas.width), move(1, this.#canvas.height)]);
  }

  #choose(spot: Spot): void {
    this.#chosen = spot;
    this.#onChoose(spot);
  }

  #spotOf({ x, y }: PointerEvent): Spot {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    return [inside((x - left) / width), inside((y - top) / height)];
  }
}
