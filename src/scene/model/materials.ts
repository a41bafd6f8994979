// Turns a file's materials into the scene's. They are made first, with empty images; then the images that can show are
// decoded one after another, so that a caller who uploads each at once never holds two.

import type { Image } from '../../core/image.js';
import { memoize, remember } from '../../core/remember.js';
import { type Decoder, decodeToKeep, inspectImage } from '../../formats/image/decode.js';
import { halve } from '../../formats/image/halve.js';
import { normalMapSpace } from '../../formats/image/index.js';
import type { DecodeOptions } from '../../formats/image/pixels.js';
import type { ModelImage, ModelMaterial, ModelPrimitive } from '../../formats/model.js';
import { freeNow } from '../../platform/free.js';
import { type Material, textureKindOf } from '../materials/material.js';
import { mapsOf } from '../materials/surface.js';
import type { Vec3 } from '../math.js';
import { blendIf, convertMaterial, defaultMaterial, type PrimitiveTraits, toMap } from './convert-material.js';
import { DecodeQueue } from './decode-queue.js';
import type { SpareLevels } from './needed-detail.js';
import { halvingsToFit } from './texture-budget.js';

const WITH_MIPMAPS = 4 / 3;

/** Takes a copy of a decoded image's pixels, which are then dropped. */
export type UploadImage = (image: Image, materials: Material[]) => void;

interface ImageUsers {
  image: Image;
  users: Map<Material, ModelMaterial>;
}

export class MaterialBuilder {
  #materials = new Map<ModelMaterial | undefined, Map<string, Material>>();
  #images = new Map<ModelImage, ImageUsers>();
  #spareLevels: SpareLevels | undefined;
  readonly #color: Vec3 | undefined;

  /** `color` is for primitives that have neither a material nor colours. */
  constructor(color?: Vec3) {
    this.#color = color;
  }

