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

/** Of a path from another computer, at most this many last parts are looked for. */
const MAX_TAIL_PARTS = 8;

/**
 * The places to look for a file that a model names, best first, with forward slashes. The first is the path as written.
 * Exporters write paths of the author's computer, so the others are ever shorter ends of it, in the model's folder.
 */
export function sideFileCandidates(written: string): string[] {
  return [...new Set([written, decoded(written)].flatMap(placesOf))];
}

function placesOf(written: string): string[] {
  const path = written.replaceAll('\\', '/');
  const parts = splitPath(path).filter((part) => part !== '..' && !part.endsWith(':'));
  const tails = parts.slice(-MAX_TAIL_PARTS).map((_, first, tail) => tail.slice(first).join('/'));
  return [path, ...tails, `textures/${parts.at(-1) ?? ''}`];
}

export function splitPath(path: string): string[] {
  return path.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
}

/** Equal for names that Windows or macOS takes for the same. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}
