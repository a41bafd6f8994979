// What the command writes is unprojected with the camera that it reports, and must land on two known boxes.
import { readdirSync, readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, it } from 'vitest';
import { renderModel } from '../../src/scene/index.js';
import { rastra, scratchFolder } from './support.js';

const BOXES = {
  low: { min: [100, 0, 0], max: [140, 30, 10] },
  tall: { min: [110, 35, 0], max: [125, 45, 40] },
};
const FACES = ['-8 -6 -5 -7', '-4 -3 -1 -2', '-8 -7 -3 -4', '-6 -2 -1 -5', '-8 -4 -2 -6', '-7 -5 -1 -3'];
const AXES = [0, 1, 2];
const OBJ = Object.entries(BOXES)
  .flatMap(([name, { min, max }]) => [
    `o ${name}\nusemtl ${name}`,
    ...Array.from(
      { length: 8 },
      (_, bits) => `v ${AXES.map((axis) => ((bits >> axis) & 1 ? max : min)[axis]).join(' ')}`,
    ),
    ...FACES.map((face) => `f ${face}`),
  ])
  .join('\n');
const FILES = { 'a.obj': `mtllib a.mtl\n${OBJ}`, 'a.mtl': 'newmtl low\nKd 1 0 0\nnewmtl tall\nKd 0 0 1\nd 0.5' };
/** In OpenCV's axes: from the -y side, and tilted down. */
const POSE = [
  [1, 0, 0, 118],
  [0, -0.6, 0.8, -60],
  [0, -0.8, -0.6, 75],
  [0, 0, 0, 1],
];
const CALIBRATED = ['--intrinsics', '70,60,20.25,17', '--pose', JSON.stringify(POSE), '--convention', 'opencv'];

function project() {
  const path = scratchFolder(FILES);
  const render = async (...args) => {
    const usual = ['--size', '48x36', '--no-occlusion', '--json', '-o', path('out/a.png')];
    return JSON.parse((await rastra('render', path('a.obj'), ...usual, ...args)).stdout);
  };
  return { path, render };
}

function readValues({ output }, channels) {
  const bytes = readFileSync(output);
  if (output.endsWith('.png'))
    return PNG.sync.read(bytes, { skipRescale: true }).data.filter((_, at) => at % 4 < channels);
  const start = 10 + bytes.readUInt16LE(8);
  const header = /^\x93NUMPY..(?:..)\{'descr': '<([fu])4', 'fortran_order': False, 'shape': \(36, 48(, 3)?\), } +\n$/s;
  const [, type, third] = header.exec(bytes.toString('latin1', 0, start));
  expect([start % 64, third ? 3 : 1]).toEqual([0, channels]);
  return new (type === 'f' ? Float32Array : Uint32Array)(Uint8Array.from(bytes.subarray(start)).buffer);
}

/** The first box along the ray of a pixel, by the slab method. */
function cast({ intrinsics: { fx, fy, cx, cy }, pose, projection }, u, v) {
  const toModel = (point) => AXES.map((row) => point.reduce((sum, value, at) => sum + pose.opencv[row][at] * value, 0));
  const across = [(u - cx) / fx, (v - cy) / fy];
  const isParallel = projection[3][3] === 1;
  const origin = toModel(isParallel ? [...across, 0, 1] : [0, 0, 0, 1]);
  const direction = toModel(isParallel ? [0, 0, 1, 0] : [...across, 1, 0]);
  const hits = Object.entries(BOXES).flatMap(([name, { min, max }]) => {
    const spans = AXES.map((axis) => [min, max].map((side) => (side[axis] - origin[axis]) / direction[axis]));
    const entries = spans.map((span) => Math.min(...span));
    const depth = Math.max(...entries);
    const normal = AXES.map((axis) => (entries[axis] === depth ? -Math.sign(direction[axis]) : 0));
    return spans.every((span) => depth < Math.max(...span)) ? [{ name, depth, normal }] : [];
  });
  return hits.sort((a, b) => a.depth - b.depth)[0] ?? { depth: 0, normal: [0, 0, 0] };
}

