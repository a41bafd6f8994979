import { vec3 } from 'gl-matrix';
import type { Orbit, PerspectiveCamera } from 'rastra/scene';

/** Angles are in degrees. */
const MAX_PITCH = 90;
/** An arrow key acts as a drag across this share of the picture's height. */
const KEY_DRAG = 1 / 30;
const ARROWS: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-KEY_DRAG, 0],
  ArrowRight: [KEY_DRAG, 0],
  ArrowUp: [0, -KEY_DRAG],
  ArrowDown: [0, KEY_DRAG],
};
const KEY_ZOOM = 1.1;
/** Zoom per unit of a wheel event's delta, by its `deltaMode`: pixels, lines or pages. */
const WHEEL_ZOOM = [0.001, 0.03, 0.3];
/** As multiples of the distance at home. */
const [NEAREST, FARTHEST] = [0.01, 10];

/** Moves a camera around a target by mouse, touch and keys, and calls `onInput` when the visitor does. */
export class OrbitControls {
  #home: Orbit = { target: [0, 0, 0], distance: 1, yaw: 0, pitch: 0 };
  #orbit = this.#home;
  readonly #camera: PerspectiveCamera;
  readonly #onInput: () => void;
  /** The latest event of each pointer that is down. */
  readonly #pointers = new Map<number, PointerEvent>();

  constructor(element: HTMLElement, camera: PerspectiveCamera, onInput: () => void) {
    this.#camera = camera;
    this.#onInput = onInput;

    element.addEventListener('pointerdown', (event) => {
      element.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
      onInput();
    });
    element.addEventListener('pointermove', (event) => this.#drag(event, element.clientHeight));
    for (const type of ['pointerup', 'pointercancel'] as const) {
      element.addEventListener(type, (event) => this.#pointers.delete(event.pointerId) && onInput());
    }
    element.addEventListener('contextmenu', (event) => event.preventDefault());
    element.addEventListener('wheel', (event) => this.#scroll(event), { passive: false });
    element.addEventListener('keydown', (event) => this.#press(event));
  }

  get isHeld(): boolean {
    return this.#pointers.size > 0;
  }

  /** Takes a new first view. The camera keeps its angles, and its place too if the visitor has panned or zoomed. */
  setHome(home: Orbit): void {
    const { target, distance } = this.#orbit;
    if (target === this.#home.target && distance === this.#home.distance) {
      this.#move({ target: home.target, distance: home.distance });
    }
    this.#home = home;
  }

  goHome(): void {
    this.#move(this.#home);
  }

  /** Moves the eye right and up, by degrees. */
  turn(right: number, up: number): void {
    const { yaw, pitch } = this.#orbit;
    this.#move({ yaw: yaw + right, pitch: clamp(pitch + up, -MAX_PITCH, MAX_PITCH) });
  }

  #move(change: Partial<Orbit>): void {
    this.#orbit = { ...this.#orbit, ...change };
    this.#camera.orbit(this.#orbit);
  }

  /** A factor above 1 moves the eye closer. */
  #zoom(factor: number): void {
    const { distance } = this.#home;
    this.#move({ distance: clamp(this.#orbit.distance / factor, NEAREST * distance, FARTHEST * distance) });
  }

  /** Slides or turns the model, as a drag across these shares of the picture's height does. */
  #pull(right: number, down: number, pans: boolean): void {
    if (pans) {
      const { target, distance } = this.#orbit;
      const height = 2 * distance * Math.tan((this.#camera.fov * Math.PI) / 360);
      const [x, y, z] = vec3.transformQuat([], [-right * height, down * height, 0], this.#camera.rotation);
      this.#move({ target: [target[0] + x, target[1] + y, target[2] + z] });
    } else {
      this.turn(-180 * right, 180 * down);
    }
  }

  #drag(event: PointerEvent, height: number): void {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    this.#pointers.set(event.pointerId, event);
    const [right, down] = [(event.clientX - last.clientX) / height, (event.clientY - last.clientY) / height];
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      // The point between two fingers moves half as far as one of them.
      this.#pull(right / 2, down / 2, true);
      this.#zoom(gap(event, other) / gap(last, other));
    } else {
      this.#pull(right, down, event.shiftKey || event.buttons > 1);
    }
    this.#onInput();
  }

  #scroll(event: WheelEvent): void {
    event.preventDefault();
    this.#zoom(Math.exp(-event.deltaY * WHEEL_ZOOM[event.deltaMode]));
    this.#onInput();
  }

  #press(event: KeyboardEvent): void {
    // With a modifier, these keys are the browser's: page zoom, back and forward.
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.#pull(...ARROWS[event.key], event.shiftKey);
    else if (event.key === '+' || event.key === '=') this.#zoom(KEY_ZOOM);
    else if (event.key === '-') this.#zoom(1 / KEY_ZOOM);
    else if (event.key === 'Home') this.goHome();
    else return;
    event.preventDefault();
    this.#onInput();
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

/** In pixels; never zero, so that it can divide. */
function gap(a: PointerEvent, b: PointerEvent): number {
  return Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
}
