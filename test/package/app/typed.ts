import { createRasterizer, type Image } from 'rastra';
import { createImage } from 'rastra/2d';
import { pixelHistory } from 'rastra/debug';
import { SceneRenderer } from 'rastra/scene';
import createContext, { createCanvas, install, WebGLBuffer } from 'rastra/webgl';
import 'rastra/webgl/register';

const rasterizer = await createRasterizer({ width: 1, height: 1 });
export const images: Image[] = [new SceneRenderer(rasterizer).readPixels(), createImage(1, 1)];
export const count: number = pixelHistory(rasterizer, 0, 0, () => {}).fragments.length;
install({ force: true, timeLimit: 5 });
const canvas = createCanvas(1, 1, { threads: 'auto' });
export const isBuffer: boolean = canvas.getContext('webgl2', { depth: false })?.createBuffer() instanceof WebGLBuffer;
createContext(1, 1, { stencil: true }).getExtension('STACKGL_destroy_context').destroy();
images.push(canvas.readPixels());
// @ts-expect-error
createRasterizer({ width: 1, height: 1, backend: 'gpu' });
