// Turns a file's materials into the scene's. They are made first, with empty images; then the images that can show are
// decoded one after another, so that a caller who uploads each at once never holds two.

import type { Image } from '../../core/image.js';
import { normalMapSpace } from '../../formats/index.js';
import type { ModelImage, ModelMaterial, ModelPrimitive, ModelTexture } from '../../formats/model.js';
import { freeNow } from '../../platform/free.js';
import type { Material, TextureMap } from '../materials/material.js';
import { PbrMaterial, SpecularGlossinessMaterial } from '../materials/pbr.js';
import { PhongMaterial } from '../materials/phong.js';
import { mapsOf } from '../materials/surface.js';
import { DEGREE } from '../math.js';
import { remember } from '../remember.js';
import { DecodeQueue } from './decode-queue.js';

/** Takes a copy of a decoded image's pixels, which are then dropped. */
export type UploadImage = (image: Image, materials: Material[]) => void;

/** What about a primitive bears on its material. */
interface Use {
  uvSets: boolean[];
  colored: boolean;
  seeThrough: boolean;
  lit: boolean;
  triangles: boolean;
}

interface ImageUse {
  image: Image;
  users: Map<Material, ModelMaterial>;
}

type MapOf = (texture: ModelTexture | undefined, shows?: boolean) => TextureMap | undefined;

export class MaterialBuilder {
  #materials = new Map<ModelMaterial | undefined, Map<string, Material>>();
  #images = new Map<ModelImage, ImageUse>();

  build({ material, mode, normals, uvs, uvs1, colors }: ModelPrimitive): Material {
    const triangles = mode === 'triangles';
    const use = {
      uvSets: [!!uvs, !!uvs1],
      colored: !!colors,
      seeThrough: (material?.alphaMode ?? 'auto') === 'auto' && hasAlpha(colors, 1),
      lit: !material?.unlit && (triangles || !!normals),
      triangles,
    };
    const variants = remember(this.#materials, material, () => new Map());
    return remember(variants, JSON.stringify(use), () =>
      material ? this.#convert(material, use) : plainMaterial(use, mode === 'lines'),
    );
  }

  /**
   * The images that the materials built so far can show. The one with the largest texture is last, since the decoder's
   * memory is free by the time that it is uploaded.
   */
  get images(): ModelImage[] {
    const sizes = [...this.#images].map(([source, { image, users }]) => {
      const slots = [...users.keys()].flatMap(mapsOf);
      // An sRGB texture is stored in twice the bytes.
      return { source, size: source.pixels * (slots.some(({ map, srgb }) => srgb && map.image === image) ? 2 : 1) };
    });
    return sizes.sort((a, b) => a.size - b.size).map(({ source }) => source);
  }

  async fillImages(queue = new DecodeQueue(this.images), upload?: UploadImage): Promise<void> {
    for (const source of queue.images) {
      const { image, users } = this.#images.get(source) as ImageUse;
      if (await decodeInto(image, queue)) {
        for (const [material, original] of users) settleByImage(material, original, image);
        if (!upload) continue;
        upload(image, [...users.keys()]);
        freeNow(image.data.buffer);
        Object.assign(image, { data: new Uint8ClampedArray() });
      } else for (const material of users.keys()) removeMaps(material, image);
    }
  }

  #convert(source: ModelMaterial, use: Use): Material {
    const shown: Map<Material, ModelMaterial>[] = [];
    const material = convert(source, use, (texture, shows = true) => {
      if (!texture || !shows || !use.uvSets[texture.uvSet ?? 0]) return undefined;
      const { image, users } = remember(this.#images, texture.image, () => ({
        image: { width: 0, height: 0, data: new Uint8ClampedArray() },
        users: new Map(),
      }));
      shown.push(users);
      return toMap(texture, image);
    });
    for (const users of shown) users.set(material, source);
    if (source.emissiveMap && !material.emissiveMap) stopGlowing(material);
    return material;
  }
}

