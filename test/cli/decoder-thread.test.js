// Needs dist/, as only the built command has a thread to decode on.
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { texturedGlb } from '../../bench/thumbnail/textured-glb.js';
import { renderModel } from '../../src/scene/index.js';

test('large images, one of them damaged, give the same picture and warning as on one thread', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'rastra-decoder-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const glb = Buffer.from(await texturedGlb(3));
  const lastScan = glb.lastIndexOf(Buffer.of(0xff, 0xda));
  glb.set([0xff, 0xd9], lastScan + 1000);
  const [model, output] = [join(folder, 'model.glb'), join(folder, 'out.png')];
  await writeFile(model, glb);

  const args = ['dist/cli.js', 'render', model, '-o', output, '--size', '128', '--json'];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  const expected = await renderModel(model, { width: 128, height: 128 });
  expect(expected.warnings).toEqual([expect.stringMatching(/damaged or truncated/)]);
  expect(JSON.parse(stdout).warnings).toEqual(expected.warnings);
  expect(PNG.sync.read(await readFile(output)).data.equals(Buffer.from(expected.data))).toBe(true);
});
