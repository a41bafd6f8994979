import { expect, test } from 'vitest';
import { renderModel } from '../../src/scene/index.js';
import { SLIDING_SQUARE } from '../scene/picture-models.js';
import { box, soup } from '../scene/solids.js';
import { isVisible, pixelsIn, renderOne, scratchFolder } from './support.js';

/** From 10 to 12 in x, 0 to 1 in y, and 20 to 24 in z. */
const { positions } = soup(box([10, 0, 20], [12, 1, 24]));
const facets = Array.from({ length: 12 }, (_, at) => {
  const vertices = [0, 3, 6].map(
    (offset) => `vertex ${positions.subarray(9 * at + offset, 9 * at + offset + 3).join(' ')}`,
  );
  return `facet normal 0 0 0\nouter loop\n${vertices.join('\n')}\nendloop\nendfacet\n`;
});
const STL = `solid part\n${facets.join('')}endsolid part\n`;

const FLAT = ['--size', '40', '--orthographic', '--margin', '0', '--samples', '1'];
const render = (...args) => renderOne(scratchFolder({ 'part.stl': STL })('part.stl'), ...FLAT, ...args);

/** The left, top, width and height of what is drawn. */
function boxOf(image) {
  const visible = pixelsIn(image).filter(isVisible);
  const [xs, ys] = ['x', 'y'].map((axis) => visible.map((pixel) => pixel[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) + 1 - left, Math.max(...ys) + 1 - top];
}
const middleOf = (image) => pixelsIn(image, [20, 20, 1, 1])[0].rgba;
const showsCap = (image) => middleOf(image)[0] > middleOf(image)[2] + 40;

test('an STL stands on z unless --up says otherwise', async () => {
  expect(boxOf((await render('--view', 'front')).image)).toEqual([10, 0, 20, 40]);
  expect(boxOf((await render('--view', 'front', '--up', 'y')).image)).toEqual([0, 10, 40, 20]);
});

test("the eye and the target are in an STL's own coordinates", async () => {
  const view = { eye: [11, -10, 22], target: [11, 0, 22], fov: 2 * Math.atan(0.2) * (180 / Math.PI) };
  expect(boxOf(await renderModel(Buffer.from(STL), { ...view, width: 40, samples: 1 }))).toEqual([10, 0, 20, 40]);
});

test.each([
  ['z', [10, 20, 20, 20]],
  ['z=21', [10, 30, 20, 10]],
  ['-z=21', [10, 0, 20, 30]],
  ['+Z=75%', [10, 10, 20, 30]],
  ['-x', [20, 0, 10, 40]],
])('--section %s', async (section, drawn) => {
  const { image, stderr } = await render('--view', 'front', '--section', section);
  expect([boxOf(image), stderr]).toEqual([drawn, '']);
});

test('a section opens towards the camera, unless it has a sign', async () => {
  for (const view of ['front', 'back'])
    expect(showsCap((await render('--view', view, '--section', 'y')).image)).toBe(true);
  expect(showsCap((await render('--view', 'front', '--section', '+y')).image)).toBe(false);
});

test("a program's plane is in the model's own coordinates", async () => {
  const section = { point: [0, 0, 21], normal: [0, 0, 1] };
  const picture = await renderModel(Buffer.from(STL), {
    section,
    width: 40,
    view: 'front',
    orthographic: true,
    margin: 0,
  });
  expect(boxOf(picture)).toEqual([10, 30, 20, 10]);
});

test.each([
  ['+z=30', 'misses the model'],
  ['+z=5', 'cuts away the whole model'],
])('--section %s warns', async (section, warning) => {
  expect((await render('--section', section)).stderr).toContain(warning);
});

test('--color paints a bare model, with or without its #', async () => {
  for (const color of ['#2040e0', '2040e0']) {
    const { image, stderr } = await render('--color', color);
    const [red, green, blue] = middleOf(image);
    expect([red < green, green < blue - 60, stderr]).toEqual([true, true, '']);
  }
});

test('--color says so if the model has its own', async () => {
  const { warnings } = await renderModel(SLIDING_SQUARE, { color: '#2040e0', width: 16 });
  expect(warnings).toEqual([expect.stringContaining('the colour is not used')]);
});

test.each([
  [['--section', 'w'], '--section must be an axis and a place on it'],
  [['--section', 'x='], '--section must be an axis and a place on it'],
  [['--section', 'x=140%'], '--section must be from 0% to 100%'],
  [['--color', 'red'], '--color must be a colour such as'],
])('%j is wrong usage', async (args, message) => {
  const { status, stderr } = await render(...args);
  expect(status).toBe(2);
  expect(stderr).toContain(message);
});

test('--variant reaches the loader', async () => {
  const { status, report } = await render('--variant', 'Red');
  expect([status, report.error]).toEqual([1, expect.stringContaining('no variant "Red"')]);
});
