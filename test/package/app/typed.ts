import { createRasterizer, type Image } from 'rastra';
import { createImage } from 'rastra/2d';
import { pixelHistory } from 'rastra/debug';
import { createBox, Mesh, PbrMaterial, PerspectiveCamera, type RenderOptions, SceneRenderer } from 'rastra/scene';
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

/** How gl-matrix declares its vectors, quaternions and matrices. */
interface IndexedCollection extends Iterable<number> {
  readonly length: number;
  [index: number]: number;
}
declare const vector: readonly [number, number, number] | IndexedCollection;
declare const numbers: IndexedCollection;
declare function add(out: IndexedCollection, other: IndexedCollection): void;

const material = new PbrMaterial({ color: vector, emissive: vector });
const mesh = new Mesh({ shape: createBox(), material, position: vector, rotation: numbers, matrix: numbers });
mesh.material.roughness = mesh.clone().material.metallic;
mesh.scale = vector;
add(mesh.position, mesh.worldMatrix());
const camera = new PerspectiveCamera().lookAt(vector, vector).orbit({ target: vector, distance: 1, yaw: 0, pitch: 0 });
const options: RenderOptions = { background: '#ffffff', section: { point: vector, normal: vector } };
new SceneRenderer(rasterizer).render(mesh.rotate(vector, 1), camera, options);
// @ts-expect-error
new Mesh({ shape: createBox() }).material.roughness;
// @ts-expect-error
for (const node of mesh.traverse()) if (node instanceof Mesh) node.material.roughness;
