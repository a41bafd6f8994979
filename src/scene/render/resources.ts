import type { Image } from '../../core/image.js';
import type { ShaderSources } from '../../core/program.js';
import type { Geometry, Program, Rasterizer, Texture } from '../../index.js';
import { type TextureMap, textureKindOf } from '../materials/material.js';
import { isMap, ShaderMaterial } from '../materials/shader.js';
import type { Needs } from '../materials/surface.js';
import type { Mesh, Shape } from '../mesh/mesh.js';
import { withFlatNormals } from '../mesh/normals.js';
import { shapesOf } from '../mesh/pose.js';
import { withTangents } from '../mesh/tangents.js';
import { remember } from '../remember.js';

/** The rasterizer's objects made from each source, in every variant that has been asked for. */
class Variants<Source, Resource extends { dispose(): void }> {
  #bySource = new Map<Source, Map<string | number, Resource>>();

  get(source: Source, variant: string | number, make: () => Resource): Resource {
    const variants = remember(this.#bySource, source, () => new Map());
    return remember(variants, variant, make);
  }

  free(sources: Iterable<Source> = this.#bySource.keys()): void {
    for (const source of sources) {
      for (const resource of this.#bySource.get(source)?.values() ?? []) resource.dispose();
      this.#bySource.delete(source);
    }
  }
}

/** Uploads each shape and image, and compiles each shader, the first time that it is drawn. */
export class Resources {
  #rasterizer: Rasterizer;
  #programs = new Variants<string, Program>();
  #geometries = new Variants<Shape, Geometry>();
  #textures = new Variants<Image, Texture>();
  #revisions = new WeakMap<Shape, number>();

  constructor(rasterizer: Rasterizer) {
    this.#rasterizer = rasterizer;
  }

  /** `source` and `variant` together tell it from all others. */
  program(source: string, variant: string, shaders: () => ShaderSources): Program {
    return this.#programs.get(source, variant, () => this.#rasterizer.createProgram(shaders()));
  }

  geometry(shape: Shape, needs: Needs): Geometry {
    if (shape.revision !== undefined && shape.revision !== this.#revisions.get(shape)) {
      this.#geometries.free([shape]);
      this.#revisions.set(shape, shape.revision);
    }
    const addNormals = needs.normals && !shape.normals;
    const tangentSet = shape.tangents ? undefined : needs.tangents;
    return this.#geometries.get(shape, (tangentSet ?? 2) * 2 + Number(addNormals), () => {
      const lit = addNormals ? withFlatNormals(shape) : shape;
      return this.#upload(tangentSet === undefined ? lit : withTangentsAlong(lit, tangentSet));
    });
  }

  texture(map: TextureMap, srgb: boolean): Texture {
    const { image, filter = 'trilinear', magFilter, minFilter, mipFilter, wrapS = 'repeat', wrapT = 'repeat' } = map;
    const options = {
      format: srgb ? 'srgba8' : 'rgba8',
      filter,
      magFilter,
      minFilter,
      mipFilter,
      wrapS,
      wrapT,
    } as const;
    return this.#textures.get(image, textureKindOf(map, srgb), () => {
      const { width, height, data } = image;
      return this.#rasterizer.createTexture({ width, height, data, ...options });
    });
  }

  /** Frees what was uploaded for these meshes. Programs are small, and stay for the next model. */
  release(meshes: Mesh[]): void {
    this.#geometries.free(meshes.flatMap(shapesOf));
    for (const material of new Set(meshes.map((mesh) => mesh.material))) {
      const values = Object.values(material instanceof ShaderMaterial ? material.uniforms : material);
      this.#textures.free(values.filter(isMap).map(({ image }) => image));
    }
  }

  dispose(): void {
    for (const variants of [this.#programs, this.#geometries, this.#textures]) variants.free();
  }

  #upload({ positions, normals, uvs, uvs1, colors, tangents, indices }: Shape): Geometry {
    const attributes = {
      position: { data: positions, size: 3 },
      ...(normals && { normal: { data: normals, size: 3 } }),
      ...(uvs && { uv: { data: uvs, size: 2 } }),
      ...(uvs1 && { uv1: { data: uvs1, size: 2 } }),
      ...(colors && { color: { data: colors, size: 4 } }),
      ...(tangents && { tangent: { data: tangents, size: 4 } }),
    } as const;
    return this.#rasterizer.createGeometry({ attributes, indices });
  }
}

function withTangentsAlong(shape: Shape, uvSet: number): Shape {
  const swapped = ({ uvs, uvs1, ...rest }: Shape): Shape => ({ ...rest, uvs: uvs1, uvs1: uvs });
  return uvSet === 0 ? withTangents(shape) : swapped(withTangents(swapped(shape)));
}
