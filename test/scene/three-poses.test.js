// three.js loads and animates the same files, and must put the vertices in the same places.

import { readdir, readFile } from 'node:fs/promises';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, it, onTestFinished, vi } from 'vitest';
import { posesOf } from '../../src/scene/hull.js';
import { loadModel } from '../../src/scene/index.js';
import { transformPoint } from '../../src/scene/math.js';
import { corpusPath, describeWithCorpus } from '../support/corpus.js';

async function findModel(name) {
  const files = await readdir(corpusPath('khronos', name), { recursive: true });
  return corpusPath(
    'khronos',
    name,
    files.find((file) => file.endsWith('.glb')) ?? files.find((file) => file.endsWith('.gltf')),
  );
}

/** In Node, three can read neither files nor images: it is given its buffers inline, and no textures. */
async function loadInThree(path) {
  vi.stubGlobal('ProgressEvent', class {});
  onTestFinished(() => vi.unstubAllGlobals());
  const loader = new GLTFLoader().register(() => ({ name: 'no textures', loadTexture: async () => null }));
  const bytes = await readFile(path);
  if (path.endsWith('.glb')) return loader.parseAsync(new Uint8Array(bytes).buffer, '');
  const json = JSON.parse(bytes);
  for (const buffer of json.buffers.filter(({ uri }) => !uri.startsWith('data:'))) {
    buffer.uri = `data:;base64,${await readFile(path.replace(/[^/\\]*$/, buffer.uri), 'base64')}`;
  }
  return loader.parseAsync(JSON.stringify(json), '');
}

function cornersInThree(scene) {
  const corners = [];
  scene.updateMatrixWorld(true);
  scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { index, attributes } = mesh.geometry;
    for (const vertex of index?.array ?? Array(attributes.position.count).keys()) {
      corners.push(...mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3())));
    }
  });
  return corners;
}

function cornersOf(root) {
  const [meshes] = posesOf(root)();
  return meshes.flatMap(({ shape: { positions, indices }, matrix }) =>
    [...(indices ?? Array(positions.length / 3).keys())].flatMap((vertex) =>
      transformPoint(matrix, positions.subarray(vertex * 3, vertex * 3 + 3)),
    ),
  );
}

function expectAlike(ours, theirs) {
  const size = theirs.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  expect(ours).toHaveLength(theirs.length);
  expect(ours.reduce((most, value, at) => Math.max(most, Math.abs(value - theirs[at])), 0)).toBeLessThan(size * 1e-4);
}

describeWithCorpus('poses beside three.js', () => {
  const names = [
    'Fox',
    'RiggedFigure',
    'SimpleSkin',
    'AnimatedMorphCube',
    'MorphPrimitivesTest',
    'InterpolationTest',
    'CesiumMilkTruck',
  ];
  it.each(names)('%s, at rest and through each animation', async (name) => {
    const path = await findModel(name);
    const [model, { scene, animations }] = [await loadModel(path), await loadInThree(path)];
    const rest = cornersInThree(scene);
    expectAlike(cornersOf(model.root), rest);
    expect(model.animations.map(({ duration }) => duration)).toEqual(animations.map(({ duration }) => duration));

    const mixer = new AnimationMixer(scene);
    for (const [animation, clip] of animations.entries()) {
      for (const share of [0, 0.13, 0.61, 1.5]) {
        mixer.stopAllAction().clipAction(clip).setLoop(LoopOnce).play().clampWhenFinished = true;
        mixer.update(share * clip.duration);
        model.pose({ animation, time: share * clip.duration });
        expectAlike(cornersOf(model.root), cornersInThree(scene));
      }
    }
    model.rest();
    expectAlike(cornersOf(model.root), rest);
  });
});
