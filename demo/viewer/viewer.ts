import { type BackendName, createRasterizer, type Rasterizer } from 'rastra';
import { PerspectiveCamera, SceneNode, SceneRenderer } from 'rastra/scene';
import { createStudioLights } from './lights.js';
import { OrbitControls } from './orbit-controls.js';

/** A larger canvas is drawn at this many pixels and stretched. */
const MAX_PIXELS = 1280 * 720;
/** In degrees, across the canvas's shorter side. */
const FIELD_OF_VIEW = 35;
const SPIN_DEGREES_PER_MS = 0.012;

export interface FrameReport {
  backend: BackendName;
  /** From the first draw to the pixels being on the canvas. */
  ms: number;
  width: number;
  height: number;
  triangles: number;
}

/** Shows a model of radius about 1 on a canvas. It spins until the visitor takes over, and then draws only on change. */
export class Viewer {
  readonly #canvas: HTMLCanvasElement;
  readonly #onFrame: (report: FrameReport) => void;
  readonly #camera = new PerspectiveCamera().add(...createStudioLights());
  readonly #scene: SceneNode;
  readonly #controls: OrbitControls;
  readonly #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  #engine: { rasterizer: Rasterizer; renderer: SceneRenderer } | undefined;
  #wantedBackend: BackendName | undefined;
  #frameRequested = false;
  #lastFrameAt: number | undefined;

  constructor(canvas: HTMLCanvasElement, model: SceneNode, onFrame: (report: FrameReport) => void) {
    this.#canvas = canvas;
    this.#onFrame = onFrame;
    this.#scene = new SceneNode().add(model, this.#camera);
    this.#controls = new OrbitControls(canvas, { distance: 4, nearest: 1.5, farthest: 12 }, () => this.#requestFrame());
    new ResizeObserver(() => this.#requestFrame()).observe(canvas);
  }

  /** Nothing is drawn until this has been called. */
  async useBackend(backend: BackendName): Promise<void> {
    this.#wantedBackend = backend;
    const rasterizer = await createRasterizer({ ...this.#frameSize(), samples: 4, backend });
    // The visitor may have chosen again in the meantime.
    if (backend !== this.#wantedBackend) return rasterizer.dispose();
    this.#engine?.rasterizer.dispose();
    this.#engine = { rasterizer, renderer: new SceneRenderer(rasterizer) };
    // The first frame also uploads the model and compiles its shaders, so a second gives the time to show.
    this.#draw();
    this.#requestFrame();
  }

  #frameSize(): { width: number; height: number } {
    const width = this.#canvas.clientWidth || 1;
    const height = this.#canvas.clientHeight || 1;
    const scale = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (width * height)));
    return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  }

  #requestFrame(): void {
    if (this.#frameRequested) return;
    this.#frameRequested = true;
    requestAnimationFrame((now) => {
      this.#frameRequested = false;
      this.#draw();
      this.#spin(now);
    });
  }

  #spin(now: number): void {
    if (!this.#engine || this.#controls.touched || this.#reducedMotion.matches) return;
    this.#controls.turn(SPIN_DEGREES_PER_MS * (now - (this.#lastFrameAt ?? now)), 0);
    this.#lastFrameAt = now;
  }

  #draw(): void {
    if (!this.#engine) return;
    const { rasterizer, renderer } = this.#engine;
    const { width, height } = this.#frameSize();
    if (width !== rasterizer.width || height !== rasterizer.height) rasterizer.resize(width, height);
    this.#camera.orbit(this.#controls.orbit).fov = verticalFieldOfView(width / height);

    const start = performance.now();
    renderer.render(this.#scene, this.#camera);
    rasterizer.present(this.#canvas);
    const ms = performance.now() - start;
    this.#onFrame({ backend: rasterizer.backend, ms, width, height, triangles: rasterizer.takeCounters().triangles });
  }
}

/** Widens on an upright screen, so that the model still fits from side to side. */
function verticalFieldOfView(aspect: number): number {
  const halfAngle = Math.PI / 360;
  return Math.atan(Math.tan(FIELD_OF_VIEW * halfAngle) / Math.min(1, aspect)) / halfAngle;
}
