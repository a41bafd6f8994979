import type { Image } from '../../core/image.js';
import { quote } from '../../core/quote.js';
import { srgbToLinear } from '../../core/srgb.js';
import { bumpToNormalMap, toOpacityMap } from '../image/maps.js';
import type { MaterialBase, ModelImage, ModelMaterial, ModelTexture, Vec3 } from '../model.js';
import type { SideFiles } from '../side-files.js';
import { isText, NOT_TEXT, nameIn, toUtf8, unquote } from '../text-scanner.js';
import type { Warnings } from '../warnings.js';
import { type MtlMap, type MtlMaterial, parseMtl } from './mtl.js';
import { finishOf, isPhysical } from './pbr.js';

const BLACK: Vec3 = [0, 0, 0];
const WHITE: Vec3 = [1, 1, 1];
const DEFAULT_COLOR: Vec3 = [0.8, 0.8, 0.8];
/** trimesh's. Most programs have 0.5 to 0.8. */
const DARKEST_DEFAULT = 0.4;
const DEFAULT_SHININESS = 32;
/** What exporters write after `usemtl` for no material. */
const NO_MATERIAL = /^(\(null\)|none|default|)$/i;

type Conversion = (image: Image) => Image;

/** For each channel, what makes an image grey from it, in place. */
const GREY_FROM_CHANNEL = [0, 1, 2, 3].map(
  (channel): Conversion =>
    (image) => {
      const { data } = image;
      for (let at = 0; at < data.length; at += 4) data[at] = data[at + 1] = data[at + 2] = data[at + channel];
      return image;
    },
);

interface Definition {
  statements: MtlMaterial;
  /** Of its library, with a final slash, or empty. */
  folder: string;
  material?: ModelMaterial;
}

/** Finds an OBJ file's materials in its libraries, and makes sense of the ways in which exporters write them. */
export class MaterialLoader {
  readonly #files: SideFiles;
  readonly #warnings: Warnings;
  readonly #libraries = new Set<Uint8Array>();
  readonly #definitions = new Map<string, Definition>();
  readonly #definitionsByLooseName = new Map<string, Definition>();
  readonly #converted = new Map<Conversion, Map<ModelImage, ModelImage>>();
  #hasAllLibraries = true;

  constructor(files: SideFiles, warnings: Warnings) {
    this.#files = files;
    this.#warnings = warnings;
  }

  /** `statements` holds what follows each `mtllib`. */
  async addLibraries(statements: Set<string>, modelName: string): Promise<void> {
    for (const path of [...statements].flatMap(libraryPaths)) {
      const problem = await this.#addLibrary(path);
      if (problem) this.#warnings.add(`material library ${quote(path)} is left out: ${problem}`);
      this.#hasAllLibraries &&= !problem;
    }
    // Whoever renames model.obj renames model.mtl too, but not the `mtllib` line.
    if (!this.#hasAllLibraries && this.#definitions.size === 0 && /\.obj$/i.test(modelName)) {
      const path = `${modelName.slice(folderOf(modelName).length, -4)}.mtl`;
      if (!(await this.#addLibrary(path)) && this.#definitions.size > 0) {
        this.#warnings.add(`material library ${quote(path)} is used instead`);
      }
    }
  }

  /** A key that no library defines is not in the result. */
  async load(keys: Set<string>, hasColors: boolean): Promise<Map<string, ModelMaterial>> {
    // A file with one material need not say that it uses it. Beside vertex colours, a plain one is a leftover.
    const [first] = this.#definitions.size === 1 && keys.size === 1 && keys.has('') ? this.#definitions.values() : [];
    const only = hasColors && !first?.statements.map_kd ? undefined : first;
    const materials = new Map<string, ModelMaterial>();
    for (const key of keys) {
      const definition = only ?? this.#definitions.get(key) ?? this.#definitionsByLooseName.get(looseName(key));
      if (definition) {
        definition.material ??= await this.#material(definition);
        materials.set(key, definition.material);
      } else if (this.#hasAllLibraries && !NO_MATERIAL.test(key)) {
        this.#warnings.add(`material ${quote(nameIn(key))} is not defined`);
      }
    }
    if (materials.size === keys.size && [...materials.values()].every(({ opacity }) => opacity === 0)) {
      for (const material of materials.values()) material.opacity = 1;
      this.#warnings.add('every material has "d 0", which would hide the model; it is drawn opaque');
    }
    return materials;
  }

  /** Gives the reason if it cannot be read. Of two materials with one name, the first counts. */
  async #addLibrary(path: string): Promise<string | undefined> {
    const bytes = await this.#files.read(path);
    if (bytes instanceof Error) return bytes.message;
    if (this.#libraries.has(bytes)) return undefined;
    const text = toUtf8(bytes);
    if (!isText(text)) return NOT_TEXT;
    this.#libraries.add(bytes);
    const folder = folderOf(path);
    for (const statements of parseMtl(text)) {
      const { key } = statements;
      const definition = { statements, folder };
      if (!this.#definitions.has(key)) this.#definitions.set(key, definition);
      if (!this.#definitionsByLooseName.has(looseName(key)))
        this.#definitionsByLooseName.set(looseName(key), definition);
    }
    return undefined;
  }

  async #material({ statements: mtl, folder }: Definition): Promise<ModelMaterial> {
    const colorMap = await this.#texture(mtl.map_kd, folder);
    const emissiveMap = await this.#texture(mtl.map_ke, folder);
    const opacityMap = await this.#texture(mtl.map_d, folder);
    const trueNormalMap = await this.#texture(mtl.norm, folder);
    const normalMap = trueNormalMap ?? this.#convert(await this.#texture(mtl.bump, folder), bumpToNormalMap);
    const base: MaterialBase = {
      name: nameIn(mtl.key),
      color: factor(isPlaceholder(mtl, colorMap) ? undefined : reflectance(mtl.kd), colorMap, DEFAULT_COLOR),
      colorMap,
      opacity: opacityOf(mtl),
      // The colour map's alpha already counts, and must not count twice.
      opacityMap: opacityMap?.image === colorMap?.image ? undefined : this.#convert(opacityMap, toOpacityMap),
      alphaMode: 'auto',
      alphaCutoff: 0.5,
      emissive: mtl.map_ke && !emissiveMap ? BLACK : factor(mtl.ke, emissiveMap, BLACK),
      emissiveMap,
      normalMap,
      normalScale: (trueNormalMap ? mtl.norm : mtl.bump)?.bumpMultiplier ?? 1,
      normalSpace: 'auto',
      doubleSided: true,
      anyWinding: true,
      unlit: false,
    };
    if (isPhysical(mtl)) {
      const roughnessMap = await this.#greyTexture(mtl.map_pr, folder);
      const metallicMap = await this.#greyTexture(mtl.map_pm, folder);
      const sheenColorMap = await this.#greyTexture(mtl.map_ps, folder);
      return { ...base, ...finishOf(mtl, { roughnessMap, metallicMap, sheenColorMap }) };
    }
    const specularMap = await this.#texture(mtl.map_ks, folder);
    const shininess = mtl.ns ?? DEFAULT_SHININESS;
    // Models 0 and 1 have no highlight, and an exponent of 1 or less would spread one over the whole surface.
    const matte = mtl.illum === 0 || mtl.illum === 1 || shininess <= 1;
    return {
      ...base,
      shading: 'blinn-phong',
      specular: matte ? BLACK : factor(reflectance(mtl.ks), specularMap, BLACK),
      specularMap: matte ? undefined : specularMap,
      shininess: Math.max(1, shininess),
    };
  }

  async #greyTexture(map: MtlMap | undefined, folder: string): Promise<ModelTexture | undefined> {
    const texture = await this.#texture(map, folder);
    return map?.channel === undefined ? texture : this.#convert(texture, GREY_FROM_CHANNEL[map.channel]);
  }

  async #texture(map: MtlMap | undefined, folder: string): Promise<ModelTexture | undefined> {
    if (!map) return undefined;
    const { path, scale, offset } = map;
    const image = await this.#files.image(path, [folder + path, path]);
    if (!image) return undefined;
    const wrap = map.clamp ? 'clamp' : 'repeat';
    const texture: ModelTexture = { image, wrapS: wrap, wrapT: wrap };
    if (scale.some((value) => value !== 1) || offset.some((value) => value !== 0)) {
      // The file's transform is for a v that runs up the image.
      texture.transform = { scale, offset: [offset[0], 1 - scale[1] - offset[1]] };
    }
    return texture;
  }

