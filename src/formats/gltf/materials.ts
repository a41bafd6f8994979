import { memoize } from '../../core/remember.js';
import type { ModelMaterial, ModelTexture } from '../model.js';
import { type MapReader, readLayers, scaled, unit } from './layers.js';
import type { GltfObject } from './object.js';
import type { GltfSource } from './source.js';
import { TextureReader, uvSetOf } from './textures.js';
import { isToon } from './vrm.js';

const ALPHA_MODES = { OPAQUE: 'opaque', MASK: 'mask', BLEND: 'blend' } as const;
const MAX_UV_SETS = 2;

export interface MaterialUse {
  material: ModelMaterial;
  /** The file's sets of texture coordinates that the material's `uvSet` 0 and 1 stand for. */
  uvSets: number[];
  textured: boolean;
}

export class MaterialReader {
  readonly #source: GltfSource;
  readonly #textures: TextureReader;

  constructor(source: GltfSource) {
    this.#source = source;
    this.#textures = new TextureReader(source);
  }

  /** Maps that cannot show, such as an unlit material's normals, are not read. */
  readonly read = memoize(async (object: GltfObject): Promise<MaterialUse> => {
    const uvSets: number[] = [];
    const map: MapReader = async (owner, key, shows = true) => (shows ? this.#map(owner, key, uvSets) : undefined);
    const unlit = !!object.extension('KHR_materials_unlit') || isToon(object);
    const glossy = unlit ? undefined : object.extension('KHR_materials_pbrSpecularGlossiness');
    const pbr = glossy ?? object.child('pbrMetallicRoughness');
    const [r, g, b, opacity] = pbr.numbers(glossy ? 'diffuseFactor' : 'baseColorFactor', [1, 1, 1, 1]);
    const strength = object.extension('KHR_materials_emissive_strength')?.number('emissiveStrength', 1) ?? 1;
    const emissive = scaled(object.numbers('emissiveFactor', [0, 0, 0]), unlit ? 0 : strength);
    const common = {
      name: object.name,
      isDefault: object.root === object,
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
          ...(!unlit && (await readLayers(object, map))),
        };
    // Anisotropy runs along tangents, which follow the texture coordinates if the file has none.
    if ('anisotropy' in material && uvSets.length === 0) return { material, uvSets: [0], textured: false };
    return { material, uvSets, textured: uvSets.length > 0 };
  });

  /** Adds the set of coordinates that the map reads to `uvSets`. */
  async #map(owner: GltfObject, key: string, uvSets: number[]): Promise<ModelTexture | undefined> {
    if (!owner.has(key) || owner.child(key).json.index === -1) return undefined;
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
