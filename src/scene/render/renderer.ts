import { unpremultiply } from '../../core/alpha.js';
import { ArgumentError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import type { Rasterizer, Rect } from '../../index.js';
import { type Camera, checkCamera } from '../camera.js';
import type { Material } from '../materials/material.js';
import { mapsOf } from '../materials/surface.js';
import { checkNumbers } from '../math.js';
import { Mesh } from '../mesh/mesh.js';
import { checkNode, type SceneNode } from '../node.js';
import { FrameDrawer } from './frame-drawer.js';
import { type DrawnPicture, type GeometryImage, readGeometry } from './geometry-reader.js';
import { type RenderOptions, settingsOf } from './options.js';
import { type Hit, pick } from './picking.js';
import { RetainedState } from './retained-state.js';

/** Draws scenes through a rasterizer, which remains the caller's. */
export class SceneRenderer {
  readonly rasterizer: Rasterizer;
  #retained: RetainedState;
  #last: DrawnPicture | undefined;
  #disposed = false;

  constructor(rasterizer: Rasterizer) {
    if (typeof rasterizer?.draw !== 'function') {
      throw new ArgumentError(`a SceneRenderer needs the result of "await createRasterizer(...)", not ${rasterizer}`);
    }
    this.rasterizer = rasterizer;
    this.#retained = new RetainedState(rasterizer);
  }

  /** Clears the frame, or the `target`, and draws a tree of nodes. With no light and no environment, the default lighting is used. */
  render(scene: SceneNode, camera: Camera, options: RenderOptions = {}): void {
    const { width, height } = options?.target ?? this.rasterizer;
    this.renderPart(scene, camera, options, { x: 0, y: 0, width, height });
  }

  /** @internal Draws what the frame holds of a picture that lies at `viewport`. */
  renderPart(scene: SceneNode, camera: Camera, options: RenderOptions, viewport: Rect): void {
    this.#checkAlive();
    this.#last = undefined;
    checkNode('scene', scene);
    checkCamera(camera);
    try {
      this.#last = new FrameDrawer(this.#retained, scene, camera, settingsOf(options), viewport).draw();
    } finally {
      this.#retained.resources.endFrame();
    }
  }

  /** The frame as sRGB with straight alpha, fit for a PNG or an `ImageData`. Refills `image`, if given one. */
  readPixels(image?: Image): Image {
    const pixels = this.rasterizer.readPixels(image);
    unpremultiply(pixels.data);
    return pixels;
  }

  /** The depth, the normal and the mesh at the centre of each pixel of the last `render`. */
  readGeometry(): GeometryImage {
    return readGeometry(this.#retained, this.#lastPicture());
  }

  /** What the last `render` shows at a pixel, counted from the top left. */
  pick(x: number, y: number): Hit | undefined {
    checkNumbers('x and y', [x, y], 2);
    return pick(this.#retained, this.#lastPicture(), Math.floor(x), Math.floor(y));
  }

  /** @internal Does what it can of a later `render` while some of the scene's images are still empty. */
  prepare(scene: SceneNode, camera: Camera, options: RenderOptions, viewport: Rect): void {
    new FrameDrawer(this.#retained, scene, camera, settingsOf(options), viewport).prepare();
  }

  /** @internal Uploads an image for every use that these materials have for it, so that its pixels can be dropped. */
  uploadImage(image: Image, materials: Iterable<Material>): void {
    for (const material of materials) {
      for (const { map, srgb } of mapsOf(material))
        if (map.image === image) this.#retained.resources.texture(map, srgb);
    }
    this.#retained.resources.pin(image);
  }

  /** Frees the rasterizer's copies of a tree's shapes and images now. They are uploaded again if it is drawn again. */
  release(scene: SceneNode): void {
    checkNode('scene', scene);
    this.#last = undefined;
    this.#retained.release([...scene.traverse()].filter((node) => node instanceof Mesh));
  }

  /** Frees everything that the renderer made in the rasterizer. */
  dispose(): void {
    this.#retained.dispose();
    this.#last = undefined;
    this.#disposed = true;
  }

  #checkAlive(): void {
    if (this.#disposed) throw new ArgumentError('this SceneRenderer has been disposed', 'DISPOSED');
  }

  #lastPicture(): DrawnPicture {
    this.#checkAlive();
    if (!this.#last)
      throw new ArgumentError('there is no picture to look into: call render first, and release afterwards');
    return this.#last;
  }
}
