// A magnified picture: a canvas of rastra's pixels, under an SVG of guides, under handles that can be dragged.
import type { Image } from 'rastra';
import type { Point } from 'rastra/2d';
import { h } from '../shared/dom.js';
import './grid.css';
import { gridLines, svg } from './guides.js';

export interface Size {
  width: number;
  height: number;
}

/** A point that the visitor can move. Several grids may show the same one. */
export interface Handle {
  name: string;
  /** In pixels from the top left corner. */
  at: Point;
  /** It keeps to multiples of this, or to the centres of pixels. */
  snap: number | 'pixel';
}

export function handlesAt(points: Record<string, Point>, snap: Handle['snap']): Handle[] {
  return Object.entries(points).map(([name, at]) => ({ name, at, snap }));
}

export function pixelOf({ at }: Handle): Point {
  return [Math.floor(at[0]), Math.floor(at[1])];
}

/** In a wider picture, the lines between pixels would hide them. */
const MOST_RULED_COLUMNS = 40;

const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class PixelGrid {
  readonly element: HTMLElement;
  readonly #size: Size;
  readonly #canvas: HTMLCanvasElement;
  readonly #guides = svg('g');
  readonly #readout = h('p', { class: 'readout', role: 'status' });
  readonly #buttons: Map<Handle, HTMLElement>;
  readonly #onMove: () => void;

  constructor(title: string, size: Size, handles: Handle[] = [], onMove = () => {}) {
    const { width, height } = size;
    this.#size = size;
    this.#onMove = onMove;
    this.#canvas = h('canvas', { width, height, role: 'img', 'aria-label': title });
    this.#buttons = new Map(handles.map((handle) => [handle, this.#createButton(handle)]));
    const overlay = svg('svg', { viewBox: `0 0 ${width} ${height}`, 'aria-hidden': 'true' }, this.#guides);
    if (width <= MOST_RULED_COLUMNS) overlay.prepend(gridLines(width, height));
    const picture = h('div', { class: 'picture' }, this.#canvas, overlay, ...this.#buttons.values());
    this.#allowDragging(picture);
    const style = `--columns: ${width}; --rows: ${height}`;
    this.element = h('figure', { style }, h('figcaption', {}, title), picture, this.#readout);
  }

  /** Guides are in the picture's pixels. The readout goes under it. */
  show({ width, height, data }: Image, guides: SVGElement[] = [], readout = ''): void {
    this.#canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(data), width, height), 0, 0);
    this.#guides.replaceChildren(...guides);
    // A screen reader would say the same words again.
    if (readout !== this.#readout.textContent) this.#readout.textContent = readout;
    for (const [{ name, at }, button] of this.#buttons) {
      button.style.left = `${(100 * at[0]) / width}%`;
      button.style.top = `${(100 * at[1]) / height}%`;
      button.ariaLabel = `${name}, at ${at[0]}, ${at[1]}. Move it with the arrow keys.`;
    }
  }

  #createButton(handle: Handle): HTMLElement {
    const { name, snap } = handle;
    const shape = snap === 'pixel' ? 'square' : 'round';
    const button = h('button', { class: `handle ${shape}`, 'data-handle': name }, h('span', {}, name));
    button.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.metaKey) return;
      event.preventDefault();
      const distance = (snap === 'pixel' ? 1 : snap) * (event.shiftKey ? 4 : 1);
      this.#move(handle, handle.at[0] + arrow[0] * distance, handle.at[1] + arrow[1] * distance);
      button.scrollIntoView({ block: 'nearest' });
    };
    return button;
  }

  /** Buttons overlap, so a press on any of them takes the handle that is nearest to it. */
  #allowDragging(picture: HTMLElement): void {
    const drags = new Map<number, { handle: Handle; grip: Point }>();
    picture.onpointerdown = (event) => {
      if (!(event.target as Element).closest('.handle')) return;
      const [x, y] = this.#pointAt(event);
      const [handle, button] = this.#nearestTo(x, y);
      // A finger rarely lands on the middle of a handle, which should not jump to it.
      drags.set(event.pointerId, { handle, grip: [handle.at[0] - x, handle.at[1] - y] });
      button.setPointerCapture(event.pointerId);
      button.focus({ preventScroll: true });
    };
    // The browser would give the focus to the button on top.
    picture.onmousedown = (event) => event.preventDefault();
    picture.onpointermove = (event) => {
      const drag = drags.get(event.pointerId);
      const [x, y] = this.#pointAt(event);
      if (drag) this.#move(drag.handle, x + drag.grip[0], y + drag.grip[1]);
    };
    picture.onpointerup = picture.onpointercancel = (event) => void drags.delete(event.pointerId);
  }

  /** Of handles in one place, the last, which is drawn on top. */
  #nearestTo(x: number, y: number): [Handle, HTMLElement] {
    const distance = ({ at }: Handle) => Math.hypot(at[0] - x, at[1] - y);
    return [...this.#buttons].reduce((best, next) => (distance(next[0]) <= distance(best[0]) ? next : best));
  }

  #move(handle: Handle, x: number, y: number): void {
    const at: Point = [snapped(x, handle.snap, this.#size.width), snapped(y, handle.snap, this.#size.height)];
    if (at[0] === handle.at[0] && at[1] === handle.at[1]) return;
    handle.at = at;
    this.#onMove();
  }

  #pointAt({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width } = this.#canvas.getBoundingClientRect();
    const scale = this.#size.width / width;
    return [(clientX - left) * scale, (clientY - top) * scale];
  }
}

function snapped(value: number, snap: Handle['snap'], extent: number): number {
  if (snap === 'pixel') return Math.min(Math.max(Math.floor(value), 0), extent - 1) + 0.5;
  return Math.min(Math.max(Math.round(value / snap) * snap, 0), extent);
}
