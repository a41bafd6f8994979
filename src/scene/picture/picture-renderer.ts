import { ModelError, RastraError } from '../../core/errors.js';
import type { Color, Image } from '../../core/image.js';
import { decodeForUpload, decodeHdr } from '../../formats/index.js';
import { createRasterizer, type Rasterizer } from '../../index.js';
import type { Camera } from '../camera.js';
import { Environment } from '../environment/environment.js';
import { measureFileLights } from '../file-lights.js';
import { type LoadedModel, openModel } from '../load.js';
import { DecodeQueue, type RemoteDecoder } from '../model/decode-queue.js';
import type { SceneNode } from '../node.js';
import type { RenderOptions } from '../render/options.js';
import { SceneRenderer } from '../render/renderer.js';
import { openSource, type Source } from '../source.js';
import { bandOf, drawInBands } from './bands.js';
import { downsample } from './downsample.js';
import { backgroundOf, loadOptionsOf, type SequenceOptions, sizeOf } from './options.js';
import { explainOverflow } from './overflow.js';
import { planSection } from './section.js';
import { planTimeline, type Timeline } from './timeline.js';
import { planCamera } from './viewpoint.js';
import { colorWarnings, lightWarnings } from './warnings.js';

/** An image in sRGB with straight alpha, and what is known of the model in it. */
export interface Picture extends Image {
  triangles: number;
  /** What could not be used; the rest is drawn. */
  warnings: string[];
}

export interface Frame extends Picture {
  /** From 0. */
  index: number;
  count: number;
  /** How long to show it. */
  seconds: number;
}

/** What only Node can offer. */
interface NodeHooks {
  decoder?: RemoteDecoder;
}

/** A model with its images in the renderer, and the pictures to take of it. */
interface PreparedModel {
  model: LoadedModel;
  timeline: Timeline;
  cameraAt(frame: number): Camera;
  renderOptions: RenderOptions;
}

/** Takes pictures of one model after another with the same options, and keeps nothing of a model once it is done. */
export class PictureRenderer {
  readonly #options: SequenceOptions;
  readonly #environment: Environment | null | undefined;
  readonly #renderer: SceneRenderer;

  /** The options must have been checked. */
  static async create(options: SequenceOptions): Promise<PictureRenderer> {
    const { samples = 4, supersample = 1, backend, threads } = options;
    const environment = await loadEnvironment(options);
    const band = bandOf(enlargedSize(options), samples, supersample);
    return new PictureRenderer(await createRasterizer({ ...band, samples, backend, threads }), options, environment);
  }

  private constructor(rasterizer: Rasterizer, options: SequenceOptions, environment: Environment | null | undefined) {
    this.#options = options;
    this.#environment = environment;
    this.#renderer = new SceneRenderer(rasterizer);
  }

  async *renderFrames(source: Source, { decoder }: NodeHooks = {}): AsyncGenerator<Frame> {
    const renderer = this.#renderer;
    const { eye, camera } = this.#options;
    const { model, timeline, cameraAt, renderOptions } = await this.#setUp(source, decoder);
    try {
      const { triangles, warnings } = model;
      let isBlank = true;
      for (let index = 0; index < timeline.frames; index++) {
        timeline.poses?.[index]();
        const image = this.#draw(model.root, cameraAt(index), renderOptions);
        isBlank &&= showsOnly(renderOptions.background, image);
        if (isBlank && index === timeline.frames - 1) {
          const outOfView = eye || camera !== undefined ? 'out of view, ' : '';
          const hint = model.animations.length > 0 && !timeline.poses ? '; try another time in its animation' : '';
          warnings.push(`the picture is blank: the model is ${outOfView}too thin or too faint to see${hint}`);
        }
        yield { ...image, triangles, warnings, index, count: timeline.frames, seconds: timeline.seconds };
      }
    } catch (error) {
      throw explainOverflow(error, model.root);
    } finally {
      renderer.release(model.root);
    }
  }

  dispose(): void {
    this.#renderer.rasterizer.dispose();
  }

  #draw(root: SceneNode, camera: Camera, renderOptions: RenderOptions): Image {
    const renderer = this.#renderer;
    const { supersample = 1 } = this.#options;
    return drawInBands(enlargedSize(this.#options), renderer.rasterizer, supersample, (viewport) => {
      renderer.renderPart(root, camera, renderOptions, viewport);
      return supersample > 1 ? downsample(renderer.rasterizer.readPixels(), supersample) : renderer.readPixels();
    });
  }

  /** Each image goes to the renderer as soon as it is decoded, so that only one is held twice. */
  async #setUp(source: Source, decoder?: RemoteDecoder): Promise<PreparedModel> {
    let root: SceneNode | undefined;
    try {
      const loadOptions = loadOptionsOf(this.#options);
      const { model, materials } = await openModel(source, loadOptions);
      root = model.root;
      const queue = new DecodeQueue(
        materials.images,
        decodeForUpload,
        this.#options.threads === 1 ? undefined : decoder,
      );
      const timeline = planTimeline(model, this.#options);
      // The first frame's pose may bring a lamp nearer than it is at rest.
      measureFileLights(root);
      model.warnings.push(...lightWarnings(model, this.#options), ...colorWarnings(model, loadOptions.color));
      const cameraAt = planCamera(model, this.#options, timeline);
      const renderOptions = this.#renderOptions(model, cameraAt(0));
      let wantsPreparing = queue.isRemote;
      await materials.fillImages(model.warnings, queue, (image, users) => {
        this.#renderer.uploadImage(image, users);
        // Not before the first image: until then, the engine needs this core to optimise the codec.
        if (wantsPreparing) this.#prepare(model.root, cameraAt(0), renderOptions);
        wantsPreparing = false;
      });
      return { model, timeline, cameraAt, renderOptions };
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

  #renderOptions(model: LoadedModel, camera: Camera): RenderOptions {
    const { exposure, toneMapping, shadows, occlusion = true, groundShadow, wireframe, edges } = this.#options;
    const { section, show: view, supersample: pixelRatio } = this.#options;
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
      section: section && planSection(model, section, camera),
      view,
      pixelRatio,
    };
  }
}

function enlargedSize(options: SequenceOptions): { width: number; height: number } {
  const { width, height } = sizeOf(options);
  const { supersample = 1 } = options;
  return { width: width * supersample, height: height * supersample };
}

async function loadEnvironment(options: SequenceOptions): Promise<Environment | null | undefined> {
  const { environment, timeout, maxDownload, onInput } = options;
  if (environment === undefined || environment instanceof Environment) return environment;
  if (environment === 'none') return null;
  if (environment === 'studio') return new Environment();
  try {
    const { bytes } = await openSource(environment, { timeout, maxDownload, onInput });
    return new Environment({ image: decodeHdr(bytes) });
  } catch (cause) {
    if (!(cause instanceof ModelError)) throw cause;
    throw new ModelError(
      `the environment cannot be used: ${cause.message}`,
      cause.code as 'MODEL_INVALID' | 'FILE_ACCESS',
      { cause },
    );
  }
}

function showsOnly(background: Color | 'environment' | undefined, { data }: Image): boolean {
  if (typeof background !== 'object') return false;
  const bytes = background.map((value) => Math.round(value * 255));
  for (let at = 0; at < data.length; at++) if (data[at] !== bytes[at & 3]) return false;
  return true;
}
