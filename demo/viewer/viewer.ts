import { type BackendName, type Counters, createRasterizer, type Rasterizer } from 'rastra';
import { encodePng, PerspectiveCamera, type RenderOptions, SceneRenderer } from 'rastra/scene';
import { Resolution } from '../shared/resolution.js';
import { type Filtering, setFiltering } from './filtering.js';
import { FrameLoop } from './frame-loop.js';
import { OrbitControls } from './orbit-controls.js';
import { FIELD_OF_VIEW, type Subject } from './subject.js';

/** A larger canvas is drawn at this many pixels and stretched. */
const MAX_PIXELS = 1920 * 1080;
/** A moving picture has so many twelfths of the full width and height. */
const SIZE_STEPS = { least: 4, first: 12, most: 12, movingMs: 30 };
const TURN_DEGREES_PER_SECOND = 8;
/** A count, not `auto`, so that workers are there from the first frame and the figures of a still picture stay true. */
export const ALL_THREADS = Math.min(navigator.hardwareConcurrency, 16);

/** What only a new rasterizer can change. */
export interface Engine {
  backend: BackendName;
  samples: 1 | 4;
  threads: number;
}

export type Look = Pick<RenderOptions, 'view' | 'wireframe' | 'shadows'>;

export interface FrameReport extends Counters {
  /** From the first draw to the pixels being on the canvas. */
  ms: number;
  rasterizer: Rasterizer;
}

export interface ViewerEvents {
  onFrame(report: FrameReport): void;
  /** The visitor has moved the camera, which ends its turning. */
  onTakeOver(): void;
}

/** Shows a subject on a canvas. Nothing is drawn until `resume` has been called. */
export class Viewer {
  #turning = false;
  #animation: { index: number; time: number } | undefined;
  #playing = false;
  #engine: Engine = { backend: 'wasm', samples: 4, threads: ALL_THREADS };
  #look: Look = {};
  #filtering: Filtering = 'model';
  #subject: Subject;
  #renderer: SceneRenderer | undefined;
  #resolution = new Resolution(SIZE_STEPS);
  #paused = true;
  readonly #canvas: HTMLCanvasElement;
  readonly #events: ViewerEvents;
  readonly #camera = new PerspectiveCamera({ fov: FIELD_OF_VIEW });
  readonly #controls: OrbitControls;
  readonly #resizes = new ResizeObserver(() => this.#loop.request());
  readonly #loop = new FrameLoop({
    advance: (seconds) => this.#advance(seconds),
    draw: (moving) => this.#draw(moving),
  });

  constructor(canvas: HTMLCanvasElement, subject: Subject, events: ViewerEvents) {
    this.#canvas = canvas;
    this.#events = events;
    this.#subject = subject;
    this.#controls = new OrbitControls(canvas, this.#camera, () => {
      this.#turning = false;
      events.onTakeOver();
      this.#loop.request({ moved: true });
    });
    this.#resizes.observe(canvas);
    this.resetView();
  }

  async setEngine(change: Partial<Engine> = {}): Promise<void> {
    const engine = { ...this.#engine, ...change };
    this.#engine = engine;
    const rasterizer = await createRasterizer({ ...this.#frameSize(1), ...engine });
    // The visitor may have chosen again, or left, in the meantime.
    if (engine !== this.#engine || this.#paused) return rasterizer.dispose();
    this.#renderer?.rasterizer.dispose();
    this.#renderer = new SceneRenderer(rasterizer);
    this.#warmUp(this.#subject);
    this.#loop.request();
  }

  setLook(change: Look): void {
    Object.assign(this.#look, change);
    this.#warmUp(this.#subject);
    this.#loop.request();
  }

  setFiltering(filtering: Filtering): void {
    this.#filtering = filtering;
    // Or the rasterizer would keep a copy of every image for every filter.
    this.#renderer?.release(this.#subject.root);
    setFiltering(this.#subject.root, filtering);
    this.#warmUp(this.#subject);
    this.#loop.request();
  }

  setTurning(turning: boolean): void {
    this.#turning = turning;
    this.#loop.request();
  }

  /** Poses the model at the start of an animation, or without one at rest. */
  setAnimation(index: number | undefined): void {
    this.#animation = index === undefined ? undefined : { index, time: 0 };
    if (index === undefined) this.#subject.model?.rest();
    else this.#subject.model?.pose({ animation: index });
    this.#loop.request();
  }

  setPlaying(playing: boolean): void {
    this.#playing = playing;
    this.#loop.request();
  }

  /** Throws, and keeps the present subject, if the new one cannot be drawn. */
  show(subject: Subject): void {
    setFiltering(subject.root, this.#filtering);
    try {
      this.#warmUp(subject);
    } catch (error) {
      this.#renderer?.release(subject.root);
      throw error;
    }
    this.#renderer?.release(this.#subject.root);
    this.#subject = subject;
    this.#animation = undefined;
    this.#resolution = new Resolution(SIZE_STEPS);
    this.resetView();
  }

  resetView(): void {
    this.#camera.aspect = this.#subject.aspect;
    this.#controls.goHome(this.#subject.home);
    this.#loop.request();
  }

  /** The picture at full resolution, on a transparent background. */
  async png(): Promise<Blob> {
    if (!this.#renderer) throw new Error('There is no picture to save yet.');
    this.#draw(false);
    return new Blob([await encodePng(this.#renderer.readPixels())], { type: 'image/png' });
  }

  resume(): void {
    this.#paused = false;
    this.setEngine();
  }

  /** Gives up the rasterizer, with its threads and memory. */
  pause(): void {
    this.#paused = true;
    this.#loop.cancel();
    this.#renderer?.rasterizer.dispose();
    this.#renderer = undefined;
  }

  #frameSize(share: number): { width: number; height: number } {
    const width = this.#canvas.clientWidth || 1;
    const height = this.#canvas.clientHeight || 1;
    const scale = share * Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (width * height)));
    return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  }

  #optionsFor({ options }: Subject): RenderOptions {
    return { ...this.#look, ...options(Boolean(this.#look.shadows)) };
  }

  /** Uploads and compiles, so that the first frame to be shown has a frame time that means something. */
  #warmUp(subject: Subject): void {
    const camera = new PerspectiveCamera({ fov: FIELD_OF_VIEW }).orbit(subject.home);
    this.#renderer?.render(subject.root, camera, this.#optionsFor(subject));
    this.#renderer?.rasterizer.takeCounters();
  }

  #advance(seconds: number): boolean {
    if (!this.#renderer) return false;
    if (this.#turning) this.#controls.turn(TURN_DEGREES_PER_SECOND * seconds, 0);
    if (!this.#animation || !this.#playing) return this.#turning;
    this.#animation.time += seconds;
    this.#subject.model?.pose({ animation: this.#animation.index, time: this.#animation.time, loop: true });
    return true;
  }

  #draw(moving: boolean): boolean {
    if (!this.#renderer) return false;
    const { rasterizer } = this.#renderer;
    const share = moving ? this.#resolution.steps / SIZE_STEPS.most : 1;
    const { width, height } = this.#frameSize(share);
    if (width !== rasterizer.width || height !== rasterizer.height) rasterizer.resize(width, height);
    const pixelRatio = width / (this.#canvas.clientWidth || 1);

    const start = performance.now();
    this.#renderer.render(this.#subject.root, this.#camera, { ...this.#optionsFor(this.#subject), pixelRatio });
    rasterizer.present(this.#canvas);
    const ms = performance.now() - start;

    this.#resolution.record(ms, moving);
    this.#events.onFrame({ ...rasterizer.takeCounters(), ms, rasterizer });
    return share < 1;
  }
}
