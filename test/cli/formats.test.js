import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { outputNames } from '../../src/cli/output-names.js';
import { run } from '../../src/cli/run.js';
import { decodeImage, renderModel } from '../../src/scene/index.js';
import { Gltf } from '../formats/gltf/support.js';
import { TOWER } from '../scene/picture-models.js';
import { rastra, scratchFolder } from './support.js';

function project() {
  const path = scratchFolder({ 'a.obj': TOWER });
  const render = (output, ...args) =>
    rastra('render', path('a.obj'), '--size', '16', '--no-occlusion', '-o', path(output), ...args);
  return { path, render, files: () => readdirSync(path('out')).sort() };
}

describe('several views', () => {
  it.each([[['--view', 'front,top']], [['--view', 'front', '--view', 'top']]])('come from %j', async (args) => {
    const { path, render, files } = project();
    const { pictures } = JSON.parse((await render('out/x.png', '--json', ...args)).stdout);
    expect(files()).toEqual(['x-front.png', 'x-top.png']);
    expect(pictures).toEqual(['front', 'top'].map((view) => ({ view, output: path(`out/x-${view}.png`) })));
    await render('top.png', '--view', 'top');
    expect(readFileSync(path('out/x-top.png'))).toEqual(readFileSync(path('top.png')));
  });

  it("are all held back by one file that is not rastra's", async () => {
    const { path, render } = project();
    writeFileSync(path('x-top.png'), 'mine');
    expect((await render('x.png', '--view', 'front,top')).status).toBe(1);
    expect(readdirSync(path()).sort()).toEqual(['a.obj', 'x-top.png']);
  });

  it('or frames go on one sheet', async () => {
    const { path, render, files } = project();
    await render('out/x.png', '--turntable', '--frames', '5', '--sheet', '--columns', '4');
    expect(files()).toEqual(['x.png']);
    expect(await decodeImage(readFileSync(path('out/x.png')))).toMatchObject({ width: 64, height: 32 });
  });
});

it.each([
  ['jpg', /^\xff\xd8/, 255],
  ['webp', /^RIFF....WEBP/s, 0],
])('writes .%s with a mark, by which it replaces files and removes frames', async (format, signature, alpha) => {
  const { path, render, files } = project();
  const sizes = [];
  for (const quality of ['10', '95']) {
    expect((await render('out/', '--format', format, '--quality', quality)).status).toBe(0);
    const bytes = readFileSync(path(`out/a.${format}`));
    expect(bytes.toString('latin1')).toMatch(signature);
    expect((await decodeImage(bytes)).data[3]).toBe(alpha);
    sizes.push(bytes.length);
  }
  expect(sizes[0]).toBeLessThan(sizes[1]);
  for (const frames of ['3', '1']) await render(`out/s.${format}`, '--turntable', '--frames', frames);
  expect(files()).toEqual([`a.${format}`, `s-0000.${format}`]);
});

it.each([
  ['a.jpg', 'jpeg', ['--format', 'jpeg']],
  ['a.webp', 'webp', ['--format', 'webp']],
  ['a.depth.png', 'png', ['--buffers', 'depth']],
  ['a.depth.npy', undefined, ['--buffers', 'depth', '--buffer-format', 'npy']],
])('keeps a file %s that has no mark', async (name, format, args) => {
  const { path, render } = project();
  const { bytes = Buffer.from('\x93NUMPY', 'latin1') } = await renderModel(path('a.obj'), { width: 8, format });
  writeFileSync(path(name), bytes);
  expect(await render('.', ...args)).toMatchObject({ status: 1, stderr: expect.stringContaining('is not marked') });
  expect(readFileSync(path(name))).toEqual(Buffer.from(bytes));
});

it('takes the last value of a flag, and says so', async () => {
  const { stdout, stderr } = await project().render('x.png', '--size', '8', '--json');
  expect([JSON.parse(stdout).width, stderr]).toEqual([8, 'warning: --size takes one value: "8" replaces "16"\n']);
});

it("lists a zip's models and a model's variants, and draws the entry that is named", async () => {
  const gltf = new Gltf();
  gltf.extensions = { KHR_materials_variants: { variants: [{ name: 'Day' }, { name: 'Night' }] } };
  const zip = zipSync({ 'in/a.obj': Buffer.from(TOWER), 'b.gltf': Buffer.from(JSON.stringify(gltf)) });
  const path = scratchFolder({ 'x.zip': zip });
  const report = async (...args) =>
    JSON.parse((await rastra('render', path('x.zip'), '--size', '8', '--json', '-o', path('x.png'), ...args)).stdout);
  expect(await report()).toMatchObject({ triangles: 1, variants: ['Day', 'Night'], entries: ['b.gltf', 'in/a.obj'] });
  const named = await report('--entry', 'a.obj', '--view', 'top,iso', '--sheet');
  expect([named.triangles, named.variants, named.entries]).toEqual([12, undefined, ['in/a.obj', 'b.gltf']]);
});

describe('stdout', () => {
  async function toStdout(args, isTTY) {
    const chunks = [];
    let stderr = '';
    const streams = {
      stdout: { isTTY, write: (chunk) => chunks.push(Buffer.from(chunk)) },
      stderr: { write: (text) => (stderr += text) },
    };
    const status = await run(['render', ...args, '--size', '16', '--no-occlusion', '-o', '-'], streams);
    return { status, stderr, bytes: Buffer.concat(chunks) };
  }

  it.each(['png', 'jpg', 'webp', 'gif'])('gets a %s file and nothing else', async (format) => {
    const { path, render } = project();
    await render(`x.${format}`);
    const expected = { status: 0, stderr: '', bytes: readFileSync(path(`x.${format}`)) };
    expect(await toStdout([path('a.obj'), '--format', format])).toEqual(expected);
  });

  it.each([
    [['b.obj'], '2 models'],
    [['--json'], '--json'],
    [['--view', 'top,iso'], '--sheet'],
    [['--turntable', '--format', 'png'], '--sheet'],
    [['--buffers', 'depth'], '--buffers'],
    [[], 'a terminal'],
  ])('is refused with %j', async (args, reason) => {
    const expected = { status: 2, stderr: expect.stringContaining(reason), bytes: Buffer.alloc(0) };
    expect(await toStdout(['a.obj', ...args], true)).toEqual(expected);
  });
});

it('names a picture after the model in an archive', () => {
  expect(outputNames(['x.zip', 'y.stl.gz', 'z.3mf'], 'o/', 'jpeg')).toEqual(['o/x.jpg', 'o/y.jpg', 'o/z.jpg']);
});
