import { expect, it } from 'vitest';
import { PerspectiveCamera, SceneNode } from '../../src/scene/index.js';
import { transformPoint } from '../../src/scene/math.js';
import { expectNear } from './support.js';

it('applies matrix, scale, rotation and position, then the parent, in float64', () => {
  const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1];
  const child = new SceneNode({ matrix, scale: [2, 1, 1], position: [0.001, 0, 0] }).rotate([0, 0, 1], 90);
  new SceneNode({ position: [5e6, 0, 0] }).add(child);
  expectNear(transformPoint(child.worldMatrix(), [1, 0, 0]), [5000000.001, 4, 0]);
});

it('keeps a tree a tree', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => new SceneNode({ name }));
  a.add(b.add(c));
  expect(() => c.add(a)).toThrow(/"a" cannot be added below itself/);
  a.add(c);
  expect(b.children).toEqual([]);
  expect([...a.traverse()].map(({ name }) => name)).toEqual(['a', 'b', 'c']);
});

it.each([
  [0, 0],
  [35, 22],
  [-170, -60],
  [0, 90],
  [0, -90],
])('looks at a target as it orbits it at %i°, %i°', (yaw, pitch) => {
  const target = [1, 2, 3];
  const orbiting = new PerspectiveCamera().orbit({ target, distance: 4, yaw, pitch });
  expectNear(transformPoint(orbiting.viewMatrix(), target), [0, 0, -4]);
  expectNear([orbiting.position[1]], [2 + 4 * Math.sin((pitch * Math.PI) / 180)]);
  expectNear(new PerspectiveCamera({ position: orbiting.position }).lookAt(target).viewMatrix(), orbiting.viewMatrix());
});
