import { type BackendName, type Counters, createRasterizer, type Rasterizer } from 'rastra';
import { encodePng, PerspectiveCamera, type RenderOptions, SceneRenderer } from 'rastra/scene';
import { prefersReducedMotion } from '../shared/dom.js';
import { Resolution } from '../shared/resolution.js';
import { type Filtering, setFiltering } from './filtering.js';
import { FrameLoop } from './frame-loop.js';
import { setGlass } from './glass.js';
import { OrbitControls } from './orbit-controls.js';
import { Playback } from './playback.js';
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

export type Look = Pick<RenderOptions, 'view' | 'wireframe' | 'shadows' | 'occlusion' | 'edges'>;

/** What the viewer changes in a subject's own materials. */
export interface Materials {
  filtering: Filtering;
  isGlass: boolean;
}

export interface FrameReport extends Counters {
  /** From the first draw to the pixels being on the canvas. */
  ms: number;
  rasterizer: Rasterizer;
  engine: Engine;
}

export interface ViewerEvents {
  onFrame(report: FrameReport): void;
  /** The visitor has moved the camera, which ends its turning. */
  onTakeOver(): void;
}

/** Shows a subject on a canvas. Nothing is drawn until `resume` has been called. */
export class Viewer {
  #turning = false;
  #playing = !prefersReducedMotion();
  #playback: Playback | undefined;
  #engine: Engine = { backend: 'wasm', samples: 4, threads: ALL_THREADS };
  #look: Look = { occlusion: true };
  #stops = 0;
  #materials: Materials = { filtering: 'model', isGlass: false };
  /** The canvas's width over its height, when it was last in the page. */
  #aspect = 1;
  #subject: Subject;
  #renderer: SceneRenderer | undefined;
  #resolution = new Resolution(SIZE_STEPS);
  #paused = true;
  readonly #canvas: HTMLCanvasElement;
  readonly #events: ViewerEvents;
  readonly #camera = new PerspectiveCamera({ fov: FIELD_OF_VIEW });
  readonly #controls: OrbitControls;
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
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#fit();
    this.resetView();
  }

  get playing(): boolean {
    return this.#playing;
  }

  get animation(): number | undefined {
    return this.#playback?.animation;
  }

  async setEngine(change: Partial<Engine> = {}): Promise<void> {
    const engine = { ...this.#engine, ...change };
    this.#engine = engine;
    const rasterizer = await createRasterizer({ ...this.#frameSize(1), ...engine });
    // The visitor may have chosen again, or left, in the meantime.
    if (engine !== this.#engine || this.#paused) return rasterizer.dispose();
    this.#renderer?.rasterizer.dispose();
    this.#renderer = new SceneRenderer(rasterizer);
    this.#warmUp();
    this.#loop.request();
  }

  setLook(change: Look): void {
    Object.assign(this.#look, change);
    this.#warmUp();
    this.#loop.request();
  }

  /** In stops: each doubles the light. */
  setExposure(stops: number): void {
    this.#stops = stops;
    this.#loop.request({ moved: true });
  }

  setMaterials(change: Partial<Materials>): void {
    Object.assign(this.#materials, change);
    // Or the rasterizer would keep a copy of every image for every filter.
    this.#renderer?.release(this.#subject.root);
    this.#dress(this.#subject);
    this.#warmUp();
    this.#loop.request();
  }

  setTurning(turning: boolean): void {
    this.#turning = turning;
    this.#loop.request();
  }

  /** Poses the model at a time in an animation, or without one at rest. */
  setAnimation(index: number | undefined, time = 0): void {
    const { model, root } = this.#subject;
    this.#playback?.stop();
    this.#playback = model && index !== undefined ? new Playback(model, root, index, time) : undefined;
    this.#fit();
  }

  setPlaying(playing: boolean): void {
    this.#playing = playing;
    this.#loop.request();
  }

  /**
   * Throws, and keeps the present subject, if the new one cannot be drawn. If it is the same model, read again, the
   * camera and the animation carry on.
   */
  show(subject: Subject, isSameModel: boolean): void {
    this.#dress(subject);
    try {
      this.#warmUp(subject, new PerspectiveCamera({ fov: FIELD_OF_VIEW }).orbit(subject.frame(this.#aspect).home));
    } catch (error) {
      this.#renderer?.release(subject.root);
      throw error;
    }
    this.#renderer?.release(this.#subject.root);
    const isTurnedOver = subject.model?.up !== this.#subject.model?.up;
    this.#subject = subject;
    this.#resolution = new Resolution(SIZE_STEPS);
    if (isSameModel) this.setAnimation(this.animation, this.#playback?.time);
    else this.setAnimation(subject.model?.animations.length ? 0 : undefined);
    if (!isSameModel || isTurnedOver) this.resetView();
  }

  resetView(): void {
    this.#controls.goHome();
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

  #resize(): void {
    const { clientWidth, clientHeight } = this.#canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.#aspect = clientWidth / clientHeight;
    this.#fit();
  }

  /** Makes the first view fit the picture's shape and the whole animation. */
  #fit(): void {
    const { home, aspect } = this.#subject.frame(this.#aspect, this.#playback?.extent);
    this.#camera.aspect = aspect;
    this.#controls.setHome(home);
    this.#loop.request();
  }

  #dress({ root, body }: Subject): void {
    setGlass(body, this.#materials.isGlass);
    setFiltering(root, this.#materials.filtering);
  }

  #optionsFor(subject: Subject): RenderOptions {
    const { exposure = 1, ...lighting } = subject.light(Boolean(this.#look.shadows));
    return { ...this.#look, ...lighting, exposure: exposure * 2 ** this.#stops, dimFileLights: true };
  }

  /** Uploads and compiles, so that the first frame to be shown has a frame time that means something. */
  #warmUp(subject = this.#subject, camera = this.#camera): void {
    this.#renderer?.render(subject.root, camera, { ...this.#optionsFor(subject), occlusion: false });
    this.#renderer?.rasterizer.takeCounters();
  }

  #advance(seconds: number): boolean {
    if (!this.#renderer) return false;
    if (this.#turning) this.#controls.turn(TURN_DEGREES_PER_SECOND * seconds, 0);
    if (!this.#playback || !this.#playing) return this.#turning;
    this.#playback.advance(seconds);
    return true;
  }

  #draw(moving: boolean): boolean {
    if (!this.#renderer) return false;
    const { rasterizer } = this.#renderer;
    const share = moving ? this.#resolution.steps / SIZE_STEPS.most : 1;
    const { width, height } = this.#frameSize(share);
    if (width !== rasterizer.width || height !== rasterizer.height) rasterizer.resize(width, height);
    // Occlusion takes as long as many frames, and would make a drag stick.
    const occlusion = this.#look.occlusion && !moving && !this.#controls.isHeld;
    const pixelRatio = width / (this.#canvas.clientWidth || 1);
    const options = { ...this.#optionsFor(this.#subject), occlusion, pixelRatio };
    if (occlusion) {
      // The renderer keeps the shade, so the figures are those of the picture, and compare with a moving one's.
      this.#renderer.render(this.#subject.root, this.#camera, options);
      rasterizer.takeCounters();
    }

    const start = performance.now();
    this.#renderer.render(this.#subject.root, this.#camera, options);
    rasterizer.present(this.#canvas);
    const ms = performance.now() - start;

    this.#resolution.record(ms, moving);
    this.#events.onFrame({ ...rasterizer.takeCounters(), ms, rasterizer, engine: this.#engine });
    const isRough = moving && (share < 1 || Boolean(this.#look.occlusion));
    this.#canvas.ariaBusy = String(isRough);
    return isRough;
  }
}
