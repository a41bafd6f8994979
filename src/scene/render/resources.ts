import type { RastraError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import type { ShaderSources } from '../../core/program.js';
import type { Geometry, Program, Rasterizer, Texture } from '../../index.js';
import { samplingOf, type TextureMap, textureKindOf } from '../materials/material.js';
import { isMap, ShaderMaterial } from '../materials/shader.js';
import type { Needs } from '../materials/surface.js';
import type { Mesh, Shape } from '../mesh/mesh.js';
import { withFlatNormals } from '../mesh/normals.js';
import { shapesOf } from '../mesh/pose.js';
import { withTangents } from '../mesh/tangents.js';
import { type Batch, InstanceBuffer } from './batches.js';
import { Cache } from './cache.js';

/** With the engine's machine code for it, on each thread. */
const PROGRAM_BYTES = 128 * 1024;
/** The objects around a geometry's or a texture's data. */
const HANDLE_BYTES = 4096;
/** In an image, and in its texture at most. */
const PIXEL_BYTES = 4 + 11;

export const NO_NEEDS: Needs = { normals: false, tangents: undefined };

const bytesOfImage = ({ width, height }: Image) => HANDLE_BYTES + PIXEL_BYTES * width * height;
const bytesOfShape = (shape: Shape) =>
  Object.values(shape).reduce((sum: number, array) => sum + 2 * (array?.byteLength ?? 0), HANDLE_BYTES);

/** Uploads each shape and image, and compiles each shader, when it is drawn. What it gives lasts until `endFrame`. */
export class Resources {
  readonly #rasterizer: Rasterizer;
  readonly #programs = new Cache<string, Program>(() => PROGRAM_BYTES);
  readonly #geometries = new Cache<Shape, Geometry>(bytesOfShape);
  readonly #batched = new Cache<Shape, Geometry>(bytesOfShape);
  readonly #textures = new Cache<Image, Texture>(bytesOfImage);
  readonly #caches = [this.#programs, this.#geometries, this.#batched, this.#textures];
  #instances: InstanceBuffer | undefined;

  constructor(rasterizer: Rasterizer) {
    this.#rasterizer = rasterizer;
  }

  /** `source` and `variant` together tell it from all others. */
  program(source: string, variant: string, shaders: () => ShaderSources): Program {
    const known = this.#programs.find(source, variant);
    if (known) return known;
    const program = this.#makeRoomFor(() => this.#rasterizer.createProgram(shaders()));
    return this.#programs.add(source, variant, program);
  }

  /** For the next draw only, which may repeat each copy of a batch. */
  geometry({ shape, copies }: Batch, needs: Needs, repeats = 1): Geometry {
    if (!copies) return this.#geometry(this.#geometries, shape, needs, 0);
    this.#instances ??= this.#makeRoomFor(() => new InstanceBuffer(this.#rasterizer));
    this.#instances.fill(copies);
    return this.#geometry(this.#batched, shape, needs, repeats);
  }

  #geometry(cache: Cache<Shape, Geometry>, shape: Shape, needs: Needs, divisor: number): Geometry {
    const addNormals = needs.normals && !shape.normals;
    const tangentSet = shape.tangents ? undefined : needs.tangents;
    const variant = (divisor * 3 + (tangentSet ?? 2)) * 2 + Number(addNormals);
    const known = cache.find(shape, variant);
    if (known) return known;
    const lit = addNormals ? withFlatNormals(shape) : shape;
    const complete = tangentSet === undefined ? lit : withTangentsAlong(lit, tangentSet);
    const geometry = this.#makeRoomFor(() => this.#upload(complete, divisor));
    return cache.add(shape, variant, geometry);
  }

  /** For a draw that needs no more than the shape has: a geometry that is already there, if there is one. */
  anyGeometry(shape: Shape): Geometry {
    return this.#geometries.findAny(shape) ?? this.#geometry(this.#geometries, shape, NO_NEEDS, 0);
  }

  texture(map: TextureMap, srgb: boolean): Texture {
    const { image } = map;
    const kind = textureKindOf(map, srgb);
    const known = this.#textures.find(image, kind);
    if (known) return known;
    const { width, height, data } = image;
    const options = { width, height, data, format: srgb ? 'srgba8' : 'rgba8', ...samplingOf(map) } as const;
    const texture = this.#makeRoomFor(() => this.#rasterizer.createTexture(options));
    return this.#textures.add(image, kind, texture);
  }

  /** Keeps an image's textures until they are released, so that its pixels can be dropped. */
  pin(image: Image): void {
    this.#textures.pin(image);
  }

  endFrame(): void {
    for (const cache of this.#caches) cache.endFrame();
  }

  /** Frees what was uploaded for these meshes. Programs are small, and stay for the next model. */
  release(meshes: Mesh[]): void {
    this.releaseShapes(meshes.flatMap(shapesOf));
    for (const material of new Set(meshes.map((mesh) => mesh.material))) {
      const values = Object.values(material instanceof ShaderMaterial ? material.uniforms : material);
      this.#textures.free(values.filter(isMap).map(({ image }) => image));
    }
  }

  releaseShapes(shapes: Shape[]): void {
    this.#geometries.free(shapes);
    this.#batched.free(shapes);
  }

  dispose(): void {
    for (const cache of this.#caches) cache.free();
    this.#instances?.dispose();
  }

  /** A scene that fits by itself must not fail because of the one before it. */
  #makeRoomFor<Resource>(create: () => Resource): Resource {
    try {
      return create();
    } catch (error) {
      if ((error as RastraError).code !== 'OUT_OF_MEMORY') throw error;
      for (const cache of this.#caches) cache.freeIdle();
      return create();
    }
  }

  #upload({ positions, normals, uvs, uvs1, colors, tangents, indices }: Shape, divisor: number): Geometry {
    const attributes = {
      position: { data: positions, size: 3 },
      ...(normals && { normal: { data: normals, size: 3 } }),
      ...(uvs && { uv: { data: uvs, size: 2 } }),
      ...(uvs1 && { uv1: { data: uvs1, size: 2 } }),
      ...(colors && { color: { data: colors, size: 4 } }),
      ...(tangents && { tangent: { data: tangents, size: 4 } }),
      ...(divisor > 0 && this.#instances?.attributes(divisor)),
    } as const;
    return this.#rasterizer.createGeometry({ attributes, indices });
  }
}

function withTangentsAlong(shape: Shape, uvSet: number): Shape {
  const swapped = ({ uvs, uvs1, ...rest }: Shape): Shape => ({ ...rest, uvs: uvs1, uvs1: uvs });
  return uvSet === 0 ? withTangents(shape) : swapped(withTangents(swapped(shape)));
}