  #convert(texture: ModelTexture | undefined, conversion: Conversion): ModelTexture | undefined {
    if (!texture) return undefined;
    const source = texture.image;
    const images = this.#converted.get(conversion) ?? new Map<ModelImage, ModelImage>();
    const image = images.get(source) ?? {
      name: source.name,
      pixels: source.pixels,
      decode: (decoder) => source.decode(decoder).then((decoded) => decoded && conversion(decoded)),
    };
    this.#converted.set(conversion, images.set(source, image));
    return { ...texture, image };
  }
}

/** A statement may list several libraries, and a name may have spaces: only `.mtl` tells where one ends. */
function libraryPaths(statement: string): string[] {
  return statement
    .split(/(?<=\.mtl"?)\s+/i)
    .map(unquote)
    .filter(Boolean);
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

function looseName(key: string): string {
  const withoutComment = nameIn(key).replace(/\s#\s.*/, '');
  return unquote(withoutComment.trim())
    .toLowerCase()
    .replace(/[\s_]+/g, ' ');
}

function isBlack(color: Vec3 | undefined): boolean {
  return !color?.some((value) => value > 0);
}

/** Beside a map, exporters write black, or the grey that a new material has in their program, to mean "the map alone". */
function isPlaceholder({ kd, map_kd }: MtlMaterial, map: ModelTexture | undefined): boolean {
  const isDefaultGrey = reflectance(kd)?.every((value, _, [red]) => value === red && value >= DARKEST_DEFAULT) ?? false;
  return Boolean((map_kd && isBlack(kd)) || (map && isDefaultGrey));
}

/** From 0 to 1. A few exporters write 0 to 255. */
function reflectance(color: Vec3 | undefined): Vec3 | undefined {
  if (!color) return undefined;
  const white = color.every(Number.isInteger) && Math.max(...color) > 2 ? 255 : 1;
  const [red, green, blue] = color.map((value) => Math.min(1, value / white));
  return [red, green, blue];
}

/** A linear colour. Beside a map, exporters write black to mean "the map alone". */
function factor(color: Vec3 | undefined, map: ModelTexture | undefined, fallback: Vec3): Vec3 {
  if (map && isBlack(color)) return WHITE;
  const [red, green, blue] = (color ?? fallback).map((value) => (value > 1 ? value : srgbToLinear(Math.max(0, value))));
  return [red, green, blue];
}

/** `Tr` is 1 - `d`, but some exporters write it for `d`: so `d` wins, and `Tr 1` is opaque. */
function opacityOf({ d, tr, tf, illum, map_d }: MtlMaterial): number {
  if (d === 0 && map_d) return 1;
  // Maya writes neither, but `illum 4` and its opacity as `Tf`.
  const byFilter = illum === 4 && tf && !isBlack(tf) ? (tf[0] + tf[1] + tf[2]) / 3 : 1;
  return Math.max(0, Math.min(1, d ?? (tr === undefined ? byFilter : tr >= 1 ? 1 : 1 - tr)));
}
