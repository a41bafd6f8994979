// three.js loads and draws the Khronos sample models, and a ball for each material extension, in Chromium,
// under the same camera and punctual lights.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import {
  createSphere,
  DirectionalLight,
  frameCamera,
  loadModel,
  PerspectiveCamera,
  PointLight,
  SceneNode,
  SceneRenderer,
  SpotLight,
} from '../../src/scene/index.js';
import { withTangents } from '../../src/scene/mesh/tangents.js';
import { dataUri, Gltf } from '../formats/gltf/support.js';
import { rgbaPng, toBytes } from '../formats/helpers.js';
import { describeInChromium } from '../support/browser.js';
import { corpusPath, describeWithCorpus } from '../support/corpus.js';

const SIZE = 192;
const LEAST_PSNR = 30;
/** How many dB closer an extension must bring the picture: at 6, the error is halved. */
const LEAST_GAIN = 6;
const GREY = 0.4;
const THREE_FOLDER = fileURLToPath(new URL('../../node_modules/three', import.meta.url));
const LEFT_OUT = /Draco/;
/** With this term, three.js roughens surfaces that curve quickly on screen. glTF's BRDF does not. */
const ROUGHENING = ' += geometryRoughness';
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
      const chunk = THREE.ShaderChunk.lights_physical_fragment.replaceAll(without, '');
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

/** A ball of one material, whose texture 0 has four smooth patterns in its channels, and texture 1 ripples. */
function ballOf({ extensions, ...pbrMetallicRoughness }) {
  const { positions, normals, uvs, tangents, indices } = withTangents(createSphere());
  const gltf = new Gltf(positions);
  Object.assign(gltf.primitive, { indices: gltf.accessor(indices, 'SCALAR'), material: 0 });
  Object.assign(gltf.accessors[0], { min: [-1, -1, -1], max: [1, 1, 1] });
  Object.assign(gltf.primitive.attributes, {
    NORMAL: gltf.accessor(normals, 'VEC3'),
    TANGENT: gltf.accessor(tangents, 'VEC4'),
    TEXCOORD_0: gltf.accessor(uvs, 'VEC2'),
  });
  const wave = (at, count, middle, height) => Math.round(middle + height * Math.sin((Math.PI * count * at) / 32));
  const images = [
    (x, y) => [wave(x, 3, 160, 90), wave(y, 2, 190, 60), wave(x + y, 2, 190, 60), wave(x - y, 3, 180, 70)],
    (x, y) => [wave(x, 6, 128, 40), wave(y, 4, 128, 40), 245, 255],
  ].map((texel) => ({ uri: dataUri(rgbaPng(64, 64, texel)) }));
  const named = Object.fromEntries(Object.entries(extensions).map(([name, each]) => [`KHR_materials_${name}`, each]));
  const base = { baseColorFactor: [0.2, 0.04, 0.02, 1], metallicFactor: 0, roughnessFactor: 0.5 };
  // three.js uses a file's tangents only if the base has a normal map.
  const normalTexture = { ...RIPPLES, scale: 0 };
  const materials = [{ normalTexture, pbrMetallicRoughness: { ...base, ...pbrMetallicRoughness }, extensions: named }];
  return JSON.stringify({
    ...gltf,
    images,
    textures: [{ source: 0 }, { source: 1 }],
    materials,
    extensionsUsed: Object.keys(named),
  });
}

