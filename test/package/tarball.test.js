// Needs dist/.
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { KERNEL_TEXT } from '../../src/backend/wasm/kernel.generated.js';
import { kernelBytes } from '../../src/backend/wasm/kernel.js';
import { CHECKOUT, tool, useProject } from './project.js';
import { itDrawsEverywhere } from './uses.js';

const manifest = JSON.parse(readFileSync(join(CHECKOUT, 'package.json')));
const TARBALL = `rastra-${manifest.version}.tgz`;

/** Packs a copy that has no `prepare`, which would rebuild dist/ under the other tests. */
async function installTarball({ path, write, run }) {
  for (const name of [...manifest.files.map((pattern) => pattern.split('/')[0]), 'LICENSE', 'README.md']) {
    cpSync(join(CHECKOUT, name), path('copy', name), { recursive: true });
  }
  write('copy/package.json', JSON.stringify({ ...manifest, scripts: { ...manifest.scripts, prepare: undefined } }));
  await run('npm', 'pack', './copy');
  await run('npm', 'install', TARBALL, '--offline', '--no-audit');
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

describe('the package, installed from a tarball', () => {
  const project = useProject(installTarball);
  const installed = (...segments) => project.path('node_modules/rastra', ...segments);

  /** The text of an entry and of all that it can import, at once or on demand. */
  function reachedFrom(entry) {
    const files = new Set([installed('dist', entry)]);
    const texts = [];
    for (const file of files) {
      texts.push(readFileSync(file, 'utf8'));
      const imports = texts.at(-1).matchAll(/(?:from|import)[\s(]*["'`](\.[^"'`]+\.js)["'`]/g);
      for (const [, path] of imports) files.add(join(dirname(file), path));
    }
    return texts;
  }

  itDrawsEverywhere(project);

  it('passes publint', async () => {
    expect((await project.run(tool('publint'), TARBALL, '--strict')).stdout).toContain('All good');
  });

  it('passes attw', async () => {
    const options = [
      '--profile',
      'esm-only',
      '--exclude-entrypoints',
      'kernel.wasm',
      'webgl.global.js',
      '--no-definitely-typed',
    ];
    // The declarations are those of the ES modules, which are what Node's `require` loads. Only Jest gets CommonJS.
    options.push('--ignore-rules', 'false-esm');
    expect((await project.run(tool('attw'), TARBALL, ...options)).stdout).toContain('rastra/scene');
  });

  const nodeTypes = `--types node --typeRoots ${join(CHECKOUT, 'node_modules/@types')}`;
  it.each([
    ['a browser', '--module preserve --lib es2022,dom'],
    ['a worker', '--module preserve --lib es2022,webworker'],
    ['Node', `--module nodenext --lib es2022 ${nodeTypes}`],
  ])('has declarations that need only the types of %s', async (_, flags) => {
    const strict = '--noEmit --strict --exactOptionalPropertyTypes --skipLibCheck false --target es2022';
    expect((await project.run(tool('tsc'), ...`${strict} ${flags}`.split(' '), 'typed.ts')).stdout).toBe('');
  });

  it('installs at most 15 MB, with no dependency, script or native code', () => {
    const { packages } = JSON.parse(project.read('package-lock.json'));
    expect(Object.keys(packages)).toEqual(['', 'node_modules/rastra']);
    expect(packages['node_modules/rastra']).not.toHaveProperty('hasInstallScript');
    const files = readdirSync(installed(), { recursive: true }).filter((name) => statSync(installed(name)).isFile());
    expect(files.filter((name) => !/(\.(c?js|d\.ts|wasm|json|md|png|svg)|LICENSE)$/.test(name))).toEqual([]);
    expect(sum(files.map((name) => statSync(installed(name)).size))).toBeLessThanOrEqual(15e6);
  });

  it('has its manual, with no dead link', () => {
    const pages = readdirSync(installed(), { recursive: true }).filter((name) => /^(docs.)?[\w-]+\.md$/.test(name));
    const targets = pages.flatMap((page) =>
      [...readFileSync(installed(page), 'utf8').matchAll(/\]\(([\w./-]+)[#)]/g)].map(([, link]) =>
        join(page, '..', link),
      ),
    );
    expect(targets).toEqual(expect.arrayContaining(['docs/hero.png', 'docs/webgl.md', 'LICENSE']));
    expect(targets.filter((target) => !existsSync(installed(target)))).toEqual([]);
  });

  it('has the pipeline, with its kernel, its compiler and both back ends, in 160 KB gzipped', () => {
    const texts = reachedFrom('index.js');
    expect(Buffer.from(kernelBytes()).equals(readFileSync(installed('dist/kernel.wasm')))).toBe(true);
    expect(texts.join()).toContain(KERNEL_TEXT.match(/[\w#%&]{12}/)[0]);
    expect(sum(texts.map((text) => gzipSync(text).length))).toBeLessThanOrEqual(160e3);
  });

  it('has WebGL for pages in one script of 300 KB gzipped, with no image decoder', () => {
    const [script, ...others] = reachedFrom('webgl.global.js');
    expect([others, script.includes('application/wasm')]).toEqual([[], false]);
    expect(gzipSync(script).length).toBeLessThanOrEqual(300e3);
  });

  it.each(['index.js', '2d.js'])('has no loader, decoder or material behind %s', (entry) => {
    const signs = ['KHR_', 'mtllib', 'application/wasm', 'Material'];
    const signsIn = (name) => signs.filter((sign) => reachedFrom(name).join().includes(sign));
    expect([signsIn(entry), signsIn('scene.js')]).toEqual([[], signs]);
  });

  it('keeps the names of its errors, and a short report of one that is not caught', async () => {
    project.write(
      'fail.js',
      `import * as rastra from 'rastra';
      console.log(Object.keys(rastra).filter((name) => name.endsWith('Error') && rastra[name].name !== name));
      const r = await rastra.createRasterizer({ width: 1, height: 1 });
      r.createProgram({ vertex: '#version 300 es\\nnonsense', fragment: '' });`,
    );
    const { message } = await project.run(process.execPath, 'fail.js').catch((error) => error);
    expect(message).toMatch(/ShaderError: vertex shader, line 2.*\[\]\n$/s);
    expect(message.length).toBeLessThan(4000);
  });

  it("has gifenc's writer, but not its quantizer, whose origin is under the GPL", () => {
    // The names of options survive minification.
    const signs = { 'index.js': ['transparentIndex'], 'pnnquant2.js': ['useSqrt', 'oneBitAlpha', 'clearAlphaColor'] };
    for (const [name, options] of Object.entries(signs)) {
      const source = readFileSync(join(CHECKOUT, 'node_modules/gifenc/src', name), 'utf8');
      expect(options.filter((option) => source.includes(option))).toEqual(options);
    }
    const scripts = readdirSync(installed('dist'), { recursive: true }).filter((name) => name.endsWith('.js'));
    const code = scripts.map((name) => readFileSync(installed('dist', name), 'utf8')).join();
    const found = Object.values(signs).map((options) => options.filter((option) => code.includes(option)));
    expect(found).toEqual([['transparentIndex'], []]);
  });

  it('has a notice for each library that the sources import', () => {
    const sources = readdirSync(join(CHECKOUT, 'src'), { recursive: true }).filter((name) => name.endsWith('.ts'));
    const code = sources.map((name) => readFileSync(join(CHECKOUT, 'src', name), 'utf8')).join();
    const libraries = Object.keys(manifest.devDependencies).filter((name) => code.match(`from '${name}['/]`));
    const notices = readFileSync(installed('dist/THIRD-PARTY-NOTICES.md'), 'utf8');
    expect(libraries).toContain('draco3dgltf');
    expect(libraries.filter((name) => !notices.includes(`## ${name} - `))).toEqual([]);
  });
});
