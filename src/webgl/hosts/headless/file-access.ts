// Which files may be read in Node. A server may pass its visitors' URLs to `fetch`, and their models to a loader.

import { quote } from '../../../core/quote.js';
import { decoded } from '../../../paths/side-file.js';
import { isWithin, readRegularFile } from '../../../platform/files.js';
import { fileModules, pathOfFileUrl, realPathOf } from '../../../platform/node.js';
import { installed } from '../options.js';
import { sideUrisOf } from './gltf-uris.js';

/** What a program has a loader open. The other assets are a model's parts, or come through an image element. */
const MODEL_OR_TEXTURE = /\.(gltf|glb|vrm|drc|obj|mtl|stl|ply|fbx|dae|3mf|usdz|tga|ktx2?|basis|dds|hdr|exr)$/i;
const PART = /\.(bin|png|jpe?g|webp)$/i;
const MOST_SIDE_FILES = 2 ** 16;

/** For the paths that loaders may ask for, the file that a model means by each. The latest model's come last. */
const sideFiles = new Map<string, string>();

export const isAsset = (path: string): boolean => MODEL_OR_TEXTURE.test(path) || PART.test(path);

/** With links resolved. A file that is missing gets the same answer as one that is there, so none can be probed for. */
async function liesIn(folder: string, path: string): Promise<boolean> {
  const real = await realPathOf(path).catch(() => undefined);
  const realFolder = await realPathOf(folder);
  return isWithin(realFolder, real ?? path) || (!real && isWithin(folder, path));
}

/** Any regular file, unless `install` was given a folder. */
export async function readFile(path: string): Promise<Uint8Array> {
  const { folder } = installed;
  if (folder && !(await liesIn(fileModules().paths.resolve(folder), path))) {
    throw new Error('it is outside the folder that install was given');
  }
  return readRegularFile(path);
}

/** Loaders open a model with a `Request`, whereas a string given to `fetch` may be anyone's. */
export async function fetchFile(url: string, isRequest: boolean): Promise<Uint8Array> {
  const asked = pathOfFileUrl(url);
  const sideFile = sideFiles.get(asked);
  if (!sideFile && !installed.folder && !(isRequest && MODEL_OR_TEXTURE.test(asked))) {
    throw new Error('no model that was opened names it; to allow it, name its folder with install({ folder })');
  }
  const bytes = await readFile(sideFile ?? asked);
  if (!PART.test(asked)) for (const uri of sideUrisOf(bytes)) await allowSideFile(url, uri);
  return bytes;
}

/** Throws if the URI leads out of the model's folder, in any of the ways that a loader may join the two. */
async function allowSideFile(modelUrl: string, uri: string): Promise<void> {
  const { paths } = fileModules();
  const folder = paths.dirname(pathOfFileUrl(modelUrl));
  const urls = [uri, `./${uri}`].map((each) => URL.parse(each, modelUrl)).filter((url) => url?.protocol === 'file:');
  const meant = paths.resolve(folder, decoded(uri));
  // A `%` that starts no escape would make the URL invalid.
  const fromUrls = urls.map((url) => pathOfFileUrl(String(url).replace(/%(?![\da-f]{2})/gi, '%25')));
  for (const path of new Set([meant, paths.resolve(folder, uri), ...fromUrls])) {
    if (!installed.folder && !(isWithin(folder, path) && (await liesIn(folder, path)))) {
      throw new Error(
        `it names ${quote(uri)}, outside its folder; to allow it, name a wider folder with install({ folder })`,
      );
    }
  }
  for (const path of [meant, paths.resolve(folder, uri)]) {
    sideFiles.delete(path);
    sideFiles.set(path, meant);
  }
  while (sideFiles.size > MOST_SIDE_FILES) sideFiles.delete(sideFiles.keys().next().value as string);
}