function convert(source: ModelMaterial, { seeThrough, lit, triangles }: Use, map: MapOf): Material {
  const { name, color, opacity, alphaCutoff, emissive, normalScale, doubleSided, unlit } = source;
  const shared = {
    ...{ name, color, opacity, alphaCutoff, emissive, normalScale, doubleSided, unlit },
    alphaMode: source.alphaMode === 'auto' ? blendIf(seeThrough) : source.alphaMode,
    normalSpace: source.normalSpace === 'auto' ? undefined : source.normalSpace,
    colorMap: map(source.colorMap),
    opacityMap: map(source.opacityMap, source.alphaMode !== 'opaque'),
    emissiveMap: map(source.emissiveMap, emissive.some(Boolean)),
    normalMap: map(source.normalMap, lit && triangles && normalScale !== 0),
  };
  if (source.shading === 'blinn-phong') {
    const { specular, shininess } = source;
    const specularMap = map(source.specularMap, lit && specular.some(Boolean));
    return new PhongMaterial({ ...shared, specular, shininess, specularMap });
  }

  const { occlusionStrength } = source;
  const occlusionMap = map(source.occlusionMap, lit && occlusionStrength !== 0);
  const physical = { ...shared, occlusionStrength, occlusionMap };
  if (source.shading === 'specular-glossiness') {
    const { specular, glossiness } = source;
    const specularGlossinessMap = map(source.specularGlossinessMap, lit);
    return new SpecularGlossinessMaterial({ ...physical, specular, glossiness, specularGlossinessMap });
  }
  const { metallic, roughness, ior, specularIntensity, specularColor } = source;
  const metallicRoughnessMap = map(source.metallicRoughnessMap, lit && (metallic > 0 || roughness > 0));
  return new PbrMaterial({
    ...physical,
    metallic,
    roughness,
    metallicRoughnessMap,
    ior,
    specularIntensity,
    specularColor,
  });
}

/** For a primitive whose file names no material: greys that show on both light and dark pages. */
function plainMaterial({ colored, seeThrough }: Use, lines: boolean): Material {
  const grey: [number, number, number] = lines ? [0.2, 0.22, 0.26] : [0.42, 0.45, 0.5];
  return new PbrMaterial({
    color: colored ? [1, 1, 1] : grey,
    roughness: colored ? 0.8 : 0.45,
    alphaMode: blendIf(seeThrough),
    doubleSided: true,
  });
}

const blendIf = (seeThrough: boolean) => (seeThrough ? ('blend' as const) : undefined);

function toMap({ mipmapFilter, transform, ...sampling }: ModelTexture, image: Image): TextureMap {
  return {
    ...sampling,
    image,
    mipFilter: mipmapFilter,
    transform: transform && { ...transform, rotation: (transform.rotation ?? 0) / DEGREE },
  };
}

/** A function of its own, so that no suspended caller keeps the pixels alive. */
async function decodeInto(image: Image, queue: DecodeQueue): Promise<boolean> {
  const decoded = await queue.next();
  if (decoded) Object.assign(image, { width: decoded.width, height: decoded.height, data: decoded.data });
  return decoded !== undefined;
}

/** Decides what the file left to its images to say. */
function settleByImage(material: Material, source: ModelMaterial, image: Image): void {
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
  if (material.emissiveMap?.image === image) stopGlowing(material);
  for (const [key, value] of Object.entries(material))
    if (value?.image === image) Reflect.set(material, key, undefined);
}

/** Without its map, a factor that only scales the map would make the whole surface glow. */
function stopGlowing(material: Material): void {
  material.emissive = [0, 0, 0];
}

function hasAlpha(rgba: ArrayLike<number> | undefined, opaque: number): boolean {
  if (!rgba) return false;
  for (let at = 3; at < rgba.length; at += 4) if (rgba[at] < opaque) return true;
  return false;
}
