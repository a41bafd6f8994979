import { remember } from '../../core/remember.js';
import { plainMaterial } from '../mesh/plain-material.js';
import { NONE } from '../mesh/polygons.js';
import type { ModelMaterial } from '../model.js';
import { NumberList } from '../number-list.js';
import type { SideFiles } from '../side-files.js';
import type { Warnings } from '../warnings.js';
import { type FlatLayer, flattenColors, flattenImages } from './layers.js';
import type { PartTexture, Properties, PropertyLayer } from './properties.js';

/** Gives a material, the same one each time. Its textures are read when it is first called. */
export type Look = () => Promise<ModelMaterial>;

/** One property, ready for the corners that name it. */
interface Swatch {
  layers: PropertyLayer[];
  /** Its place in `uvs` if it has a texture, and otherwise in `colors`. */
  place: number;
  isTextured: boolean;
  isTranslucent: boolean;
}

/** The colours, texture coordinates and materials that the triangles of one part use. */
export class Palette {
  readonly colors = new NumberList(Float32Array);
  readonly uvs = new NumberList(Float32Array);
  readonly #properties: Properties;
  readonly #files: SideFiles;
  readonly #warnings: Warnings;
  readonly #swatches = new Map<number, (Swatch | undefined)[]>();
  readonly #looks = new Map<string, Look>();

  constructor(properties: Properties, files: SideFiles, warnings: Warnings) {
    this.#properties = properties;
    this.#files = files;
    this.#warnings = warnings;
  }

  /** For an object that has one property all over, if that is a colour. */
  uniformLook(group: number, index: number): Look | undefined {
    const swatch = this.#swatch(group, index);
    if (!swatch || swatch.isTextured) return undefined;
    const [red, green, blue, opacity] = flattenColors(swatch.layers);
    const [lowest] = swatch.layers;
    const name = (!lowest.texture && lowest.name) || '';
    return this.#look(`property ${group} ${index}`, async () =>
      plainMaterial({ name, color: [red, green, blue], opacity, alphaMode: opacity < 1 ? 'blend' : 'opaque' }),
    );
  }

  /** Writes the places of a triangle's colours or texture coordinates, from `at`. `properties` are a group and three indices. */
  paint(properties: ArrayLike<number>, cornerColors: Int32Array, cornerUvs: Int32Array, at: number): Look | undefined {
    const swatches = [1, 2, 3].map((corner) => this.#swatch(properties[0], properties[corner]));
    if (!swatches.every((swatch) => swatch !== undefined)) return undefined;
    const [{ isTextured }] = swatches;
    for (const [corner, { place }] of swatches.entries()) (isTextured ? cornerUvs : cornerColors)[at + corner] = place;
    if (isTextured) return this.#texturedLook(swatches);
    const alphaMode = swatches.some(({ isTranslucent }) => isTranslucent) ? 'blend' : 'opaque';
    return this.#look(alphaMode, async () => plainMaterial({ alphaMode }));
  }

  #swatch(group: number, index: number): Swatch | undefined {
    if (group === NONE) return undefined;
    const known = remember(this.#swatches, group, () => []);
    if (known[index]) return known[index];
    const layers = this.#properties.layers(group, index);
    if (!layers) {
      this.#warnings.add(`property group ${group} is missing or faulty, so some triangles have no colour`);
      return undefined;
    }
    const top = topTexture(layers);
    const color = flattenColors(layers);
    const [list, values] = top ? [this.uvs, top.uv] : [this.colors, color];
    known[index] = {
      layers,
      place: list.length / values.length,
      isTextured: Boolean(top),
      isTranslucent: color[3] < 1,
    };
    for (const value of values) list.push(value);
    return known[index];
  }

  /** The layers become one image. So colours are the first corner's, and each texture must lie as the top one does. */
  #texturedLook(swatches: Swatch[]): Look {
    const liesAsTop = (at: number) =>
      swatches.every(({ layers }) => {
        const layer = layers[at];
        return !layer.texture || layer.uv.every((value, axis) => value === topTexture(layers)?.uv[axis]);
      });
    const layers = swatches[0].layers.filter((_, at) => liesAsTop(at));
    if (layers.length < swatches[0].layers.length) {
      this.#warnings.add('textures that lie under another with different coordinates are left out');
    }
    const key = layers.map((layer) => `${layer.texture ? layer.texture.id : layer.color} ${layer.multiplies}`).join();
    return this.#look(key, () => this.#texturedMaterial(layers));
  }

  async #texturedMaterial(layers: PropertyLayer[]): Promise<ModelMaterial> {
    const flat: FlatLayer[] = [];
    let top: PartTexture | undefined;
    for (const layer of layers) {
      const source = layer.texture ? await this.#files.image(layer.texture.path, [layer.texture.path]) : layer.color;
      if (source) flat.push({ source, multiplies: layer.multiplies });
      if (source) top = layer.texture ?? top;
    }
    const [red, green, blue] = flattenColors(layers);
    if (!top) return plainMaterial({ color: [red, green, blue] });
    const { wrapS, wrapT, magFilter } = top;
    return plainMaterial({ colorMap: { image: flattenImages(flat), wrapS, wrapT, magFilter } });
  }

  #look(key: string, make: Look): Look {
    return remember(this.#looks, key, () => {
      let material: Promise<ModelMaterial> | undefined;
      return () => {
        material ??= make();
        return material;
      };
    });
  }
}

const topTexture = (layers: PropertyLayer[]) => layers.filter((layer) => layer.texture !== undefined).at(-1);
