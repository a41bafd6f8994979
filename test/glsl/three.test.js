// three.js draws a scene in Chromium. Its draw calls are replayed in rastra, with its own shaders and uniforms.

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { standardScene } from '../../bench/compile/three-scene.js';
import { createRasterizer } from '../../src/index.js';
import { describeInChromium } from '../support/browser.js';
import { BACKENDS } from './support/run.js';

const SIZE = 128;
const THREE_FOLDER = fileURLToPath(new URL('../../node_modules/three/build', import.meta.url));

/** Runs in the page. Gives the picture and the draws. A depth texture is the string 'shadow map'. */
async function recordThree({ size, sceneCode }) {
  const { THREE } = window;
  const renderer = new THREE.WebGLRenderer({ canvas: new OffscreenCanvas(size, size) });
  renderer.shadowMap.enabled = true;
  const gl = renderer.getContext();
  const describeTexture = ({ image: { width, height, data }, format }) => {
    if (format !== THREE.RGFormat) return { width, height, data: new Uint8Array(data) };
    const halfAt = (i) => (i % 4 < 2 ? THREE.DataUtils.fromHalfFloat(data[2 * (i >> 2) + (i % 4)]) : 0);
    const floats = Float32Array.from({ length: 2 * data.length }, (_, i) => halfAt(i));
    return { width, height, data: floats, format: 'rgba32f', filter: 'bilinear', wrap: 'clamp' };
  };

  const [draws, sourcesOf] = [[], new Map()];
  const { renderBufferDirect } = renderer;
  renderer.renderBufferDirect = (camera, scene, geometry, material, ...rest) => {
    renderBufferDirect.call(renderer, camera, scene, geometry, material, ...rest);
    const { currentProgram, uniforms: given } = renderer.properties.get(material);
    const { program } = currentProgram;
    const [uniforms, textures] = [{}, {}];
    for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); i++) {
      const { name, type } = gl.getActiveUniform(program, i);
      const base = name.replace(/\[0]$/, '');
      if (type === gl.SAMPLER_2D_SHADOW) textures[base] = 'shadow map';
      else if (type === gl.SAMPLER_2D) textures[base] = describeTexture(given[base].value);
      else uniforms[base] = gl.getUniform(program, gl.getUniformLocation(program, name));
    }
    const attributes = Object.entries(geometry.attributes).map(([name, { array, itemSize }]) => [
      name,
      { data: array, size: itemSize },
    ]);
    const [vertex, fragment] = sourcesOf.get(program);
    draws.push({
      sources: { vertex, fragment },
      geometry: { attributes: Object.fromEntries(attributes), indices: geometry.index.array },
      uniforms,
      textures,
      castsShadow: renderer.getRenderTarget() !== null,
      frontFace: gl.getParameter(gl.FRONT_FACE) === gl.CW ? 'cw' : 'ccw',
    });
  };

  gl.linkProgram = (program) => {
    sourcesOf.set(
      program,
      gl.getAttachedShaders(program).map((shader) => gl.getShaderSource(shader)),
    );
    WebGL2RenderingContext.prototype.linkProgram.call(gl, program);
  };
  const { scene, camera } = new Function(`return ${sceneCode}`)()(THREE);
  renderer.render(scene, camera);
  const data = new Uint8Array(4 * size * size);
  for (let y = 0; y < size; y++) gl.readPixels(0, size - 1 - y, size, 1, gl.RGBA, gl.UNSIGNED_BYTE, data, 4 * size * y);
  return { draws, image: { width: size, height: size, data } };
}

async function replay(backend, draws) {
  const r = await createRasterizer({ width: SIZE, height: SIZE, backend, threads: 1 });
  const shadowMap = r.createRenderTarget({ width: 512, height: 512, depth: { filter: 'bilinear' } });
  r.clear({ target: shadowMap });
  r.clear();
  for (const { sources, geometry, uniforms, textures, castsShadow, frontFace } of draws) {
    const samplers = Object.entries(textures).map(([name, texture]) => [
      name,
      texture === 'shadow map' ? [shadowMap.depth] : r.createTexture(texture),
    ]);
    r.draw({
      program: r.createProgram(sources),
      geometry: r.createGeometry(geometry),
      uniforms: { ...uniforms, ...Object.fromEntries(samplers) },
      target: castsShadow ? shadowMap : undefined,
      frontFace,
    });
  }
  const image = r.readPixels();
  r.dispose();
  return image;
}

describeInChromium(
  "three.js's MeshStandardMaterial",
  ({ openPage }) => {
    test('looks as it does in WebGL2, with maps, lights and shadows', async () => {
      const { page } = await openPage();
      await page.route('**/*', (route) => {
        const { pathname } = new URL(route.request().url());
        return route.fulfill(
          pathname === '/' ? { contentType: 'text/html', body: '' } : { path: join(THREE_FOLDER, pathname) },
        );
      });
      await page.goto('http://localhost/');
      await page.addScriptTag({
        type: 'module',
        content: "import * as THREE from '/three.module.js'; window.THREE = THREE;",
      });
      await page.waitForFunction(() => window.THREE);
      const { draws, image } = await page.evaluate(recordThree, { size: SIZE, sceneCode: String(standardScene) });
      expect(draws.map(({ castsShadow }) => castsShadow)).toEqual([true, false, false]);
      expect(new Set(image.data).size).toBeGreaterThan(200);
      for (const backend of BACKENDS) {
        const ours = await replay(backend, draws);
        // SwiftShader snaps vertices more coarsely, which moves a few pixels of each outline.
        const different = ours.data.filter((channel, i) => Math.abs(channel - image.data[i]) > 3);
        expect(different.length / image.data.length, backend).toBeLessThan(0.005);
      }
    });
  },
  { webgl: true },
);