  build({ material, mode, normals, uvs, uvs1, colors }: ModelPrimitive): Material {
    const triangles = mode === 'triangles';
    const traits = {
      uvSets: [!!uvs, !!uvs1],
      colored: !!colors,
      hasVertexAlpha: (material?.alphaMode ?? 'auto') === 'auto' && hasAlpha(colors, 1),
      lit: !material?.unlit && (triangles || !!normals),
      triangles,
    };
    const painted = material?.isDefault && this.#color && !colors;
    const byTraits = remember(this.#materials, material, () => new Map());
    return remember(byTraits, JSON.stringify(traits), () =>
      material && !painted
        ? this.#convert(material, traits)
        : defaultMaterial(traits, mode === 'lines', this.#color, material?.doubleSided),
    );
  }

  /**
   * The images that the materials built so far can show. The one with the largest texture is last, since the decoder's
   * memory is free by the time that it is uploaded.
   */
  get images(): ModelImage[] {
    const sizes = [...this.#images.keys()].map((source) => ({ source, ...this.#texturesOf(source) }));
    return sizes.sort((a, b) => a.bytes - b.bytes).map(({ source }) => source);
  }

  /** Lets images be decoded without the levels that a known view does not need. It must come before they are queued. */
  limitDetail(spareLevels: SpareLevels): void {
    this.#spareLevels = spareLevels;
  }

  async fillImages(warnings: string[], queue = new DecodeQueue(this.images), upload?: UploadImage): Promise<void> {
    const textures = queue.images.map((source) => this.#texturesOf(source));
    const halvings = halvingsToFit(textures.map(({ bytes }) => bytes));
    let reduced = 0;
    for (const [at, source] of queue.images.entries()) {
      const { image, users } = this.#images.get(source) as ImageUsers;
      if (await decodeInto(image, queue)) {
        // An image of one colour, or a fallback, may be small enough as it is.
        const room = source.pixels / 4 ** halvings[at];
        if (halvings[at] > 0 && image.width * image.height > room) {
          for (let left = halvings[at]; left > 0 && image.width * image.height > room; left--) {
            replacePixels(image, halve(image, textures[at].srgb));
          }
          reduced++;
        }
        for (const [material, original] of users) resolveAutoModes(material, original, image);
        if (!upload) continue;
        upload(image, [...users.keys()]);
        replacePixels(image, { data: new Uint8ClampedArray() });
      } else for (const material of users.keys()) removeMaps(material, image);
    }
    if (reduced > 0) warnings.push(`the largest textures are made smaller to fit in memory: ${reduced} in all`);
  }

  /** The same image, which tells its decoder how it is used. */
  readonly #withOptions = memoize((source: ModelImage): ModelImage => {
    const image: ModelImage = {
      ...source,
      decode: (decoder: Decoder = decodeToKeep) =>
        source.decode((bytes) => decoder(bytes, this.#optionsFor(image, bytes))),
    };
    return image;
  });

  #optionsFor(source: ModelImage, bytes: Uint8Array): DecodeOptions {
    const isData = !this.#texturesOf(source).srgb;
    const { image, users } = this.#images.get(source) as ImageUsers;
    // The slopes that are made of a height map depend on its size, and an opacity map casts shadows from out of view.
    const staysWhole = [...users].some(
      ([{ normalMap, opacityMap }, { normalSpace }]) =>
        (normalSpace === 'auto' && normalMap?.image === image) || opacityMap?.image === image,
    );
    if (!this.#spareLevels || staysWhole) return { isData };
    const { format, ...size } = inspectImage(bytes);
    return { isData, halvings: format.scales ? this.#spareLevels(image, size) : 0 };
  }

  /** What an image takes once it is uploaded for each kind of use, and whether any of them is as sRGB. */
  #texturesOf(source: ModelImage): { bytes: number; srgb: boolean } {
    const { image, users } = this.#images.get(source) as ImageUsers;
    const slots = [...users.keys()].flatMap(mapsOf).filter(({ map }) => map.image === image);
    const texelBytes = new Map(slots.map(({ map, srgb }) => [textureKindOf(map, srgb), srgb ? 8 : 4]));
    const bytes = [...texelBytes.values()].reduce((sum, each) => sum + each * source.pixels * WITH_MIPMAPS, 0);
    return { bytes, srgb: slots.some(({ srgb }) => srgb) };
  }

  #convert(source: ModelMaterial, traits: PrimitiveTraits): Material {
    const shown: Map<Material, ModelMaterial>[] = [];
    const material = convertMaterial(source, traits, (texture, shows = true) => {
      if (!texture || !shows || !traits.uvSets[texture.uvSet ?? 0]) return undefined;
      const { image, users } = remember(this.#images, this.#withOptions(texture.image), () => ({
        image: { width: 0, height: 0, data: new Uint8ClampedArray() },
        users: new Map(),
      }));
      shown.push(users);
      return toMap(texture, image);
    });
    for (const users of shown) users.set(material, source);
    if (source.emissiveMap && !material.emissiveMap) removeEmission(material);
    return material;
  }
}

/** A function of its own, so that no suspended caller keeps the pixels alive. */
async function decodeInto(image: Image, queue: DecodeQueue): Promise<boolean> {
  const decoded = await queue.next();
  if (decoded) Object.assign(image, { width: decoded.width, height: decoded.height, data: decoded.data });
  return decoded !== undefined;
}

function replacePixels(image: Image, replacement: Partial<Image>): void {
  freeNow(image.data.buffer);
  Object.assign(image, replacement);
}

/** Decides what the file left to its images to say. */
function resolveAutoModes(material: Material, source: ModelMaterial, image: Image): void {
  if (source.normalSpace === 'auto' && material.normalMap?.image === image) {
    material.normalSpace = remember(normalSpaces, image, () => normalMapSpace(image));
  }
  if (source.alphaMode === 'auto' && material.colorMap?.image === image) {
    material.alphaMode ??= blendIf(remember(translucent, image, () => hasAlpha(image.data, 255)));
  }
}

const normalSpaces = new WeakMap<Image, 'tangent' | 'object'>();
const translucent = new WeakMap<Image, boolean>();

function removeMaps(material: Material, image: Image): void {
  if (material.emissiveMap?.image === image) removeEmission(material);
  for (const [key, value] of Object.entries(material))
    if (value?.image === image) Reflect.set(material, key, undefined);
}

/** Without its map, a factor that only scales the map would make the whole surface glow. */
function removeEmission(material: Material): void {
  material.emissive = [0, 0, 0];
}

function hasAlpha(rgba: ArrayLike<number> | undefined, opaque: number): boolean {
  if (!rgba) return false;
  for (let at = 3; at < rgba.length; at += 4) if (rgba[at] < opaque) return true;
  return false;
}
