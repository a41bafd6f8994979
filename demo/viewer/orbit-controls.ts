import type { Orbit } from 'rastra/scene';

/** Angles are in degrees. */
const MAX_PITCH = 90;
const KEY_TURN = 6;
const KEY_ZOOM = 1.1;
/** Zoom per unit of a wheel event's delta, by its `deltaMode`: pixels, lines or pages. */
const WHEEL_ZOOM = [0.001, 0.03, 0.3];

export interface OrbitRange {
  distance: number;
  nearest: number;
  farthest: number;
}

/** Moves an eye round the origin: drag or arrow keys to turn; wheel, pinch, + or - to zoom. */
export class OrbitControls {
  /** Whether the visitor has moved it. */
  touched = false;
  #yaw = 0;
  #pitch = 10;
  #distance: number;
  readonly #range: OrbitRange;
  readonly #onChange: () => void;
  /** The latest event of each pointer that is down. */
  readonly #pointers = new Map<number, PointerEvent>();

  constructor(element: HTMLElement, range: OrbitRange, onChange: () => void) {
    this.#distance = range.distance;
    this.#range = range;
    this.#onChange = onChange;

    element.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      this.touched = true;
      element.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
    });
    element.addEventListener('pointermove', (event) => this.#drag(event, element.clientHeight));
    for (const type of ['pointerup', 'pointercancel'] as const) {
      element.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
    element.addEventListener('wheel', (event) => this.#scroll(event), { passive: false });
    element.addEventListener('keydown', (event) => this.#press(event));
  }

  get orbit(): Orbit {
    return { target: [0, 0, 0], distance: this.#distance, yaw: this.#yaw, pitch: this.#pitch };
  }

  /** Moves the eye right and up, by degrees. */
  turn(right: number, up: number): void {
    this.#yaw += right;
    this.#pitch = clamp(this.#pitch + up, -MAX_PITCH, MAX_PITCH);
    this.#onChange();
  }

  /** A factor above 1 moves the eye closer. */
  zoom(factor: number): void {
    this.#distance = clamp(this.#distance / factor, this.#range.nearest, this.#range.farthest);
    this.#onChange();
  }

  #drag(event: PointerEvent, height: number): void {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      this.zoom(gap(event, other) / gap(last, other));
    } else {
      const degreesPerPixel = 180 / height;
      this.turn((last.clientX - event.clientX) * degreesPerPixel, (event.clientY - last.clientY) * degreesPerPixel);
    }
  }

  #scroll(event: WheelEvent): void {
    event.preventDefault();
    this.touched = true;
    this.zoom(Math.exp(-event.deltaY * WHEEL_ZOOM[event.deltaMode]));
  }

  #press(event: KeyboardEvent): void {
    // With a modifier, these keys are the browser's: page zoom, back and forward.
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'ArrowLeft') this.turn(KEY_TURN, 0);
    else if (event.key === 'ArrowRight') this.turn(-KEY_TURN, 0);
    else if (event.key === 'ArrowUp') this.turn(0, -KEY_TURN);
    else if (event.key === 'ArrowDown') this.turn(0, KEY_TURN);
    else if (event.key === '+' || event.key === '=') this.zoom(KEY_ZOOM);
    else if (event.key === '-') this.zoom(1 / KEY_ZOOM);
    else return;
    event.preventDefault();
    this.touched = true;
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

/** In pixels; never zero, so that it can divide. */
function gap(a: PointerEvent, b: PointerEvent): number {
  return Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
}
