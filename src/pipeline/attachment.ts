import type { BackendImage, Surface } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { ResourceSet } from '../device/device.js';
import { type Extent, fullLevels, rectOf, type Storage, wholeBlit } from './storage.js';
import type { Texture } from './texture.js';

export interface AttachmentOptions {
  storage: Storage;
  /** Stencil has none. */
  texture?: Texture;
  /** For a texture of the user's: where in it. */
  place?: { level: number; layer: number };
}

/** One buffer of a render target. With four samples, draws go to images of its own, which are resolved on demand. */
export class Attachment {
  readonly storage: Storage;
  readonly texture: Texture | undefined;
  readonly isOwn: boolean;
  readonly level: number;
  readonly #layer: number;
  /** By face. */
  #multisampled: { image: BackendImage; resolve(): void }[] = [];

  constructor({ storage, texture, place }: AttachmentOptions) {
    this.storage = storage;
    this.texture = texture;
    this.isOwn = !place;
    this.level = place?.level ?? 0;
    this.#layer = place?.layer ?? 0;
  }

  /** Makes the images for a size, and returns a function that adopts them. It adds them to `images`, to free on failure. */
  allocate(
    owner: { resources: ResourceSet; samples: 1 | 4 },
    size: Omit<Extent, 'levels'>,
    images: BackendImage[],
  ): () => void {
    const { resources, samples } = owner;
    const { storage } = this;
    const { backend } = resources.device;
    const extent = { ...size, levels: storage.generatesMipmaps ? fullLevels(size) : 1 };
    const first = images.length;
    const shape = {
      ...size,
      kind: '2d',
      layers: 1,
      levels: 1,
      samples,
      format: storage.format.storage,
      sampled: false,
    } as const;
    if (samples > 1)
      for (let face = 0; face < size.layers; face++) images.push(resources.add(backend.createImage(shape)));
    else if (this.isOwn) images.push(storage.createImage(extent));
    const made = images.slice(first);

    return () => {
      if (this.isOwn) storage.replace(extent, samples > 1 ? undefined : made[0]);
      for (const { image } of this.#multisampled) resources.release(image);
      this.#multisampled = (samples > 1 ? made : []).map((image, face) => {
        // It refers to `owner`, so that a target with a resolve pending is not garbage-collected.
        const resolve = () =>
          owner.resources.device.backend.blit(wholeBlit({ image, level: 0, layer: 0 }, this.#stored(face)));
        return { image, resolve };
      });
    };
  }

  /** Where draws go. */
  surface(face: number): Surface {
    const image = this.#multisampled[face]?.image;
    return image ? { image, level: 0, layer: 0 } : this.#stored(face);
  }

  /** Call it before each draw, clear or blit into a face. */
  willChange(face: number): void {
    this.storage.endGroup?.();
    if (this.#multisampled.length > 0) {
      this.storage.resolveLater(this.#multisampled[face].resolve);
      return;
    }
    // What another target drew into the same texture must not land on top of this.
    this.storage.upToDate();
    this.storage.markChanged();
  }

  /** A borrowed texture may have been resized by the target that owns it. */
  checkFits({ width, height }: Pick<Extent, 'width' | 'height'>): void {
    const { level, storage } = this;
    if (level >= storage.extent.levels) throw new ArgumentError(`a texture of the target no longer has level ${level}`);
    const own = rectOf(storage.extent, level);
    if (own.width === width && own.height === height) return;
    throw new ArgumentError(
      `the target is ${width}×${height}, but one of its textures is ${own.width}×${own.height} at that level`,
    );
  }

  /** With one sample, and all that has been drawn. */
  resolved(face: number): Surface {
    this.storage.upToDate();
    return this.#stored(face);
  }

  #stored(face: number): Surface {
    return { image: this.storage.image, level: this.level, layer: this.#layer + face };
  }
}
