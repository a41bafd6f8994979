import { decoded } from '../core/side-file.js';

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

/** A drive letter is not a scheme. */
export function isUrl(path: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(path);
}

/** `URL.parse`, which older browsers lack. */
export function parseUrl(address: string, base?: string | URL): URL | undefined {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}

export function splitPath(path: string): string[] {
  return path.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
}

/** Equal for names that Windows or macOS takes for the same. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}
