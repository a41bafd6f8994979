/**
 * Gives the bytes of a file that a model names, such as a material library or a texture. `path` is as the model wrote
 * it, relative to the model's folder. If the file is missing or may not be read, it throws a `RastraError` that says why.
 */
export type SideFileReader = (path: string) => Uint8Array | Promise<Uint8Array>;

/** Without escapes such as `%20`. A path with a bare `%` has none. */
export function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
