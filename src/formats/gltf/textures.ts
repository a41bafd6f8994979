import type { Wrap } from '../../core/backend/index.js';
import { RastraError } from '../../core/errors.js';
import { quote } from '../../core/quote.js';
import { memoize } from '../../core/remember.js';
import type { ModelImage, ModelTexture } from '../model.js';
import { isDataUri, pathsOf, readDataUri } from './buffers.js';
import type { GltfObject } from './object.js';
import type { GltfSource } from './source.js';

/** In the order of preference. */
const IMAGE_EXTENSIONS = ['KHR_texture_basisu', 'EXT_texture_webp', 'EXT_texture_avif'];
const NEAREST = 9728;
const WRAPS: Record<number, Wrap> = { 33071: 'clamp', 33648: 'mirror' };
const MIN_FILTERS: Record<number, Pick<ModelTexture, 'minFilter' | 'mipmapFilter'>> = {
  [NEAREST]: { minFilter: 'nearest', mipmapFilter: 'none' },
  9729: { minFilter: 'linear', mipmapFilter: 'none' },
  9984: { minFilter: 'nearest', mipmapFilter: 'nearest' },
  9985: { minFilter: 'linear', mipmapFilter: 'nearest' },
  9986: { minFilter: 'nearest', mipmapFilter: 'linear' },
  9987: { minFilter: 'linear', mipmapFilter: 'linear' },
};

/** Which of the file's sets of texture coordinates a material's reference to a texture reads. */
export function uvSetOf(reference: GltfObject): number {
  const set = reference.count('texCoord', 0);
  return reference.extension('KHR_texture_transform')?.count('texCoord', set) ?? set;
}

export class TextureReader {
  readonly #source: GltfSource;

  constructor(source: GltfSource) {
    this.#source = source;
  }

  /** Nothing, and a warning, if its image cannot be used. */
  async read(reference: GltfObject): Promise<ModelTexture | undefined> {
    const texture = reference.link('index', 'textures');
    const image = await this.#imageOf(texture);
    if (!image) return undefined;
    const sampler = texture.optionalLink('sampler', 'samplers');
    const setting = (key: string) => sampler?.number(key, 0) ?? 0;
    const transform = reference.extension('KHR_texture_transform');
    return {
      image,
      wrapS: WRAPS[setting('wrapS')] ?? 'repeat',
      wrapT: WRAPS[setting('wrapT')] ?? 'repeat',
      magFilter: setting('magFilter') === NEAREST ? 'nearest' : 'linear',
      ...MIN_FILTERS[setting('minFilter')],
      transform: transform && {
        scale: transform.numbers('scale', [1, 1]),
        offset: transform.numbers('offset', [0, 0]),
        rotation: transform.number('rotation', 0),
      },
    };
  }

  async #imageOf(texture: GltfObject): Promise<ModelImage | undefined> {
    const images = [...IMAGE_EXTENSIONS.map((name) => texture.extension(name)), texture].flatMap(
      (choice) => choice?.optionalLink('source', 'images') ?? [],
    );
    if (images.length === 0) this.#source.warnings.add(`${texture.path} is left out: it has no image of a known kind`);
    for (const [index, image] of images.entries()) {
      const usable = await this.#image(image);
      if (!usable) continue;
      usable.fallbacks ??= new Set();
      for (const other of images.slice(index + 1)) if (other !== image) usable.fallbacks.add(this.#readLater(other));
      return usable;
    }
    return undefined;
  }

  readonly #readLater = memoize((image: GltfObject) => () => this.#image(image));

  readonly #image = memoize(async (image: GltfObject): Promise<ModelImage | undefined> => {
    const { buffers, files, warnings } = this.#source;
    const view = image.optionalLink('bufferView', 'bufferViews');
    const name = image.name || image.path;
    try {
      if (view) return files.embeddedImage(name, await buffers.view(view));
      if (isDataUri(image.text('uri'))) return files.embeddedImage(name, readDataUri(image));
      const paths = pathsOf(image.text('uri'));
      return await files.image(paths[0], paths);
    } catch (error) {
      if (!(error instanceof RastraError)) throw error;
      warnings.add(`texture ${quote(name)} is left out: ${error.message}`);
      return undefined;
    }
  });
}
