import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { psnr } from '../../bench/statistics.js';
import { modelPart, squareMesh, threeMf, zip } from '../formats/archive-writers.js';
import { rgbaPng } from '../formats/helpers.js';
import { describeDemo } from './support.js';
import {
  coverage,
  drop,
  expectFigure,
  expectMostly,
  framesDrawn,
  meanColor,
  middleX,
  openStill,
  pictureAfter,
  RED_MTL,
  SQUARE_OBJ,
  settled,
  slidingBuffer,
  slidingGltf,
  TRIANGLE_OBJ,
  temporaryFolder,
} from './viewer-support.js';

const list = (page, label) => page.getByLabel(label, { exact: true });
const chosenIn = (page, label) => list(page, label).locator(':checked').textContent();

async function choose(page, label, option) {
  await list(page, label).selectOption({ label: option });
  return settled(page);
}

/** Plays by a clock that makes every frame a quarter of a second, and returns how the model shows in each. */
function watchPlay(page, frames) {
  return page.evaluate(async (frames) => {
    const context = document.querySelector('canvas').getContext('2d');
    const seen = [];
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => request(() => callback(250 * seen.length));
    await new Promise((resolve) => {
      context.putImageData = ({ width, height, data }) => {
        const covered = [...new Uint32Array(data.buffer).entries()].filter(([, pixel]) => pixel).map(([at]) => at);
        const isCut = covered.some(
          (at) => [0, width - 1].includes(at % width) || at < width || at >= width * (height - 1),
        );
        if (seen.push({ share: covered.length / (width * height), isCut }) === frames) resolve();
      };
    });
    window.requestAnimationFrame = request;
    delete context.putImageData;
    return seen;
  }, frames);
}

