import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CHECKOUT, tool } from '../project.js';
import { recipe, useWebglProject } from './project.js';

const project = useWebglProject('vitest', 'jest-environment-jsdom');
const MODELS = ['images/png-palette.glb', 'images/jpeg-progressive.glb', 'gltf/draco.glb'];

it.each(['node', 'jsdom'])("loads every entry, and draws, in Jest's %s environment", async (testEnvironment) => {
  project.write('models.json', JSON.stringify(MODELS.map((model) => join(CHECKOUT, 'test/cases', model))));
  project.write('package.json', recipe('jest'));
  project.write('jest.test.js', `${recipe('test')}require('./by-jest.cjs');`);
  const { stderr } = await project.run(tool('jest'), 'jest.test.js', '--env', testEnvironment, '--no-watchman');
  expect(stderr).toContain('5 passed, 5 total');
});

it.each(['jsdom', 'happy-dom'])('draws in Vitest with %s', async (environment) => {
  project.write('package.json', '{ "type": "module" }');
  project.write('vitest.config.js', recipe('vitest').replace('jsdom', environment));
  project.write(
    'vite.test.js',
    `import testCanvases from './dom.cjs';${recipe('test')}testCanvases({ test, expect });`,
  );
  const { stdout, stderr } = await project.run(tool('vitest'), 'run', 'vite.test.js');
  expect([stdout, stderr]).toEqual([expect.stringContaining('3 passed (3)'), '']);
});
