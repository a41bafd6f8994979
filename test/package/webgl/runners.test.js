import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CHECKOUT, tool } from '../project.js';
import { useWebglProject } from './project.js';

const project = useWebglProject('vitest', 'jest-environment-jsdom');
const MODELS = ['images/png-palette.glb', 'images/jpeg-progressive.glb', 'gltf/draco.glb'];
const setupFiles = ['rastra/webgl/register'];

it.each(['node', 'jsdom'])("loads every entry, and draws, in Jest's %s environment", async (testEnvironment) => {
  project.write('models.json', JSON.stringify(MODELS.map((model) => join(CHECKOUT, 'test/cases', model))));
  const config = JSON.stringify({ setupFiles, testEnvironment, testRegex: 'by-jest' });
  const { stderr } = await project.run(tool('jest'), '--config', config, '--no-cache', '--no-watchman');
  expect(stderr).toContain('4 passed, 4 total');
});

it.each(['jsdom', 'happy-dom'])('draws in Vitest with %s', async (environment) => {
  const test = { setupFiles, environment, include: ['by-vitest.js'] };
  project.write('vitest.config.js', `export default ${JSON.stringify({ test })};`);
  const { stdout, stderr } = await project.run(tool('vitest'), 'run');
  expect([stdout, stderr]).toEqual([expect.stringContaining('2 passed (2)'), '']);
});
