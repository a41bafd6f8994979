import { parseModel } from '../formats/index.js';
import { type BuildOptions, buildModel, type SceneModel } from './model/build.js';
import { MaterialBuilder } from './model/materials.js';
import { openSource, type Source, type SourceOptions } from './source.js';

export interface LoadOptions extends SourceOptions, Omit<BuildOptions, 'name'> {
  /** Which of a glTF file's scenes to load, by name or index. By default the one that the file chooses. */
  scene?: string | number;
}

export interface LoadedModel extends SceneModel {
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
  const { name, bytes, readSideFile, inputs } = await openSource(source, options);
  const { scene, up } = options;
  const parsed = await parseModel(bytes, { name, readSideFile, scene });
  const materials = new MaterialBuilder();
  return { model: { ...buildModel(parsed, materials, { name, up }), warnings: parsed.warnings, inputs }, materials };
}
