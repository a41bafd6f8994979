import { RastraError } from '../../core/errors.js';
import type { Image, Size } from '../../core/image.js';
import { decodeForUpload } from '../../formats/index.js';
import { createRasterizer, type Rasterizer } from '../../index.js';
import type { CameraMatrices } from '../calibration.js';
import type { Camera } from '../camera.js';
import { backgroundOf } from '../colors.js';
import { Environment } from '../environment/environment.js';
import { measureFileLights } from '../file-lights.js';
import { type LoadedModel, openModel } from '../load.js';
import { DecodeQueue, type RemoteDecoder } from '../model/decode-queue.js';
import { spareLevels } from '../model/needed-detail.js';
import type { SceneNode } from '../node.js';
import type { RenderOptions } from '../render/options.js';
import { SceneRenderer } from '../render/renderer.js';
import type { Source } from '../source.js';
import type { ViewName } from '../views.js';
import { heed, untilAborted } from './abort.js';
import { bandOf, drawInBands } from './bands.js';
import { borrow, isLoaded } from './borrow.js';
import { type Buffers, readBuffers } from './buffers.js';
import { downsample } from './downsample.js';
import { encodePicture } from './encode.js';
import { loadEnvironment } from './load-environment.js';
import { isSequence, loadOptionsOf, type ModelOptions, sizeOf, viewsOf } from './options.js';
import { explainOverflow } from './overflow.js';
import { planSection } from './section.js';
import { onOneSheet } from './sheet.js';
import { planTimeline, type Timeline } from './timeline.js';
import { matricesInModel, planCamera } from './viewpoint.js';
import { blankWarning, colorWarnings, lightWarnings, showsOnly } from './warnings.js';

/** Reading a pixel's depth, normal and id takes about as much memory as this many samples. */
const SAMPLES_FOR_BUFFERS = 8;

/** An image in sRGB with straight alpha, and what is known of the model in it. */
export interface Picture extends Image, Buffers, Pick<LoadedModel, 'triangles' | 'warnings' | 'variants' | 'entries'> {
  /** In the model's own coordinates. A sheet has none. */
  camera?: CameraMatrices;
  /** With a list of views, the one that this is. */
  view?: ViewName;
  /** With `format`, the picture as a file. */
  bytes?: Uint8Array<ArrayBuffer>;
}

export interface Frame extends Picture {
  /** From 0. */
  index: number;
  count: number;
  /** How long to show it. */
  seconds: number;
}

/** A model with its images in the renderer, and the pictures to take of it. */
interface PreparedModel {
  model: LoadedModel;
  timeline: Timeline;
  cameraAt(frame: number): Camera;
  renderOptionsAt(frame: number): RenderOptions;
}

/** Takes pictures of one model after another with the same options, and keeps nothing of a model once it is done. */
export class PictureRenderer {
  readonly #options: ModelOptions;
  readonly #environment: Environment | null | undefined;
  readonly #renderer: SceneRenderer;

  /** The options must have been checked. */
  static async create(options: ModelOptions): Promise<PictureRenderer> {
    const { samples = 4, supersample = 1, backend, threads, timeLimit, signal } = options;
    signal?.throwIfAborted();
    const environment = await untilAborted(loadEnvironment(options), signal);
    const band = bandOf(enlargedSize(options), samples + (options.buffers ? SAMPLES_FOR_BUFFERS : 0), supersample);
    const rasterizer = await createRasterizer({ ...band, samples, backend, threads, timeLimit });
    return new PictureRenderer(rasterizer, options, environment);
  }

  private constructor(rasterizer: Rasterizer, options: ModelOptions, environment: Environment | null | undefined) {
    this.#options = options;
    this.#environment = environment;
    this.#renderer = new SceneRenderer(rasterizer);
  }

