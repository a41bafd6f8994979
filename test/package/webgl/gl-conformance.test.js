// The Khronos suite of 2015 as the npm package gl-conformance has it, through headless-gl's call. Needs dist/.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CHECKOUT } from '../project.js';
import { useWebglProject } from './project.js';

const project = useWebglProject('gl-conformance', 'tape');

/** The other groups test the compiler at length, or need a page. */
const GROUPS = /^(attribs|buffers|misc|programs|reading|renderbuffers|rendering|state|textures|uniforms)_/;

const LEFT_OUT = {
  'takes null for an argument, which is now a TypeError':
    'buffer-data-array-buffer bad-arguments-test error-reporting null-object-behaviour get-active-test gl-object-get-calls',
  'expects what later versions of the suite changed':
    'invalid-passed-params object-deletion-behaviour webgl-specific program-test',
  'expects a number to be an instance of Number': 'gl-get-calls',
  'takes seconds':
    'buffer-data-array-buffer-delete read-pixels-test many-draw-calls texture-size-limit out-of-bounds-uniform-array-access',
};

it('passes the sound cases of gl-conformance', async () => {
  const leftOut = Object.values(LEFT_OUT).join(' ').split(' ');
  const cases = readdirSync(join(CHECKOUT, 'node_modules/gl-conformance/node-test'))
    .map((file) => file.replace(/\.js$/, ''))
    .filter((name) => GROUPS.test(name) && !leftOut.includes(name.replace(GROUPS, '')));
  const { failures, passes } = JSON.parse((await project.run(process.execPath, 'gl-conformance.cjs', ...cases)).stdout);
  expect(failures).toEqual({});
  expect(passes).toBeGreaterThan(10 * cases.length);
});
