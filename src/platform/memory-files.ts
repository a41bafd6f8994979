import type { SideFileReader } from '../core/side-file.js';

/** Reads side files from memory, such as files dropped on a page. `modelPath` is the model's own place among them. */
export declare function memorySideFiles(
  files: ReadonlyMap<string, Uint8Array | Blob> | Record<string, Uint8Array | Blob>,
  modelPath?: string,
): SideFileReader;
