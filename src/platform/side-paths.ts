/** Of a path from another computer, at most this many last parts are looked for. */
const MAX_TAIL_PARTS = 8;
/** Those in which Windows programs write file names. */
const CODE_PAGES = ['utf-8', 'windows-1252', 'windows-1250', 'windows-1251', 'gbk', 'big5', 'shift_jis', 'euc-kr'];

/**
 * The places to look for a file that a model names, best first, with forward slashes. The first is the path as written.
 * Exporters write paths of the author's computer, so the others are ever shorter ends of it, in the model's folder.
 */
export function sideFileCandidates(written: string): string[] {
  return [...new Set([written, ...readingsOf(written)].flatMap(placesOf))];
}

function placesOf(written: string): string[] {
  const path = written.replaceAll('\\', '/');
  const parts = splitPath(path).filter((part) => part !== '..' && !part.endsWith(':'));
  const tails = parts.slice(-MAX_TAIL_PARTS).map((_, first, tail) => tail.slice(first).join('/'));
  return [path, ...tails, `textures/${parts.at(-1) ?? ''}`];
}

/** What a path with escaped bytes, such as `%20`, may spell. Only the files that are there can tell which is meant. */
function readingsOf(written: string): string[] {
  const pieces = written.split(/%([\da-f]{2})/i);
  if (pieces.length === 1) return [];
  const bytesOf = (piece: string, at: number) =>
    at % 2 ? [Number.parseInt(piece, 16)] : [...new TextEncoder().encode(piece)];
  const bytes = Uint8Array.from(pieces.flatMap(bytesOf));
  return CODE_PAGES.map((encoding) => new TextDecoder(encoding).decode(bytes));
}

/** A drive letter is not a scheme. */
export function isUrl(path: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(path);
}

export function splitPath(path: string): string[] {
  return path.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
}

/** Equal for names that Windows or macOS takes for the same. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}
