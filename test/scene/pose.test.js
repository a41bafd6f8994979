import { expect, it } from 'vitest';
import { posesOf } from '../../src/scene/hull.js';
import { boundsOf, Mesh, PhongMaterial, SceneNode } from '../../src/scene/index.js';
import { newMatrix, transformPoint, translation } from '../../src/scene/math.js';
import { createStage, expectNear, group, SQUARE } from './support.js';

const perVertex = (...values) => new Float32Array(Array(4).fill(values).flat());
const boundTo = (joints, weights, shape = SQUARE) => ({
  ...shape,
  joints: Uint16Array.from(perVertex(...joints)),
  weights: perVertex(...weights),
});
const placedIn = (scene) => [...posesOf(scene)()][0];
const lowCorner = (scene) => boundsOf(scene).min;
const unlit = () => new PhongMaterial({ unlit: true });

it("blends any number of joints, whatever the weights add up to, and ignores the mesh's own transform", () => {
  const joints = Array.from({ length: 300 }, (_, x) => new SceneNode({ position: [x, 0, 0] }));
  const shape = boundTo([1, 2, 3, 4, 5, 299], [1, 1, 1, 1, 1, 5]);
  const mesh = new Mesh({ shape, skin: { joints }, position: [0, 50, 0], scale: [0, 0, 0] });
  expectNear(lowCorner(group(mesh, ...joints)), [(15 + 5 * 299) / 10 - 1, -1, 0], 1e-4);
});

it('morphs, then applies the inverse bind matrix, then the joint, however far off that is', () => {
  const joint = new SceneNode({ position: [5e6, 0, 0], scale: [0.01, 1, 1] });
  const morphTargets = [{ positions: perVertex(8, 0, 0) }, { positions: perVertex(0, 4, 0) }];
  const skin = { joints: [joint], inverseBindMatrices: translation([1, 0, 0]) };
  const mesh = new Mesh({ shape: { ...boundTo([0], [1]), morphTargets }, skin, morphWeights: [0.5, -1] });
  expectNear(lowCorner(mesh), [5e6 + 0.04, -5, 0]);
});

it('keeps a vertex with no weight with its first joint', () => {
  const joints = [new SceneNode(), new SceneNode({ position: [0, 0, 3] })];
  expectNear(lowCorner(new Mesh({ shape: boundTo([1, 0], [0, 0]), skin: { joints } })), [-1, -1, 3]);
});

it('keeps normals at right angles to a stretched surface, and tangents in it', () => {
  const joint = new SceneNode({ scale: [3, 1, -1], matrix: new SceneNode().rotate([0, 1, 0], 45).localMatrix() });
  const shape = boundTo([0], [1], { ...SQUARE, tangents: perVertex(1, 0, 0, 1) });
  const [{ shape: posed }] = placedIn(new Mesh({ shape, skin: { joints: [joint] } }));
  const tenth = Math.sqrt(0.1);
  expectNear(posed.normals, [tenth, 0, -3 * tenth]);
  expectNear(posed.tangents, [3 * tenth, 0, tenth, -1]);
});

it('keeps morphed colours between 0 and 1', () => {
  const shape = {
    ...SQUARE,
    colors: perVertex(0.5, 0.5, 0.5, 1),
    morphTargets: [{ colors: perVertex(1, -1, 0.125, 1) }],
  };
  expectNear(placedIn(new Mesh({ shape, morphWeights: [2] }))[0].shape.colors.slice(0, 4), [1, 0, 0.75, 1]);
});

it('poses again only after a change, into the same arrays', () => {
  const mesh = new Mesh({ shape: { ...SQUARE, morphTargets: [{ uvs: perVertex(1, 2) }] }, morphWeights: [1] });
  const { shape } = placedIn(mesh)[0];
  const { revision, uvs } = shape;
  expect(placedIn(mesh)[0].shape.revision).toBe(revision);
  mesh.morphWeights = [2];
  expect(placedIn(mesh)[0].shape).toBe(shape);
  expect([shape.revision, uvs[0], uvs[1], SQUARE.uvs[0]]).toEqual([revision + 1, 2, 5, 0]);
  expect(shape.positions).toBe(SQUARE.positions);
});

it("applies an instance before the mesh's transform, with or without a skin", () => {
  const instances = new Float32Array([...newMatrix(), ...translation([3, 0, 0])]);
  const joint = new SceneNode({ position: [0, 1, 0] });
  const plain = new Mesh({ shape: SQUARE, instances, position: [0, 1, 0] });
  const skinned = new Mesh({ shape: boundTo([0], [1]), skin: { joints: [joint] }, instances });
  for (const scene of [group(plain), group(skinned, joint)]) {
    scene.scale = [2, 2, 2];
    const corners = placedIn(scene).flatMap(({ shape, matrix }) => transformPoint(matrix, shape.positions.slice(0, 3)));
    expectNear(corners, [-2, 0, 0, 4, 0, 0]);
  }
});

it.each(['wasm', 'js'])('draws each new pose, and the front of what is mirrored (%s)', async (backend) => {
  const { draw } = await createStage(backend);
  const alphas = (scene) => [2, 13].map((x) => draw(scene)(x)[3]);
  const joint = new SceneNode({ position: [1, 0, 0] });
  const mesh = new Mesh({
    shape: boundTo([0], [1]),
    skin: { joints: [joint], inverseBindMatrices: translation([0.1, 0, 0]) },
    material: unlit(),
  });
  expect(alphas(mesh)).toEqual([0, 255]);
  Object.assign(joint, { position: [0, 0, 0], matrix: translation([1, 0, 0]), scale: [-1, 1, 1] });
  expect(alphas(mesh)).toEqual([255, 0]);
  joint.scale = [1, 1, 1];
  expect(alphas(mesh)).toEqual([0, 255]);

  const copies = [-1, 1].flatMap((side) =>
    new SceneNode({ position: [side, 0, 0], scale: [side / 2, 1, 1] }).localMatrix(),
  );
  expect(alphas(new Mesh({ shape: SQUARE, instances: copies, material: unlit() }))).toEqual([255, 255]);
});

it('names what is wrong with a skin, a morph target or an instance', () => {
  const measure = (options) => () => boundsOf(new Mesh({ name: 'arm', shape: SQUARE, ...options }));
  const joints = [new SceneNode()];
  expect(measure({ shape: boundTo([7], [1]), skin: { joints } })).toThrow(/"arm" uses joint 7.*1 joints/);
  expect(measure({ shape: boundTo([0], [1, 0]) })).toThrow(/joints and weights.*4 and 8/);
  expect(measure({ shape: boundTo([0], [1]), skin: { joints, inverseBindMatrices: [1] } })).toThrow(/16 numbers/);
  expect(measure({ shape: { ...SQUARE, morphTargets: [{ positions: perVertex(1) }] } })).toThrow(/target 0.*12.*4/);
  expect(measure({ instances: [1, 2, 3] })).toThrow(/instances.*not 3/);
  expect(measure({ instances: Array(16).fill(Number.NaN) })).toThrow(/instance 0.*finite/);
});