  async *renderFrames(source: Source | LoadedModel, decoder?: RemoteDecoder): AsyncGenerator<Frame> {
    const { sheet, format, quality, signal } = this.#options;
    const prepared = isLoaded(source) ? this.#borrow(source) : await this.#load(source, decoder);
    const { root } = prepared.model;
    try {
      const frames = this.#drawFrames(prepared);
      for await (const frame of sheet ? onOneSheet(frames, this.#options) : frames) {
        if (format) frame.bytes = await encodePicture(frame, format, quality);
        signal?.throwIfAborted();
        yield frame;
      }
    } finally {
      this.#renderer.release(root);
    }
  }

  dispose(): void {
    this.#renderer.rasterizer.dispose();
  }

  async *#drawFrames({ model, timeline, cameraAt, renderOptionsAt }: PreparedModel): AsyncGenerator<Frame> {
    const { triangles, warnings, variants, entries } = model;
    const { frames: count, seconds } = timeline;
    let isBlank = true;
    for (let index = 0; index < count; index++) {
      await heed(this.#options.signal);
      const view = viewsOf(this.#options)?.[index];
      const renderOptions = renderOptionsAt(index);
      const image = withModel(model, () => {
        (timeline.poses?.[index] ?? timeline.pose)?.();
        const camera = cameraAt(index);
        const colors = this.#draw(model.root, camera, renderOptions);
        const buffers = this.#options.buffers?.length ? this.#readBuffers(model, camera, renderOptions) : {};
        return { ...colors, ...buffers, camera: matricesInModel(model, camera, this.#options) };
      });
      // Each view counts by itself, and a sequence as a whole.
      isBlank =
        (isBlank || view !== undefined) && showsOnly(backgroundOf('background', renderOptions.background), image);
      if (isBlank && (view || index === count - 1)) warnings.push(blankWarning(model, this.#options, timeline, view));
      yield { ...image, triangles, warnings, variants, entries, ...(view && { view }), index, count, seconds };
    }
  }

  #draw(root: SceneNode, camera: Camera, renderOptions: RenderOptions): Image {
    const renderer = this.#renderer;
    const { supersample = 1 } = this.#options;
    return drawInBands(enlargedSize(this.#options), renderer.rasterizer, supersample, (viewport) => {
      renderer.renderPart(root, camera, renderOptions, viewport);
      return supersample > 1 ? downsample(renderer.rasterizer.readPixels(), supersample) : renderer.readPixels();
    });
  }

  /** No pixel of a supersampled frame need lie at the centre of a final one, so the buffers have a plain frame of their own. */
  #readBuffers(model: LoadedModel, camera: Camera, { section, wireframe }: RenderOptions): Buffers {
    const renderer = this.#renderer;
    const { width, height } = renderer.rasterizer;
    return readBuffers(renderer, model, this.#options, (viewport) => {
      const isDrawn = viewport.width === width && viewport.height === height;
      if (!isDrawn) renderer.renderPart(model.root, camera, { section, wireframe, view: 'normals' }, viewport);
    });
  }

  #borrow(loaded: LoadedModel): PreparedModel {
    const model = borrow(loaded, this.#options);
    return withModel(model, () => this.#plan(model, planTimeline(model, this.#options)));
  }

  #plan(model: LoadedModel, timeline: Timeline): PreparedModel {
    const options = this.#options;
    model.warnings.push(...lightWarnings(model, options), ...colorWarnings(model, loadOptionsOf(options).color));
    const cameraAt = planCamera(model, options, timeline);
    // A section opens towards each view, but does not turn with a turntable.
    const shared = this.#renderOptions();
    const byView = (viewsOf(options) ?? [options.view]).map((_, frame) => ({
      ...shared,
      section: options.section && planSection(model, options.section, cameraAt(frame)),
    }));
    return { model, timeline, cameraAt, renderOptionsAt: (frame) => byView[frame] ?? byView[0] };
  }

  /** Each image goes to the renderer as soon as it is decoded, so that only one is held twice. */
  async #load(source: Source, decoder?: RemoteDecoder): Promise<PreparedModel> {
    const { signal } = this.#options;
    let root: SceneNode | undefined;
    try {
      const { model, materials } = await untilAborted(openModel(source, loadOptionsOf(this.#options)), signal);
      root = model.root;
      const timeline = planTimeline(model, this.#options);
      // The first frame's pose may bring a lamp nearer than it is at rest.
      measureFileLights(root);
      const prepared = this.#plan(model, timeline);
      // Over the frames of a sequence, decoding counts for little. Mipmap levels are shown for the whole maps.
      if (!isSequence(this.#options) && this.#options.show !== 'mip-levels') {
        const cameras = Array.from({ length: timeline.frames }, (_, frame) => prepared.cameraAt(frame));
        materials.limitDetail(spareLevels(root, cameras, enlargedSize(this.#options)));
      }
      const queue = new DecodeQueue(
        materials.images,
        decodeForUpload,
        this.#options.threads === 1 ? undefined : decoder,
      );
      if (queue.isRemote) this.#prepare(model.root, prepared.cameraAt(0), prepared.renderOptionsAt(0));
      const filled = materials.fillImages(model.warnings, queue, (image, users) => {
        signal?.throwIfAborted();
        this.#renderer.uploadImage(image, users);
      });
      await untilAborted(filled, signal);
      return prepared;
    } catch (error) {
      await decoder?.cancel();
      if (root) this.#renderer.release(root);
      throw root ? explainOverflow(error, root) : error;
    }
  }

  /** Only a head start, so a failure can wait: it either comes again with the picture, or was due to the empty images. */
  #prepare(root: SceneNode, camera: Camera, renderOptions: RenderOptions): void {
    try {
      this.#renderer.prepare(
        root,
        camera,
        { ...renderOptions, shadows: false, groundShadow: false },
        { x: 0, y: 0, ...enlargedSize(this.#options) },
      );
    } catch (error) {
      if (!(error instanceof RastraError)) throw error;
    }
  }

  #renderOptions(): RenderOptions {
    const { exposure, toneMapping, shadows, occlusion = true, groundShadow, wireframe, edges } = this.#options;
    const { show: view, supersample: pixelRatio } = this.#options;
    const background = backgroundOf('background', this.#options.background);
    const needsStudio = this.#environment === undefined && background === 'environment';
    const environment = needsStudio ? new Environment() : this.#environment;
    return {
      background,
      environment,
      exposure,
      toneMapping,
      shadows,
      occlusion,
      groundShadow,
      wireframe,
      edges,
      view,
      pixelRatio,
    };
  }
}

/** Runs synchronous work on a model, and leaves it in the pose that it had. */
function withModel<T>({ root, keepingPose }: LoadedModel, work: () => T): T {
  return keepingPose(() => {
    try {
      return work();
    } catch (error) {
      throw explainOverflow(error, root);
    }
  });
}

function enlargedSize(options: ModelOptions): Size {
  const { width, height } = sizeOf(options);
  const { supersample = 1 } = options;
  return { width: width * supersample, height: height * supersample };
}
