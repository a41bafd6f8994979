// The ways in which an installed package must draw.
import { readFile } from 'node:fs/promises';
import { extname, join, posix } from 'node:path';
import { PNG } from 'pngjs';
import { expect, it } from 'vitest';
import { describeInChromium } from '../support/browser.js';
import { serve } from '../support/server.js';
import { CHECKOUT, tool } from './project.js';

const CASES = join(CHECKOUT, 'test/cases');
/** One for each decoder. All show the same card, red at the top left and green at the top right. */
const MODELS = [
  'images/png-palette.glb',
  'images/jpeg-progressive.glb',
  'images/webp-lossless.glb',
  'images/ktx2-uastc.glb',
  'gltf/draco.glb',
  'gltf/meshopt.glb',
];
const near = (color) => color.map((channel) => expect.toSatisfy((value) => Math.abs(value - channel) <= 14));
const CARD = { left: near([210, 50, 40, 255]), right: near([50, 170, 70, 255]), warnings: [] };
const TRIANGLE = { inside: [0, 255, 51, 255], outside: [0, 0, 0, 255], outcomes: ['passed'] };
const EVERYTHING = {
  wasm: { ...TRIANGLE, threads: 2 },
  js: { ...TRIANGLE, threads: 1 },
  flat: [0, 0, 0, 0, 255, 0, 0, 255],
  error: 'ArgumentError',
  pictures: MODELS.map(() => CARD),
};

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript' };
const HEADERS = {
  'Access-Control-Allow-Origin': '*',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Resolves to the origin of a server for a folder. `edit` may change each file's content. */
async function serveFolder(folder, edit = (content) => content) {
  const { origin } = await serve(async (path, response) => {
    const content = await readFile(join(folder, path)).catch(() => undefined);
    if (!content) return response.writeHead(404).end();
    response.writeHead(200, { ...HEADERS, 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream' });
    response.end(edit(content));
  });
  return origin;
}

// Each of these three resolves to the origin of a site made from the project. Bundlers advise against any file of a
// few hundred kilobytes, as a decoder is: they must have nothing else to say.

async function siteByVite(project) {
  // On a busy machine, Vite would also say how long its own plugins took.
  project.write(
    'quiet.config.js',
    'export default { build: { rolldownOptions: { checks: { bundlerTimings: false } } } };',
  );
  const { stderr } = await project.run(tool('vite'), 'build', '--outDir', 'by-vite', '--config', 'quiet.config.js');
  expect(stderr.replace(/.*\n?\(!\) Some chunks are larger than.*(\n- .*)*/, '').trim()).toBe('');
  return serveFolder(project.path('by-vite'));
}

async function siteByWebpack(project) {
  const script = `
    const options = { mode: 'production', output: { path: process.argv[1] } };
    require(process.argv[2])(options, (error, stats) => {
      if (error) throw error;
      const { errors, warnings } = stats.compilation;
      console.log(JSON.stringify([...errors, ...warnings].map(({ name, message }) => ({ name, message }))));
    });`;
  const args = ['-e', script, project.path('by-webpack'), join(CHECKOUT, 'node_modules/webpack')];
  const { stdout } = await project.run(process.execPath, ...args);
  expect(JSON.parse(stdout).filter(({ name }) => !/OverSizeLimit|LargeChunk/.test(name))).toEqual([]);
  project.write('by-webpack/index.html', String(project.read('index.html')).replace('src/index.js', 'main.js'));
  return serveFolder(project.path('by-webpack'));
}

async function siteWithoutBundler(project) {
  const elsewhere = await serveFolder(project.path('node_modules/rastra'));
  const { exports } = JSON.parse(project.read('node_modules/rastra/package.json'));
  const toUrl = (_, subpath) => `'${elsewhere}/${posix.normalize(exports[`.${subpath}`].default)}'`;
  return serveFolder(project.path(), (content) => String(content).replace(/'rastra(.*)'/g, toUrl));
}

export function itDrawsEverywhere(project) {
  it.each(['images/png-palette.glb', 'gltf/draco.glb'])('has a command that renders %s', async (model) => {
    const view = '--size 128x128 --eye 0,0,2 --target 0,0,0 --fov 90'.split(' ');
    const command = project.path('node_modules/.bin/rastra');
    const { stdout } = await project.run(command, 'render', join(CASES, model), '-o', 'out.png', '--json', ...view);
    const { data } = PNG.sync.read(project.read('out.png'));
    const [left, right] = [48, 80].map((x) => [...data.subarray(4 * (48 * 128 + x)).subarray(0, 4)]);
    expect({ left, right, warnings: JSON.parse(stdout).warnings }).toEqual(CARD);
  });

  it('draws in Node, and lets it end', async () => {
    const paths = MODELS.map((model) => join(CASES, model));
    const { stdout, stderr } = await project.run(process.execPath, 'src/node.js', ...paths);
    expect([JSON.parse(stdout), stderr]).toEqual([EVERYTHING, '']);
  });

  it.each([
    ['import', 'pool.js', "import { createRenderPool } from 'rastra/scene';"],
    ['require', 'pool.cjs', "const { createRenderPool } = require('rastra/scene');"],
  ])('draws in a pool by %s, and lets Node end', async (_, name, firstLine) => {
    project.write(
      name,
      `${firstLine}
      const pool = createRenderPool({ workers: 2 });
      const view = { width: 128, eye: [0, 0, 2], target: [0, 0, 0], fov: 90, format: 'webp' };
      Promise.all(process.argv.slice(2).map(async (path) => {
        const { data, warnings } = await pool.renderModel(path, view);
        const [left, right] = [48, 80].map((x) => [...data.subarray(4 * (48 * 128 + x)).subarray(0, 4)]);
        return { left, right, warnings };
      })).then((pictures) => console.log(JSON.stringify(pictures)));`,
    );
    const { stdout, stderr } = await project.run(process.execPath, name, ...MODELS.map((model) => join(CASES, model)));
    expect([JSON.parse(stdout), stderr]).toEqual([EVERYTHING.pictures, '']);
  });

  it('draws in Node with frozen intrinsics', async () => {
    const flags = ['--frozen-intrinsics', '--no-warnings'];
    const paths = MODELS.map((model) => join(CASES, model));
    expect(JSON.parse((await project.run(process.execPath, ...flags, 'src/node.js', ...paths)).stdout)).toEqual(
      EVERYTHING,
    );
    const command = [project.path('node_modules/.bin/rastra'), 'render', paths[1], '-o', 'frozen.gif', '--json'];
    expect(JSON.parse((await project.run(process.execPath, ...flags, ...command)).stdout).warnings).toEqual([]);
  });

  describeInChromium('in a page, and in a worker on an OffscreenCanvas', ({ openPage }) => {
    it.each([
      ['built by Vite', siteByVite],
      ['built by webpack', siteByWebpack],
      ['imported from another origin', siteWithoutBundler],
    ])('draws when %s', async (_, makeSite) => {
      const [site, cases] = [await makeSite(project), await serveFolder(CASES)];
      const urls = MODELS.map((model) => `${cases}/${model}`);
      const { page, errors } = await openPage();
      page.on('console', (message) => message.type() === 'warning' && errors.push(message.text()));
      await page.goto(`${site}/index.html`);
      expect(errors).toEqual([]);
      expect(await page.evaluate((models) => globalThis.drawInPage(models), urls)).toEqual(EVERYTHING);
      expect(await page.evaluate((models) => globalThis.drawInWorker(models), urls)).toEqual(EVERYTHING);
      expect(errors).toEqual([]);
    });
  });
}
