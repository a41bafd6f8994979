// Runs the manual's examples as a user would, in a project that has the built package. Needs dist/.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { scratchFolder } from '../cli/support.js';
import { casePath, HDR_RUNS, writeHdr } from '../formats/helpers.js';
import { SLIDING_SQUARE } from '../scene/picture-models.js';
import { describeInChromium } from '../support/browser.js';
import { serve } from '../support/server.js';
import { blocksIn, ROOT, readPage } from './manual.js';
import { SET_UPS } from './set-ups.js';

const readCase = (path) => readFileSync(casePath(path));

/** Stand-ins for the files that the examples name. */
const FILES = {
  'helmet.glb': readCase('gltf/texture.glb'),
  'chair.obj': readCase('obj/concave.obj'),
  'part.stl': readCase('stl/solid-header.stl'),
  'models/draco.glb': readCase('gltf/draco.glb'),
  'models/skin.glb': readCase('gltf/skin.glb'),
  'fox.glb': String(SLIDING_SQUARE).replace('"Slide"', '"Run"'),
  'sky.hdr': writeHdr('-Y 4 +X 8', Array(4).fill(HDR_RUNS).flat()),
};

/** Saves what an example drew and left in memory. */
const SAVE_DRAWING = `
  const drawing = typeof image !== 'undefined' ? image : typeof rasterizer !== 'undefined' && rasterizer.readPixels();
  if (drawing) {
    const png = await (await import('rastra/scene')).encodePng(drawing);
    (await import('node:fs')).writeFileSync('drawing.png', png);
  }`;

function createProject(files) {
  const path = scratchFolder({ ...FILES, ...files });
  mkdirSync(path('node_modules'));
  symlinkSync(ROOT, path('node_modules/rastra'));
  for (const name of ['vitest', 'three']) symlinkSync(join(ROOT, 'node_modules', name), path(`node_modules/${name}`));
  const run = (command, env) =>
    promisify(execFile)('sh', ['-c', command], { cwd: path(), env: { PATH: process.env.PATH, NO_COLOR: '1', ...env } });
  return { path, run };
}

function picturesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return picturesIn(path);
    return /\.(png|gif)$/.test(path) ? [path] : [];
  });
}

function expectPicture(path) {
  const bytes = readFileSync(path);
  if (path.endsWith('.gif')) return expect(bytes.toString('latin1', 0, 6)).toBe('GIF89a');
  const { data } = PNG.sync.read(bytes);
  const isBlank = data.every((value, index) => value === data[index % 4]);
  expect(isBlank, `${path} is blank`).toBe(false);
}

const examplesIn = (where) => blocksIn('js').filter(({ tags }) => tags.in === where);

test('every example is marked in a way that gets it run', () => {
  for (const { place, tags } of blocksIn('js')) {
    expect([undefined, 'browser', 'vitest', 'project'], place).toContain(tags.in);
    expect([undefined, 'page', ...Object.keys(SET_UPS)], place).toContain(tags.given);
  }
  for (const language of ['', 'javascript', 'ts']) expect(blocksIn(language)).toEqual([]);
});

function setUpOf(block) {
  if (block.tags.given !== 'page') return SET_UPS[block.tags.given];
  const blocks = blocksIn('js').filter(({ path }) => path === block.path);
  const earlier = blocks.slice(0, blocks.indexOf(block));
  return earlier.map(({ code }) => code).join('\n');
}

test.each(examplesIn(undefined))('$place runs in Node', async (block) => {
  const { code } = block;
  const { path, run } = createProject({ 'example.mjs': [setUpOf(block), code, SAVE_DRAWING].join('\n') });
  const { stdout, stderr } = await run('node example.mjs');
  expect(stderr).toBe('');
  for (const [, line] of code.matchAll(/\/\/ prints (.*)/g)) expect(stdout.split('\n')).toContain(line);
  const pictures = picturesIn(path());
  pictures.forEach(expectPicture);
  if (code.includes('console.log')) expect(stdout).not.toBe('');
  else expect(pictures).not.toEqual([]);
});

const commands = blocksIn('sh').flatMap(({ code }) => code.match(/(?<=^(npx )?)rastra render .*/gm) ?? []);

test.each(commands)('%s', async (command) => {
  const { path, run } = createProject();
  const { stderr } = await run(command.replace('rastra', 'node node_modules/rastra/dist/cli.js'));
  expect(stderr).not.toMatch(/warning/i);
  const pictures = picturesIn(path());
  expect(pictures).not.toEqual([]);
  pictures.forEach(expectPicture);
});

test.each(examplesIn('vitest'))('$place records a picture, and notices when it changes', async ({ code }) => {
  const { path, run } = createProject({ 'example.test.mjs': code });
  const vitest = 'node node_modules/vitest/vitest.mjs run';
  await run(vitest);
  expect((await run(vitest, { CI: '1' })).stdout).toMatch('1 passed');
  cpSync(casePath('obj/negative-indices.obj'), path('chair.obj'));
  await expect(run(vitest, { CI: '1' })).rejects.toThrow(/Snapshot .* mismatched/);
});

describeInChromium('examples for browsers', ({ openPage }) => {
  test.each(examplesIn('browser'))('$place draws on threads, under the headers of its page', async ({ code, path }) => {
    const beside = (language) => blocksIn(language, [readPage(path)]).map((block) => block.code);
    const headerLines = beside('http').join('').replace('script-src', "script-src 'nonce-map'").trim().split('\n');
    const headers = Object.fromEntries(headerLines.map((line) => line.split(': ')));
    const importMap = beside('html').join('').replace('<script', '<script nonce="map"');
    const files = {
      ...FILES,
      '': `<!doctype html>${importMap}<canvas></canvas><script type="module" src="example.js"></script>`,
      'example.js': `${code}\nglobalThis.threads = (await createRasterizer({ width: 1, height: 1, threads: 2 })).threads;`,
    };
    const { origin } = await serve(async (url, response) => {
      const body = url.startsWith('/rastra/') ? await readFile(url.replace('/rastra/', ROOT)) : files[url.slice(1)];
      response.writeHead(200, { ...headers, 'Content-Type': url.endsWith('.js') ? 'text/javascript' : 'text/html' });
      response.end(body);
    });

    const { page, errors } = await openPage();
    await page.goto(origin);
    const state = () => {
      const canvas = document.querySelector('canvas');
      const middle = canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1);
      return { threads: globalThis.threads, alpha: middle.data[3] };
    };
    await expect
      .poll(async () => ({ ...(await page.evaluate(state)), errors }), { timeout: 60_000 })
      .toEqual({ threads: 2, alpha: 255, errors: [] });
  });
});
