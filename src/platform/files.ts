import type { SideFileReader } from '../core/side-file.js';

export interface ModelFile {
  name: string;
  bytes: Uint8Array;
  readSideFile: SideFileReader;
  /** The real paths of the model and of each side file read so far. */
  inputs: string[];
}

/** Reads a model file. Its side files must lie in `root`, by default the model's folder. Node only. */
export declare function openModelFile(path: string, options?: { root?: string }): Promise<ModelFile>;
