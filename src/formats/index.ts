import type { Image } from '../core/image.js';
import type { SideFileReader } from '../core/side-file.js';
import type { Model } from './model.js';

export type * from './model.js';

export interface ParseOptions {
  /** The file's name, for messages and to tell its format. */
  name?: string;
  /** Without one, every side file counts as missing. */
  readSideFile?: SideFileReader;
}

/** Reads a model of any supported format. Throws a `ModelError` or a `LimitError`. */
export declare function parseModel(bytes: Uint8Array, options?: ParseOptions): Promise<Model>;
/** Decodes a PNG, JPEG or TGA file, told apart by content. */
export declare function decodeImage(bytes: Uint8Array): Promise<Image>;
export declare function encodePng(image: Image): Promise<Uint8Array<ArrayBuffer>>;
/** Tells from its texels which space a normal map is in. */
export declare function normalMapSpace(image: Image): 'tangent' | 'object';
