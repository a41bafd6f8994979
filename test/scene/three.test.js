// three.js loads and draws the Khronos sample models in Chromium, under the same camera and punctual lights.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import {
  DirectionalLight,
  frameCamera,
  loadModel,
  PerspectiveCamera,
  PointLight,
  SceneNode,
  SceneRenderer,
  SpotLight,
} from '../../src/scene/index.js';
import { describeInChromium } from '../support/browser.js';
import { corpusPath, describeWithCorpus } from '../support/corpus.js';

const SIZE = 192;
const LEAST_PSNR = 30;
const GREY = 0.4;
const THREE_FOLDER = fileURLToPath(new URL('../../node_modules/three', import.meta.url));
/** Its sheen is not a core material. */
const LEFT_OUT = /GlamVelvetSofa|Draco/;
/** With this line, three.js roughens surfaces that curve quickly on screen. glTF's BRDF does not. */
const ROUGHENING = 'material.roughness += geometryRoughness;';
const PAGE = `<script type="importmap">{ "imports": { "three": "/three/build/three.module.js" } }</script>
<script type="module">
  import * as THREE from 'three';
  import { GLTFLoader } from '/three/examples/jsm/loaders/GLTFLoader.js';
  const renderer = new THREE.WebGLRenderer({ canvas: new OffscreenCanvas(${SIZE}, ${SIZE}), antialias: true });
  Object.assign(window, { THREE, GLTFLoader, renderer });
</script>`;

/** Runs in the page. Gives the picture's bytes, bottom row first. */
async function drawWithThree({ url, size, grey, without, scale, eye, target, distance, lights }) {
  const { THREE, GLTFLoader, renderer } = window;
  const scene = new THREE.Scene().add((await new GLTFLoader().loadAsync(url)).scene);
  scene.children[0].scale.setScalar(scale);
  scene.background = new THREE.Color().setRGB(grey, grey, grey, THREE.SRGBColorSpace);
  scene.traverse(({ material }) => {
    if (!material) return;
    // glTF leaves the size of points open, and has unlit colours shown as they are.
    if (material.isPointsMaterial) material.size = 3;
    material.toneMapped = Boolean(material.isMeshStandardMaterial);
    if (!without) return;
    material.onBeforeCompile = (shader) => {
      const chunk = THREE.ShaderChunk.lights_physical_fragment.replace(without, '');
      shader.fragmentShader = shader.fragmentShader.replace('#include <lights_physical_fragment>', chunk);
    };
  });
  for (const { kind, position, color, intensity, innerAngle, outerAngle } of lights) {
    const light = new THREE[kind](new THREE.Color(...color), Math.PI * intensity);
    light.position.set(...position);
    light.target?.position.set(...target);
    light.target?.updateMatrixWorld();
    if (outerAngle)
      Object.assign(light, { angle: (outerAngle * Math.PI) / 180, penumbra: 1 - innerAngle / outerAngle });
    scene.add(light);
  }
  const camera = new THREE.PerspectiveCamera(45, 1, distance / 10, distance * 4);
  camera.position.set(...eye);
  camera.lookAt(...target);
  renderer.toneMapping = THREE.NeutralToneMapping;
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const bytes = new Uint8Array(size * size * 4);
  gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

function lightsAround({ target, distance }) {
  const at = (...offset) => target.map((value, axis) => value + offset[axis] * distance);
  const power = distance * distance;
  return [
    { kind: 'DirectionalLight', position: at(-0.3, 0.8, 0.9), color: [1, 0.96, 0.9], intensity: 0.7 },
    { kind: 'PointLight', position: at(1, 0.1, 0.4), color: [0.7, 0.8, 1], intensity: 0.4 * power },
    // glTF and three.js fade a cone's rim by different curves, so the model stands inside it.
    {
      kind: 'SpotLight',
      position: at(0.3, 1.2, -0.2),
      color: [1, 0.8, 0.6],
      intensity: 0.5 * power,
      innerAngle: 40,
      outerAngle: 50,
    },
  ];
}

async function drawWithRastra(path) {
  const rasterizer = await createRasterizer({ width: SIZE, height: SIZE, samples: 4 });
  const { root } = await loadModel(path);
  const camera = new PerspectiveCamera();
  // three.js caps the light of a bulb within 10 cm, and some models are smaller than that.
  const scale = 1 / Math.min(1, frameCamera(camera, root).distance);
  root.scale = [scale, scale, scale];
  const { target, distance } = frameCamera(camera, root, { yaw: 25, pitch: 20 });
  const lights = lightsAround({ target, distance });
  const kinds = { DirectionalLight, PointLight, SpotLight };
  const scene = new SceneNode().add(root, ...lights.map((light) => new kinds[light.kind](light).lookAt(target)));
  const renderer = new SceneRenderer(rasterizer);
  renderer.render(scene, camera, { background: [GREY, GREY, GREY, 1] });
  const image = renderer.readPixels();
  rasterizer.dispose();
  return { image, setting: { scale, eye: camera.position, target, distance, lights } };
}

function flipped(bytes) {
  const data = new Uint8ClampedArray(bytes.length);
  for (let y = 0; y < SIZE; y++) data.set(bytes.subarray(y * SIZE * 4, (y + 1) * SIZE * 4), (SIZE - 1 - y) * SIZE * 4);
  return data;
}

function psnr(ours, theirs) {
  const squares = ours.reduce((sum, value, at) => (at % 4 === 3 ? sum : sum + (value - theirs[at]) ** 2), 0);
  return 10 * Math.log10((255 * 255 * 3 * SIZE * SIZE) / squares);
}

describeWithCorpus('the Khronos sample models', () => {
  const models = readFileSync(corpusPath('cases.tsv'), 'utf8')
    .split('\n')
    .map((line) => line.split('\t')[0])
    .filter((path) => path.startsWith('khronos/') && !LEFT_OUT.test(path));

  describeInChromium(
    'beside three.js',
    ({ browser }) => {
      let page;
      beforeAll(async () => {
        page = await browser().newPage();
        await page.route('http://localhost/**', (route) => {
          const [, top, ...rest] = decodeURIComponent(new URL(route.request().url()).pathname).split('/');
          if (!top) return route.fulfill({ contentType: 'text/html', body: PAGE });
          return route.fulfill({ path: top === 'three' ? join(THREE_FOLDER, ...rest) : corpusPath(top, ...rest) });
        });
        await page.goto('http://localhost/');
        await page.waitForFunction(() => window.renderer);
      });

      test.for(models)(`%s is within ${LEAST_PSNR} dB`, { timeout: 60_000 }, async (model, { annotate }) => {
        const { image, setting } = await drawWithRastra(corpusPath(model));
        async function compare(without) {
          const drawn = await page.evaluate(drawWithThree, {
            url: `/${model}`,
            size: SIZE,
            grey: GREY,
            without,
            ...setting,
          });
          const decibels = psnr(image.data, flipped(Buffer.from(drawn, 'base64')));
          await annotate(`${decibels.toFixed(1)} dB${without ? " without three.js's roughening" : ''}`);
          return decibels;
        }
        const stock = await compare();
        const decibels = stock >= LEAST_PSNR ? stock : await compare(ROUGHENING);
        expect(
          psnr(
            image.data,
            image.data.map(() => 255 * GREY),
          ),
          'against an empty picture',
        ).toBeLessThan(LEAST_PSNR);
        expect(decibels).toBeGreaterThanOrEqual(LEAST_PSNR);
      });
    },
    { webgl: true },
  );
});