const [PATTERN, RIPPLES] = [{ index: 0 }, { index: 1 }];
const METAL = { metallicFactor: 1, baseColorFactor: [0.4, 0.4, 0.4, 1] };
/** three.js takes a film's colour at the surface's normal and not at the facets'. In a small highlight they agree. */
const GLOSSY = { baseColorFactor: [0.02, 0.02, 0.02, 1], roughnessFactor: 0.3 };
const COAT = { clearcoatFactor: 1, clearcoatRoughnessFactor: 0.3 };
const SHEEN = { sheenColorFactor: [0.3, 0.6, 1], sheenRoughnessFactor: 0.7 };
const FILM = { iridescenceFactor: 1, iridescenceIor: 1.7 };
const BALLS = {
  'specular maps': {
    extensions: {
      specular: { specularColorFactor: [9, 9, 9], specularTexture: PATTERN, specularColorTexture: PATTERN },
    },
  },
  clearcoat: { extensions: { clearcoat: COAT } },
  // Black, since three.js dims the base under a rough coat as under a smooth one, which shows on slopes at the rim.
  'clearcoat maps': {
    baseColorFactor: [0, 0, 0, 1],
    extensions: {
      clearcoat: {
        ...COAT,
        clearcoatRoughnessFactor: 0.6,
        clearcoatTexture: PATTERN,
        clearcoatRoughnessTexture: PATTERN,
        clearcoatNormalTexture: RIPPLES,
      },
    },
  },
  sheen: { extensions: { sheen: SHEEN } },
  'sheen maps': { extensions: { sheen: { ...SHEEN, sheenColorTexture: PATTERN, sheenRoughnessTexture: PATTERN } } },
  iridescence: { ...GLOSSY, extensions: { iridescence: FILM, ior: { ior: 1.2 } } },
  'iridescence maps': {
    ...GLOSSY,
    metallicFactor: 1,
    extensions: { iridescence: { ...FILM, iridescenceTexture: PATTERN, iridescenceThicknessTexture: PATTERN } },
  },
  anisotropy: {
    ...METAL,
    roughnessFactor: 0.3,
    extensions: { anisotropy: { anisotropyStrength: 0.6, anisotropyRotation: 0.5 } },
  },
  'anisotropy map': {
    ...METAL,
    roughnessFactor: 0.3,
    extensions: { anisotropy: { anisotropyStrength: 0.7, anisotropyRotation: 0.5, anisotropyTexture: PATTERN } },
  },
};

describeInChromium(
  'beside three.js',
  ({ browser }) => {
    let page;
    beforeAll(async () => {
      page = await browser().newPage();
      await page.route('http://localhost/**', (route) => {
        const [, top, ...rest] = decodeURIComponent(new URL(route.request().url()).pathname).split('/');
        if (!top) return route.fulfill({ contentType: 'text/html', body: PAGE });
        if (top === 'ball') return route.fulfill({ body: ballOf(BALLS[rest[0]]) });
        return route.fulfill({ path: top === 'three' ? join(THREE_FOLDER, ...rest) : corpusPath(top, ...rest) });
      });
      await page.goto('http://localhost/');
      await page.waitForFunction(() => window.renderer);
    });

    async function theirs(url, setting, without) {
      const drawn = await page.evaluate(drawWithThree, { url, size: SIZE, grey: GREY, without, ...setting });
      return flipped(Buffer.from(drawn, 'base64'));
    }

    test.for(Object.keys(BALLS))(
      'a ball with %s is far closer than one without',
      { timeout: 60_000 },
      async (name, { annotate }) => {
        const { image, setting } = await drawWithRastra(toBytes(ballOf(BALLS[name])));
        const plain = await drawWithRastra(toBytes(ballOf({ ...BALLS[name], extensions: {} })));
        const wanted = await theirs(`/ball/${name}`, setting, ROUGHENING);
        const [decibels, without] = [image, plain.image].map(({ data }) => psnr(data, wanted));
        await annotate(`${decibels.toFixed(1)} dB, and ${without.toFixed(1)} dB without the extension`);
        expect(decibels).toBeGreaterThanOrEqual(Math.max(LEAST_PSNR, without + LEAST_GAIN));
      },
    );

    describeWithCorpus('the Khronos sample models', () => {
      const models = readFileSync(corpusPath('cases.tsv'), 'utf8')
        .split('\n')
        .map((line) => line.split('\t')[0])
        .filter((path) => path.startsWith('khronos/') && !LEFT_OUT.test(path));

      test.for(models)(`%s is within ${LEAST_PSNR} dB`, { timeout: 60_000 }, async (model, { annotate }) => {
        const { image, setting } = await drawWithRastra(corpusPath(model));
        async function compare(without) {
          const decibels = psnr(image.data, await theirs(`/${model}`, setting, without));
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
    });
  },
  { webgl: true },
);
