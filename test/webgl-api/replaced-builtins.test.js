import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SCRIPT = fileURLToPath(new URL('../../dist/webgl.global.js', import.meta.url));
const PAGE = `
  vm.runInThisContext(fs.readFileSync(process.argv[1], 'utf8'));
  Array.from = (list) => [].slice.call(list);
  const canvas = rastraWebgl.createCanvas(1, 1, { threads: 1 });
  const gl = canvas.getContext('webgl');
  gl.clearColor(0, 1, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  console.log(canvas.readPixels().data.join());`;

test('the classic script works in a page that replaces Array.from', () => {
  expect(execFileSync(process.execPath, ['-e', PAGE, SCRIPT], { encoding: 'utf8' })).toBe('0,255,0,255\n');
});
