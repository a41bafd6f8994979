// Usage: node on-chromium.js MODEL PICTURE
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { launchChromium, SWIFTSHADER_FLAGS } from '../chromium.js';

const imports = {
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
};
const PAGE = `<script type="importmap">${JSON.stringify({ imports })}</script><canvas></canvas>`;

const [model, picture] = process.argv.slice(2);
const browser = await launchChromium({ args: SWIFTSHADER_FLAGS });
const page = await browser.newPage();
await page.route('**', (route) => {
  const { pathname } = new URL(route.request().url());
  if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: PAGE });
  const path = pathname === '/model.glb' ? model : fileURLToPath(new URL(`../..${pathname}`, import.meta.url));
  return route.fulfill({ path });
});
await page.goto('http://localhost/');
const url = await page.evaluate(async () => {
  const { drawModel, SIZE } = await import('/bench/three/draw.js');
  const canvas = Object.assign(document.querySelector('canvas'), { width: SIZE, height: SIZE });
  await drawModel(canvas, '/model.glb');
  return canvas.toDataURL();
});
writeFileSync(picture, Buffer.from(url.split(',')[1], 'base64'));
await browser.close();
