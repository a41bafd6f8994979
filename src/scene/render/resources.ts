import type { Image } from '../../core/image.js';
import type { Geometry, Program, Rasterizer, Texture } from '../../index.js';
import type { Defines, TextureMap } from '../materials/material.js';
import { defineLines, type Surface, surfaceShaders } from '../materials/surface.js';
import type { Mesh, Shape } from '../mesh/mesh.js';
import { withFlatNormals } from '../mesh/normals.js';
import { withTangents } from '../mesh/tangents.js';
import { remember } from '../remember.js';

/** The rasterizer's objects made from each source, in every variant that has been asked for. */
class Variants<Source, Resource extends { dispose(): void }> {
  #bySource = new Map<Source, Map<string, Resource>>();

  get(source: Source, variant: string, make: () => Resource): Resource {
    const variants = remember(this.#bySource, source, () => new Map());
    return remember(variants, variant, make);
  }

  keepOnly(wanted: (source: Source) => boolean): void {
    for (const [source, variants] of this.#bySource) {
      if (wanted(source)) continue;
      for (const resource of variants.values()) resource.dispose();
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

  constructor(rasterizer: Rasterizer) {
    this.#rasterizer = rasterizer;
  }

  program(source: string, defines: Defines): Program {
    const macros = defineLines(defines);
    return this.#programs.get(source, macros, () => this.#rasterizer.createProgram(surfaceShaders(source, macros)));
  }

  geometry(shape: Shape, { needsNormals, needsTangents }: Surface): Geometry {
    const addNormals = needsNormals && !shape.normals;
    const addTangents = needsTangents && !shape.tangents;
    return this.#geometries.get(shape, `${addNormals} ${addTangents}`, () => {
      const lit = addNormals ? withFlatNormals(shape) : shape;
      const { positions, normals, uvs, colors, tangents, indices } = addTangents ? withTangents(lit) : lit;
      const attributes = {
        position: { data: positions, size: 3 },
        ...(normals && { normal: { data: normals, size: 3 } }),
        ...(uvs && { uv: { data: uvs, size: 2 } }),
        ...(colors && { color: { data: colors, size: 4 } }),
        ...(tangents && { tangent: { data: tangents, size: 4 } }),
      } as const;
      return this.#rasterizer.createGeometry({ attributes, indices });
    });
  }

  texture({ image, filter = 'trilinear', wrapS = 'repeat', wrapT = 'repeat' }: TextureMap, srgb: boolean): Texture {
    const format = srgb ? 'srgba8' : 'rgba8';
    return this.#textures.get(image, `${format} ${filter} ${wrapS} ${wrapT}`, () => {
      const { width, height, data } = image ?? {};
      return this.#rasterizer.createTexture({ width, height, data, format, filter, wrapS, wrapT });
    });
  }

  /** Frees what was uploaded for these meshes. Programs are small, and stay for the next model. */
  release(meshes: Mesh[]): void {
    const shapes = new Set(meshes.map(({ shape }) => shape));
    const images = new Set(meshes.flatMap(({ material }) => Object.values(material).map((value) => value?.image)));
    this.#geometries.keepOnly((shape) => !shapes.has(shape));
    this.#textures.keepOnly((image) => !images.has(image));
  }

  dispose(): void {
    for (const variants of [this.#programs, this.#geometries, this.#textures]) variants.keepOnly(() => false);
  }
}
