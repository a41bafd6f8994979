import { existsSync } from 'node:fs';
import { format, parse } from 'node:path';
import { isWebAddress, namesIn } from './output-names.js';

/** Expands `*` and `?`, which Windows's shells leave to the program. As in `sh`, what matches nothing stays as it is. */
export function expandWildcards(argument: string): string[] {
  const paths = isWebAddress(argument) ? [] : pathsMatching(argument);
  return paths.length > 0 ? paths : [argument];
}

function pathsMatching(pattern: string): string[] {
  const { root, dir, base } = parse(pattern);
  if (!/[*?]/.test(pattern.slice(root.length)) || existsSync(pattern)) return [pattern];
  const source = base
    .replace(/[$()+.[\\\]^{|}]/g, '\\$&')
    .replaceAll('?', '.')
    .replace(/\*+/g, '.*');
  const notHidden = base.startsWith('.') ? '' : '(?!\\.)';
  const expression = new RegExp(`^${notHidden}${source}$`, process.platform === 'win32' ? 'isu' : 'su');
  return pathsMatching(dir).flatMap((folder) =>
    namesIn(folder || '.')
      .filter((name) => expression.test(name))
      .map((name) => format({ root, dir: folder, base: name })),
  );
}
