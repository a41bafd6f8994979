// The built package, packed and installed where none of the checkout's dependencies can be found.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';

const CHECKOUT = fileURLToPath(new URL('..', import.meta.url));

describe('the installed package', () => {
  let project;
  const run = (command, ...args) => execFileSync(command, args, { cwd: project, encoding: 'utf8', stdio: 'pipe' });
  const write = (name, content) => writeFileSync(join(project, name), content);

  beforeAll(() => {
    project = mkdtempSync(join(tmpdir(), 'rastra-package-'));
    write('package.json', '{ "type": "module" }');
    // Packed from a copy without scripts: `prepare` would rebuild dist/ under the other tests.
    const manifest = JSON.parse(readFileSync(join(CHECKOUT, 'package.json')));
    for (const name of manifest.files) cpSync(join(CHECKOUT, name), join(project, 'copy', name), { recursive: true });
    write('copy/package.json', JSON.stringify({ ...manifest, scripts: {} }));
    const [{ filename }] = JSON.parse(run('npm', 'pack', './copy', '--json'));
    run('npm', 'install', filename, '--offline', '--no-audit');
  });
  afterAll(() => rmSync(project, { recursive: true, force: true }));

  it.each(['wasm', 'js'])('draws a scene on %s, and lets Node end', (backend) => {
    write(
      'draw.js',
      `
      import { createRasterizer } from 'rastra';
      import { Mesh, PerspectiveCamera, PhongMaterial, SceneRenderer } from 'rastra/scene';
      const renderer = new SceneRenderer(await createRasterizer({ width: 1, height: 1, backend: '${backend}' }));
      const shape = { positions: Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0) };
      const material = new PhongMaterial({ color: [0, 1, 0], unlit: true });
      renderer.render(new Mesh({ shape, material }), new PerspectiveCamera({ position: [0, 0, 3] }));
      console.log(renderer.readPixels().data.join());`,
    );
    expect(run(process.execPath, 'draw.js').trim()).toBe('0,255,0,255');
  });

  it('has a command that renders a textured model', () => {
    write('red.png', PNG.sync.write({ width: 1, height: 1, data: Buffer.of(255, 0, 0, 255) }));
    write('card.mtl', 'newmtl red\nKd 1 1 1\nmap_Kd red.png\n');
    write(
      'card.obj',
      'mtllib card.mtl\nusemtl red\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n',
    );
    run(join(project, 'node_modules/.bin/rastra'), 'render', 'card.obj', '-o', 'out.png', '--size', '9x9');
    const { data } = PNG.sync.read(readFileSync(join(project, 'out.png')));
    const [red, ...others] = data.subarray(40 * 4, 41 * 4);
    expect(red).toBeGreaterThan(100);
    expect(others).toEqual([0, 0, 255]);
  });

  it('has declarations that need no other package', () => {
    write(
      'typed.ts',
      `
      import { createRasterizer, type Image } from 'rastra';
      import { SceneRenderer } from 'rastra/scene';
      export const image: Image = new SceneRenderer(await createRasterizer({ width: 1, height: 1 })).readPixels();
      // @ts-expect-error
      createRasterizer({ width: 1, height: 1, backend: 'gpu' });`,
    );
    const tsc = join(CHECKOUT, 'node_modules/.bin/tsc');
    expect(run(tsc, '--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', 'typed.ts')).toBe('');
  });

  it('has the kernel as a file', () => {
    expect(WebAssembly.validate(readFileSync(join(project, 'node_modules/rastra/dist/kernel.wasm')))).toBe(true);
  });
});
