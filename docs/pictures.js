// `npm run pictures`: draws the manual's pictures with the built package.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRasterizer } from 'rastra';
import { createImage } from 'rastra/2d';
import { decodeImage, encodePng, frameCamera, PerspectiveCamera, SceneRenderer } from 'rastra/scene';
import { runnerImport } from 'vite';
import { ROOT, readPage } from '../test/docs/manual.js';

const BACKGROUND = [13, 18, 31, 255];
const PANEL = 256;

/** The demo's default scene. */
async function drawHero() {
  const { module } = await runnerImport(join(ROOT, 'demo/viewer/showpiece/index.ts'), {
    resolve: { external: ['rastra'] },
  });
  const [width, height] = [1280, 400];
  const scene = module.createShowpiece();
  const camera = new PerspectiveCamera({ fov: 20 });
  frameCamera(camera, scene, { aspect: width / height, yaw: 0, pitch: 8, margin: 0.05 });
  const renderer = new SceneRenderer(await createRasterizer({ width, height, samples: 4 }));
  renderer.render(scene, camera, { occlusion: true, background: BACKGROUND.map((byte) => byte / 255) });
  return renderer.readPixels();
}

/** What the tutorial's own code saves, side by side, with small pictures magnified. */
async function drawTutorial() {
  // Inside the package, so that its imports resolve.
  const folder = join(ROOT, 'build/tutorial');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const input = readPage('docs/tutorial.md')
    .blocks.map(({ code }) => code)
    .join('\n');
  execFileSync(process.execPath, ['--input-type=module'], { cwd: folder, input });

  const names = readdirSync(folder).sort();
  const strip = createImage(PANEL * names.length, PANEL);
  for (const [index, name] of names.entries()) {
    const { width, data } = await decodeImage(readFileSync(join(folder, name)));
    const texel = (place) => Math.floor((place * width) / PANEL);
    for (let y = 0; y < PANEL; y++) {
      for (let x = 0; x < PANEL; x++) {
        const at = 4 * (texel(y) * width + texel(x));
        strip.data.set(
          data[at + 3] ? data.subarray(at, at + 4) : BACKGROUND,
          4 * (y * strip.width + index * PANEL + x),
        );
      }
    }
  }
  return strip;
}

writeFileSync(join(ROOT, 'docs/hero.png'), await encodePng(await drawHero()));
writeFileSync(join(ROOT, 'docs/tutorial.png'), await encodePng(await drawTutorial()));
