// What the manual names and counts must be what the package has. Needs dist/.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from 'rastra';
import { expect, test } from 'vitest';
import { pages, ROOT, readPage } from './manual.js';

const allMatches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const linksOf = ({ prose }) => allMatches(prose, /\]\(([^)]+)\)/g).filter((link) => !/^\w+:/.test(link));
const manual = pages.map((page) => page.text).join('\n');

function anchorsOf({ prose }) {
  return allMatches(prose.toLowerCase(), /^#+ (.*)/gm).map((title) => title.replace(/[^\w -]/g, '').replace(/ /g, '-'));
}

test.each(pages)('the links of $path resolve', (page) => {
  for (const link of linksOf(page)) {
    const [file, anchor] = link.split('#');
    const target = file ? join(page.path, '..', file) : page.path;
    expect(existsSync(join(ROOT, target)), link).toBe(true);
    if (anchor) expect(anchorsOf(readPage(target)), link).toContain(anchor);
  }
});

test('the README links to every page', () => {
  const [readme, ...others] = pages;
  expect(linksOf(readme)).toEqual(expect.arrayContaining(others.map((page) => page.path)));
});

test('the source files and npm scripts that the manual names exist', () => {
  const paths = ['src', 'assembly', 'test', 'bench', 'demo', 'scripts'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((path) => `/${folder}/${path}`),
  );
  const named = allMatches(manual, /`((?:src|assembly|test|bench|demo)\/[\w./-]*\w|[\w/-]+\.(?:ts|mjs))`/g);
  expect(named.filter((name) => !paths.some((path) => path.endsWith(`/${name}`)))).toEqual([]);

  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json')));
  expect(allMatches(manual, /npm run ([\w:]+)/g).filter((name) => !(name in scripts))).toEqual([]);
});

test.each(['rastra', 'rastra/scene', 'rastra/2d', 'rastra/debug', 'rastra/webgl'])(
  'every export of %s is named',
  async (entry) => {
    const words = new Set(manual.match(/\w+/g));
    expect(Object.keys(await import(entry)).filter((name) => !words.has(name.split('.')[0]))).toEqual([]);
  },
);

test('the documented flags are those of the command', () => {
  const flagsIn = (text) => new Set(text.match(/--[a-z][a-z-]+/g).filter((flag) => flag !== '--help'));
  const help = execFileSync(process.execPath, [join(ROOT, 'dist/cli.js'), 'render', '--help'], { encoding: 'utf8' });
  expect(flagsIn(readPage('docs/command.md').prose)).toEqual(flagsIn(help));
});

/** Reads such as `16,384`, `256 MiB` and `2³¹ − 1`. */
function parseAmount(text) {
  const [, digits, raised, unit, less = 0] = text.match(/^([\d,.]+)([⁰¹²³⁴⁵⁶⁷⁸⁹]*)(?: ([MG]iB)| − (\d+))?$/);
  const power = Number(digits.replaceAll(',', '')) ** Number(raised.normalize('NFKC') || 1);
  return power * ({ MiB: 2 ** 20, GiB: 2 ** 30 }[unit] ?? 1) - less;
}

test('the documented limits are LIMITS', () => {
  const rows = readPage('docs/limits.md').prose.matchAll(/^\| [^|]+ \| (\d.*) \| `(\w+)` \|$/gm);
  const documented = [...rows].map(([, cells, name]) => {
    const [base, perFileByte, most] = cells.split(' | ').map(parseAmount);
    return [name, most ? { base, perFileByte, most } : base];
  });
  expect(Object.fromEntries(documented)).toEqual(LIMITS);
});
