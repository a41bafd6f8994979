import { memoize } from '../../core/remember.js';
import type { ModelMaterial, ModelTexture, Vec3 } from '../model.js';
import type { GltfObject } from './object.js';
import type { Source } from './source.js';
import { TextureReader, uvSetOf } from './textures.js';

const ALPHA_MODES = { OPAQUE: 'opaque', MASK: 'mask', BLEND: 'blend' } as const;
const MAX_UV_SETS = 2;

export interface MaterialUse {
  material: ModelMaterial;
  /** The file's sets of texture coordinates that the material's `uvSet` 0 and 1 stand for. */
  uvSets: number[];
}

const unit = (value: number) => Math.min(Math.max(value, 0), 1);
const scaled = ([r, g, b]: Vec3, by = 1): Vec3 => [Math.max(r * by, 0), Math.max(g * by, 0), Math.max(b * by, 0)];

export class MaterialReader {
  readonly #source: Source;
  readonly #textures: TextureReader;

  constructor(source: Source) {
    this.#source = source;
    this.#textures = new TextureReader(source);
  }

  /** Maps that cannot show, such as an unlit material's normals, are not read. */
  readonly read = memoize(async (object: GltfObject): Promise<MaterialUse> => {
    const uvSets: number[] = [];
    const map = (owner: GltfObject, key: string, shows = true) => (shows ? this.#map(owner, key, uvSets) : undefined);
    const unlit = !!object.extension('KHR_materials_unlit');
    const glossy = unlit ? undefined : object.extension('KHR_materials_pbrSpecularGlossiness');
    const pbr = glossy ?? object.child('pbrMetallicRoughness');
    const [r, g, b, opacity] = pbr.numbers(glossy ? 'diffuseFactor' : 'baseColorFactor', [1, 1, 1, 1]);
    const strength = object.extension('KHR_materials_emissive_strength')?.number('emissiveStrength', 1) ?? 1;
    const emissive = scaled(object.numbers('emissiveFactor', [0, 0, 0]), unlit ? 0 : strength);
    const common = {
      name: object.name,
      color: scaled([r, g, b]),
      colorMap: await map(pbr, glossy ? 'diffuseTexture' : 'baseColorTexture'),
      opacity: unit(opacity),
      alphaMode: object.choice('alphaMode', ALPHA_MODES, 'OPAQUE'),
      alphaCutoff: Math.max(object.number('alphaCutoff', 0.5), 0),
      normalMap: await map(object, 'normalTexture', !unlit),
      normalScale: object.child('normalTexture').number('scale', 1),
      normalSpace: 'tangent' as const,
      emissiveMap: await map(object, 'emissiveTexture', emissive.some(Boolean)),
      emissive,
      occlusionMap: await map(object, 'occlusionTexture', !unlit),
      occlusionStrength: unit(object.child('occlusionTexture').number('strength', 1)),
      doubleSided: object.flag('doubleSided'),
      unlit,
    };
    // Without its map, a factor that only scales the map would make the whole surface glow.
    if (object.has('emissiveTexture') && !common.emissiveMap) common.emissive = [0, 0, 0];

    const material: ModelMaterial = glossy
      ? {
          ...common,
          shading: 'specular-glossiness',
          specular: scaled(glossy.numbers('specularFactor', [1, 1, 1])),
          glossiness: unit(glossy.number('glossinessFactor', 1)),
          specularGlossinessMap: await map(glossy, 'specularGlossinessTexture'),
        }
      : {
          ...common,
          shading: 'metallic-roughness',
          metallic: unit(pbr.number('metallicFactor', 1)),
          roughness: unit(pbr.number('roughnessFactor', 1)),
          metallicRoughnessMap: await map(pbr, 'metallicRoughnessTexture', !unlit),
          ...this.#reflectance(object),
        };
    return { material, uvSets };
  });

  #reflectance(object: GltfObject) {
    const specular = object.extension('KHR_materials_specular');
    if (specular?.has('specularTexture') || specular?.has('specularColorTexture')) {
      this.#source.warnings.add('the textures of extension "KHR_materials_specular" are left out; its factors apply');
    }
    // An index of 0 stands for infinity, which reflects everything.
    const ior = object.extension('KHR_materials_ior')?.number('ior', 1.5) ?? 1.5;
    return {
      ior: ior === 0 ? 1e6 : Math.max(ior, 1),
      specularIntensity: unit(specular?.number('specularFactor', 1) ?? 1),
      specularColor: scaled(specular?.numbers('specularColorFactor', [1, 1, 1]) ?? [1, 1, 1]),
    };
  }

  /** Adds the set of coordinates that the map reads to `uvSets`. */
  async #map(owner: GltfObject, key: string, uvSets: number[]): Promise<ModelTexture | undefined> {
    if (!owner.has(key)) return undefined;
    const reference = owner.child(key);
    const set = uvSetOf(reference);
    if (!uvSets.includes(set) && uvSets.length === MAX_UV_SETS) {
      this.#source.warnings.add(`${reference.path} is left out: a material can read ${MAX_UV_SETS} TEXCOORD sets`);
      return undefined;
    }
    const texture = await this.#textures.read(reference);
    if (texture && !uvSets.includes(set)) uvSets.push(set);
    return texture && { ...texture, uvSet: uvSets[0] === set ? 0 : 1 };
  }
}
