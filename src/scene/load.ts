import { invalid } from '../core/validate.js';
import { choose } from '../formats/choose.js';
import { parseModel } from '../formats/index.js';
import { checkNumbers, type Vec3 } from './math.js';
import { type BuildOptions, buildModel, type SceneModel } from './model/build.js';
import { MaterialBuilder } from './model/materials.js';
import { openSource, type Source, type SourceOptions } from './source.js';

export interface LoadOptions extends SourceOptions, Omit<BuildOptions, 'name'> {
  /** Which of a zip archive's models to load, by its path or its file name. By default the largest in the richest format. */
  entry?: string;
  /** Which of a glTF file's scenes to load, by name or index. By default the one that the file chooses. */
  scene?: string | number;
  /** Which of a glTF file's sets of materials to load, by name or index. By default each primitive's own material. */
  variant?: string | number;
  /** Linear RGB, for the parts of the model that have neither a material nor colours. */
  color?: Vec3;
}

export interface LoadedModel extends SceneModel {
  /** The paths of the models in a zip archive, with the one that was loaded first. Empty for other files. */
  entries: string[];
  /** The names of the file's sets of materials. */
  variants: string[];
  /** What could not be used; the rest is there. */
  warnings: string[];
  /** The real paths of the files that were read from disk. */
  inputs: string[];
}

/** Loads a model from a path, a URL or its bytes, with the images that it uses. */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<LoadedModel> {
  const { model, materials } = await openModel(source, options);
  await materials.fillImages(model.warnings);
  return model;
}

/** All of `loadModel` but decoding the images, which is left to `materials`. */
export async function openModel(
  source: Source,
  options: LoadOptions,
): Promise<{ model: LoadedModel; materials: MaterialBuilder }> {
  const { entry, scene, variant, color, up } = options;
  if (color !== undefined) checkNumbers('color', color, 3);
  if (entry !== undefined && typeof entry !== 'string') throw invalid('entry', 'a string', entry);
  const { name, bytes, readSideFile, inputs } = await openSource(source, options);
  const parsed = await parseModel(bytes, { name, readSideFile, entry, scene, variant });
  // Only glTF has any, and has looked for it by now.
  if (variant !== undefined && !parsed.variants) choose('variant', [], variant);
  const materials = new MaterialBuilder(color);
  const built = buildModel(parsed, materials, { name, up });
  return {
    model: {
      ...built,
      entries: parsed.entries ?? [],
      variants: parsed.variants ?? [],
      warnings: parsed.warnings,
      inputs,
    },
    materials,
  };
}
