// Turns the plain data of a model file into nodes and materials.

import type { Image } from '../core/image.js';
import {
  type Model,
  type ModelImage,
  type ModelMaterial,
  type ModelPrimitive,
  type ModelTexture,
  normalMapSpace,
} from '../formats/index.js';
import type { Material, TextureMap } from './materials/material.js';
import { PhongMaterial } from './materials/phong.js';
import { Mesh, type Shape } from './mesh/mesh.js';
import { woundToMatchNormals } from './mesh/normals.js';
import { SceneNode } from './node.js';
import { remember } from './remember.js';

export async function buildTree(model: Model, name: string): Promise<SceneNode> {
  const materials = new MaterialBuilder();
  const shapes = new Map<ModelPrimitive, Shape>();
  // The origin goes back on in float64, and cancels against the camera's position before anything is rounded.
  const root = new SceneNode({ name, matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...model.origin, 1] });
  const waiting = model.nodes.map((source) => ({ source, parent: root }));
  for (const { source, parent } of waiting) {
    const node = new SceneNode({ name: source.name, matrix: source.matrix });
    parent.add(node);
    for (const primitive of source.mesh?.primitives ?? []) {
      const material = await materials.build(primitive);
      const shape = remember(shapes, primitive, () => buildShape(primitive, material));
      node.add(new Mesh({ name: source.mesh?.name, shape, material }));
    }
    for (const child of source.children) waiting.push({ source: child, parent: node });
  }
  return root;
}

function buildShape({ mode, positions, normals, uvs, colors, indices }: ModelPrimitive, material: Material): Shape {
  const shape = { mode, positions, normals, uvs, colors, indices };
  return mode === 'triangles' && material.doubleSided ? woundToMatchNormals(shape) : shape;
}

/** Builds each material once, and decodes an image only when a primitive can show it. */
class MaterialBuilder {
  #images = new Map<ModelImage, Promise<Image | undefined>>();
  #translucent = new Map<Image, boolean>();
  #materials = new Map<ModelMaterial | undefined, Map<string, Promise<Material> | Material>>();

  build(primitive: ModelPrimitive): Promise<Material> | Material {
    const { material, mode, uvs, colors } = primitive;
    const use = { textured: !!uvs, colored: !!colors, seeThrough: hasAlpha(colors, 1), surface: mode === 'triangles' };
    const variants = remember(this.#materials, material, () => new Map());
    return remember(variants, JSON.stringify(use), () =>
      material ? this.#convert(material, use) : plainMaterial(use),
    );
  }

  async #convert(source: ModelMaterial, { textured, seeThrough }: Use): Promise<Material> {
    const map = (texture: ModelTexture | undefined, shows = true) =>
      textured && shows ? this.#map(texture) : undefined;
    const { name, color, opacity, alphaCutoff, emissive, normalScale, doubleSided, unlit, specular, shininess } =
      source;
    const material = new PhongMaterial({
      ...{ name, color, opacity, alphaCutoff, emissive, normalScale, doubleSided, unlit, specular, shininess },
      colorMap: await map(source.colorMap),
      opacityMap: await map(source.opacityMap, source.alphaMode !== 'opaque'),
      emissiveMap: await map(source.emissiveMap, emissive.some(Boolean)),
      normalMap: await map(source.normalMap, !unlit),
      specularMap: await map(source.specularMap, !unlit && specular.some(Boolean)),
    });
    const { colorMap, normalMap } = material;
    // Without its map, a factor that only scales the map would make the whole surface glow.
    if (source.emissiveMap && !material.emissiveMap) material.emissive = [0, 0, 0];
    if (normalMap) {
      material.normalSpace = source.normalSpace === 'auto' ? normalMapSpace(normalMap.image) : source.normalSpace;
    }
    if (source.alphaMode !== 'auto') material.alphaMode = source.alphaMode;
    else if (seeThrough || (colorMap && this.#isTranslucent(colorMap.image))) material.alphaMode = 'blend';
    return material;
  }

  async #map(texture: ModelTexture | undefined): Promise<TextureMap | undefined> {
    if (!texture) return undefined;
    const image = await remember(this.#images, texture.image, () => texture.image.decode());
    return image && { ...texture, image };
  }

  #isTranslucent(image: Image): boolean {
    return remember(this.#translucent, image, () => hasAlpha(image.data, 255));
  }
}

/** What about a primitive bears on its material. */
interface Use {
  textured: boolean;
  colored: boolean;
  seeThrough: boolean;
  surface: boolean;
}

/** For a primitive whose file names no material: greys that show on both light and dark pages. */
function plainMaterial({ colored, seeThrough, surface }: Use): Material {
  const grey: [number, number, number] = surface ? [0.56, 0.58, 0.62] : [0.2, 0.22, 0.26];
  return new PhongMaterial({
    color: colored ? [1, 1, 1] : grey,
    specular: colored ? [0, 0, 0] : [0.14, 0.14, 0.14],
    alphaMode: seeThrough ? 'blend' : undefined,
    doubleSided: true,
  });
}

function hasAlpha(rgba: ArrayLike<number> | undefined, opaque: number): boolean {
  for (let at = 3; rgba && at < rgba.length; at += 4) if (rgba[at] < opaque) return true;
  return false;
}
