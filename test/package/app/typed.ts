import { createRasterizer, type Image } from 'rastra';
import { createImage } from 'rastra/2d';
import { pixelHistory } from 'rastra/debug';
import { SceneRenderer } from 'rastra/scene';

const rasterizer = await createRasterizer({ width: 1, height: 1 });
export const images: Image[] = [new SceneRenderer(rasterizer).readPixels(), createImage(1, 1)];
export const count: number = pixelHistory(rasterizer, 0, 0, () => {}).fragments.length;
// @ts-expect-error
createRasterizer({ width: 1, height: 1, backend: 'gpu' });