/** Leaves out the pixels on an edge, which rounding may put on either side. */
function expectBoxes(camera, { depth, normals, ids, meshes }, tolerance, step = 1) {
  const { width, height } = camera.intrinsics;
  const seen = new Set();
  for (let at = 0; at < width * height; at += step) {
    const around = [0, 1, 2, 3, 4].map((side) => {
      const reach = side && 0.02;
      return cast(
        camera,
        (at % width) + reach * Math.cos(side * 1.57),
        Math.floor(at / width) + reach * Math.sin(side * 1.57),
      );
    });
    if (new Set(around.map(({ name, normal }) => `${name}${normal}`)).size > 1) continue;
    const [hit] = around;
    const slope = Math.max(...around.map((near) => Math.abs(near.depth - hit.depth)));
    seen.add(hit.name);
    expect(meshes[ids[at] - 1]?.name, `the mesh at ${at}`).toBe(hit.name);
    expect(Math.abs(depth[at] - hit.depth)).toBeLessThanOrEqual(tolerance + slope);
    if (hit.name) for (const axis of AXES) expect(normals[3 * at + axis]).toBeCloseTo(hit.normal[axis], 2);
  }
  expect(seen).toEqual(new Set([undefined, 'low', 'tall']));
}

it.each([
  [[]],
  [['--up', 'z', '--buffer-format', 'npy', ...CALIBRATED]],
  [['--supersample', '2', '--depth-scale', '256', ...CALIBRATED]],
  [['--up', 'z', '--orthographic', '--view', 'iso,top']],
  [['--up', 'z', '--turntable', '--frames', '2', '--supersample', '3', '--ground-shadow']],
])('writes the depths, normals and ids of its camera with %j', async (args) => {
  const { pictures, meshes } = await project().render('--buffers', 'depth,normals', '--buffers', 'ids', ...args);
  for (const { camera, depth, normals, ids } of pictures) {
    const isPng = depth.output.endsWith('.png');
    const buffers = {
      depth: Array.from(readValues(depth, 1), (value) => value / depth.scale),
      normals: Array.from(readValues(normals, 3), (value) => (isPng ? (2 * value) / 65535 - 1 : value)),
      ids: readValues(ids, 1),
    };
    expectBoxes(camera, { ...buffers, meshes }, 1e-3 + (isPng ? 0.5 / depth.scale : 0));
    if (isPng) expect(readFileSync(depth.output, 'latin1')).toContain(`Depth scale\0${depth.scale}`);
    if (!args.includes('--pose')) continue;
    expect(camera.pose.opencv.flat()).toEqual(POSE.flat().map((value) => expect.closeTo(value, 9)));
    expect(Object.values(camera.intrinsics)).toEqual(
      [70, 60, 20.25, 17, 48, 36].map((value) => expect.closeTo(value, 9)),
    );
  }
});

it('joins the buffers of a picture that is drawn in bands', async () => {
  const intrinsics = { fx: 2500, fy: 2500, cx: 900, cy: 850, width: 1800, height: 1700 };
  const options = {
    intrinsics,
    pose: POSE,
    convention: 'opencv',
    occlusion: false,
    buffers: ['depth', 'normals', 'ids'],
  };
  const files = Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, Buffer.from(text)]));
  const picture = await renderModel('a.obj', { ...options, files });
  expectBoxes({ intrinsics, pose: { opencv: POSE }, projection: [[], [], [], []] }, picture, 1e-3, 997);
});

it('writes nothing if a depth does not fit', async () => {
  const { path, render } = project();
  expect((await render('--buffers', 'depth', '--depth-scale', '1000')).error).toMatch(/lower --depth-scale/);
  expect(readdirSync(path('out'))).toEqual([]);
});

it('replaces its own buffers, and removes those of a longer sequence', async () => {
  const { path, render } = project();
  for (const frames of ['2', '1'])
    await render('--turntable', '--frames', frames, '--buffers', 'ids', '--buffer-format', 'npy');
  expect(readdirSync(path('out')).sort()).toEqual(['a-0000.ids.npy', 'a-0000.png']);
});
