// The manual's pages, as text.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));

const FENCED = /^```(\w*)(.*)\n([\s\S]*?)^```$/gm;

/** `prose` is the page without its code blocks. A block's `tags` are the `key=value` words after its language. */
export function readPage(path) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const blocks = [...text.matchAll(FENCED)].map(({ 1: language, 2: info, 3: code, index }) => ({
    path,
    place: `${path}:${text.slice(0, index).split('\n').length}`,
    language,
    tags: Object.fromEntries([...info.matchAll(/(\w+)=(\w+)/g)].map(([, key, value]) => [key, value])),
    code,
  }));
  return { path, text, prose: text.replace(FENCED, ''), blocks };
}

const docs = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
export const pages = ['README.md', ...docs.map((name) => `docs/${name}`)].map(readPage);

export const blocksIn = (language, from = pages) =>
  from.flatMap((page) => page.blocks).filter((block) => block.language === language);