describeDemo('the viewer’s models', ({ openView }) => {
  const openViewer = (options) => openStill(openView, options);

  it('opens dropped files, and keeps them when a bad one follows', async () => {
    const { page } = await openViewer();
    await drop(page, { 'red.mtl': RED_MTL, 'square.obj': SQUARE_OBJ });
    await expectFigure(page, 'Triangles').toBe('2');
    const square = await pictureAfter(page);
    expectMostly('red', square);

    for (const [files, message] of [
      [{ '<b>bad.glb': 'glTF, but not really' }, 'Could not open <b>bad.glb: '],
      [{ 'empty.obj': '' }, 'Could not open empty.obj: '],
      [{ 'a.txt': 'a', 'b.txt': 'b' }, 'None of these 2 files is a model'],
    ]) {
      await drop(page, files);
      await page.getByRole('alert').getByText(message).waitFor();
      expect(psnr(await pictureAfter(page, () => page.getByText('Reset view').click()), square)).toBe(Infinity);
    }
  });

  it.each(['dropped', 'picked'])('opens a %s folder, and offers its other models', async (way) => {
    const { page } = await openViewer();
    const folder = temporaryFolder();
    mkdirSync(join(folder, 'materials'));
    writeFileSync(join(folder, 'materials/red.mtl'), RED_MTL);
    writeFileSync(join(folder, 'square.obj'), SQUARE_OBJ.replace('red.mtl', 'materials/red.mtl'));
    writeFileSync(join(folder, 'triangle.obj'), TRIANGLE_OBJ);
    if (way === 'picked') {
      await page.setInputFiles('input[webkitdirectory]', folder);
    } else {
      const devtools = await page.context().newCDPSession(page);
      const data = { items: [], files: [folder], dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop']) {
        await devtools.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
      }
    }
    await expectFigure(page, 'Triangles').toBe('2');
    expectMostly('red', await pictureAfter(page));
    await page.getByLabel('Model', { exact: true }).selectOption({ index: 1 });
    await expectFigure(page, 'Triangles').toBe('1');
  });

  it('lists the model that is shown, whatever fails to open', async () => {
    const { page } = await openViewer();
    await drop(page, { 'broken.glb': 'glTF', 'square.obj': SQUARE_OBJ, 'triangle.obj': TRIANGLE_OBJ });
    expect(await page.getByRole('alert').textContent()).toMatch('Could not open broken.glb');
    expect(await chosenIn(page, 'Model')).toBe('square.obj');
    await list(page, 'Model').focus();
    await choose(page, 'Model', 'triangle.obj');
    expect(await page.locator('select:focus').getAttribute('aria-label')).toBe('Model');
    for (const fail of [() => choose(page, 'Model', 'broken.glb'), () => drop(page, { 'notes.txt': 'Hello' })]) {
      await fail();
      expect(await page.getByRole('alert').textContent()).toMatch('Could not open');
      expect(await chosenIn(page, 'Model')).toBe('triangle.obj');
      expect(await page.textContent('#subject-name')).toBe('triangle.obj');
    }
  });

  it('completes a model with side files that follow it', async () => {
    const { page } = await openViewer();
    const complaints = () => page.locator('[role=alert]:visible, .about-model details').count();
    const green = rgbaPng(1, 1, () => [0, 255, 0, 255]);
    const textured = { 'square.obj': SQUARE_OBJ.replace('f 1 2 3 4', 'vt 0 0\nf 1/1 2/1 3/1 4/1') };
    const library = { 'red.mtl': 'newmtl red\nmap_Kd green.png\n' };
    await drop(page, textured);
    expect(await complaints()).toBe(1);
    expectMostly('green', await drop(page, { ...library, 'green.png': green }));
    expect(await complaints()).toBe(0);

    await drop(page, textured);
    await drop(page, { 'green.png': green });
    expectMostly('green', await drop(page, library));

    await drop(page, { 'slide.gltf': slidingGltf(1, { buffers: [{ byteLength: 68, uri: 'slide.data' }] }) });
    await drop(page, { 'a.png': green, 'b.png': green });
    expect(await page.getByRole('alert').textContent()).toMatch(/slide.gltf.*slide.data.*Add the missing file/);
    await drop(page, { 'slide.data': slidingBuffer(1) });
    expect(await page.textContent('#subject-name')).toBe('slide.gltf');
    expect(await complaints()).toBe(0);
  });

  it('opens zips and 3MF, and stands a model on either axis', async () => {
    const { page } = await openViewer();
    const archive = zip({ 'square.obj': SQUARE_OBJ, 'red.mtl': RED_MTL, 'a/triangle.obj': TRIANGLE_OBJ });
    expectMostly('red', await drop(page, { 'models.zip': archive, 'licence.txt': 'Free' }));
    expect(await chosenIn(page, 'Model')).toBe('models.zip/square.obj');
    expect(await page.locator('details').count()).toBe(0);
    await choose(page, 'Model', 'models.zip/a/triangle.obj');
    await expectFigure(page, 'Triangles').toBe('1');

    const plate = threeMf(modelPart(`<object id="1">${squareMesh()}</object>`));
    const lying = await drop(page, { 'plate.3mf': plate, 'licence.txt': 'Free' });
    expect(await list(page, 'Z').isChecked()).toBe(true);
    await list(page, 'Y').check();
    expect(psnr(await settled(page), lying)).toBeLessThan(20);
    await list(page, 'Z').check();
    expect(psnr(await settled(page), lying)).toBe(Infinity);
  });

  it('changes the variant without moving the camera, and keeps a file’s strong lights dimmed', async () => {
    const { page } = await openViewer();
    const matte = (...color) => ({ pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0 } });
    const extensions = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
    const file = slidingGltf(1, {
      materials: [matte(0.2, 0.2, 0.2), matte(0, 0, 1)],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0, extensions }] }],
      nodes: [{ mesh: 0 }, { extensions: { KHR_lights_punctual: { light: 0 } } }],
      extensions: {
        KHR_materials_variants: { variants: [{ name: 'Blue' }] },
        KHR_lights_punctual: { lights: [{ type: 'directional', intensity: 2000 }] },
      },
    });
    await drop(page, { 'lit.gltf': file });
    await page.getByLabel('Exposure').fill('0.25');
    const grey = await pictureAfter(page, () => page.locator('canvas').press('-'));
    expect(meanColor(grey)[0]).toBeLessThan(210);
    const blue = await choose(page, 'Variant', 'Blue');
    expect(meanColor(blue)[2]).toBeGreaterThan(meanColor(blue)[0] + 100);
    expect(coverage(blue)).toBe(coverage(grey));
    expect(await chosenIn(page, 'Variant')).toBe('Blue');
  });

  it('plays and pauses an animation, and keeps it in view however far it travels', async () => {
    const { page } = await openViewer();
    const start = await drop(page, { 'slide.gltf': slidingGltf(2) });
    await list(page, 'Play').check();
    await framesDrawn(page, 5);
    const paused = await pictureAfter(page, () => list(page, 'Play').uncheck());
    expect(middleX(paused)).toBeGreaterThan(middleX(start));
    expect(await framesDrawn(page, 10)).toBe(0);
    expect(coverage(await choose(page, 'Animation', 'Rest pose'))).toBeGreaterThan(coverage(start));

    for (const way of [2, 500]) {
      await drop(page, { 'slide.gltf': slidingGltf(way) });
      await list(page, 'Play').check();
      for (const { share, isCut } of await watchPlay(page, 42)) {
        expect(share).toBeGreaterThan(0.005);
        expect(isCut).toBe(false);
      }
      await list(page, 'Play').uncheck();
    }
  });
});
