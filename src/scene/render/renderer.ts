import { unpremultiply } from '../../core/alpha.js';
import { ArgumentError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import type { Rasterizer } from '../../index.js';
import { type Camera, checkCamera, PerspectiveCamera } from '../camera.js';
import { Light } from '../light.js';
import { alphaModeOf } from '../materials/material.js';
import { describeSurface, type Lighting } from '../materials/surface.js';
import { checkNumbers, type Matrix, mirrors, multiply, normalMatrix } from '../math.js';
import { Mesh, meshesAmong, modeOf } from '../mesh/mesh.js';
import { checkNode, type Placed, placeVisible, type SceneNode } from '../node.js';
import { boxDepths, depthRange } from './depth-range.js';
import { gatherLighting } from './lighting.js';
import type { RenderOptions } from './options.js';
import { Resources } from './resources.js';

/** What all draws of a frame share. */
interface Frame {
  projection: Matrix;
  lighting: Lighting;
}

/** How one draw of a mesh treats alpha, and which faces it leaves out if the material has two sides. */
interface Pass {
  cutoff?: number;
  blend?: boolean;
  cull?: 'front' | 'back';
}

/** An alpha that rounds to 255. */
const SOLID = 254.5 / 255;

/** Draws scenes through a rasterizer, which remains the caller's. */
export class SceneRenderer {
  readonly rasterizer: Rasterizer;
  #resources: Resources;
  #disposed = false;

  constructor(rasterizer: Rasterizer) {
    if (typeof rasterizer?.draw !== 'function') {
      throw new ArgumentError(`a SceneRenderer needs the result of "await createRasterizer(...)", not ${rasterizer}`);
    }
    this.rasterizer = rasterizer;
    this.#resources = new Resources(rasterizer);
  }

  /** Clears the frame and draws a tree of nodes. If neither it nor the camera has a light, the default rig is used. */
  render(scene: SceneNode, camera: Camera, { background = [0, 0, 0, 0] }: RenderOptions = {}): void {
    if (this.#disposed) throw new ArgumentError('this SceneRenderer has been disposed', 'DISPOSED');
    checkNode('scene', scene);
    checkCamera(camera);
    if (background === 'environment') return;
    checkNumbers('background', background, 4);

    const view = camera.viewMatrix();
    const placed = placeVisible(scene, view);
    if (!placed.some(({ node }) => node === camera)) placed.push(...placeVisible(camera, view));
    const meshes = meshesAmong(placed);
    for (const material of new Set(meshes.map(({ node }) => node.material))) material.check();
    const aspect = this.rasterizer.width / this.rasterizer.height;
    const { near, far } = depthRange(meshes, camera, aspect);
    const frame = {
      projection: camera.projectionMatrix(aspect, near, far),
      lighting: gatherLighting(placed, !hasLight(scene) && !hasLight(camera), camera instanceof PerspectiveCamera),
    };

    const [red, green, blue, alpha] = background;
    this.rasterizer.clear({ color: [red * alpha, green * alpha, blue * alpha, alpha] });
    this.#drawInOrder(meshes, frame);
  }

  /** The frame as sRGB with straight alpha, fit for a PNG or an `ImageData`. Refills `image`, if given one. */
  readPixels(image?: Image): Image {
    const pixels = this.rasterizer.readPixels(image);
    unpremultiply(pixels.data);
    return pixels;
  }

  /** Frees the rasterizer's copies of the shapes and images in a tree. They are uploaded again if it is drawn again. */
  release(scene: SceneNode): void {
    checkNode('scene', scene);
    this.#resources.release([...scene.traverse()].filter((node) => node instanceof Mesh));
  }

  /** Frees everything that the renderer made in the rasterizer. */
  dispose(): void {
    this.#resources.dispose();
    this.#disposed = true;
  }

  #drawInOrder(meshes: Placed<Mesh>[], frame: Frame): void {
    const inMode = (mode: string) => meshes.filter(({ node }) => alphaModeOf(node.material) === mode);
    for (const mesh of inMode('opaque')) this.#draw(mesh, frame, {});
    for (const mesh of inMode('mask')) this.#draw(mesh, frame, { cutoff: mesh.node.material.alphaCutoff });

    const blended = inMode('blend').map((mesh) => ({ mesh, depth: boxDepths(mesh).middle }));
    blended.sort((a, b) => b.depth - a.depth);
    // A texture is often solid but for its edges. Those parts go first and write depth, to hide what is behind them in
    // any order; when the mesh is drawn again, they fail the depth test.
    for (const { mesh } of blended) if (mesh.node.material.opacity >= SOLID) this.#draw(mesh, frame, { cutoff: SOLID });
    for (const { mesh } of blended) {
      const { material, shape } = mesh.node;
      // The inside of a closed surface is behind its outside.
      if (material.doubleSided && modeOf(shape) === 'triangles')
        this.#draw(mesh, frame, { blend: true, cull: 'front' });
      this.#draw(mesh, frame, { blend: true, cull: 'back' });
    }
  }

  #draw({ node, matrix }: Placed<Mesh>, frame: Frame, { cutoff, blend = false, cull }: Pass): void {
    const resources = this.#resources;
    const surface = describeSurface(node, frame.lighting);
    const defines = { ...surface.defines, ALPHA_MASK: cutoff !== undefined, ALPHA_BLEND: blend };
    const mirrored = mirrors(matrix);
    this.rasterizer.draw({
      program: resources.program(surface.source, defines),
      geometry: resources.geometry(node.shape, surface),
      uniforms: {
        ...surface.uniforms,
        ...Object.fromEntries(surface.maps.map(({ sampler, map, srgb }) => [sampler, resources.texture(map, srgb)])),
        modelView: matrix,
        modelViewProjection: multiply(frame.projection, matrix),
        normalMatrix: normalMatrix(matrix),
        handedness: mirrored ? -1 : 1,
        alphaCutoff: cutoff ?? 0,
      },
      mode: modeOf(node.shape),
      frontFace: mirrored ? 'cw' : 'ccw',
      cull: cull ?? (node.material.doubleSided ? 'none' : 'back'),
      blend: blend ? 'alpha' : 'none',
      depthWrite: !blend,
    });
  }
}

/** A light that is switched off counts: its scene is meant to be dark. */
function hasLight(root: SceneNode): boolean {
  for (const node of root.traverse()) if (node instanceof Light) return true;
  return false;
}
