// Draws one mesh after another. A frame may have thousands, so all that does not depend on where a mesh stands is kept
// in a recipe for as long as its material stays the same.

import { mat4 } from 'gl-matrix';
import { remember } from '../../core/remember.js';
import type { DrawOptions, Program, Rasterizer } from '../../index.js';
import type { UniformValue } from '../../pipeline/uniforms.js';
import { alphaModeOf, type Defines, type Material, type Uniforms } from '../materials/material.js';
import { isMap, ShaderMaterial } from '../materials/shader.js';
import {
  describeSurface,
  headerOf,
  type Needs,
  surfaceShaders,
  TRAIT_COMBINATIONS,
  traitsOf,
} from '../materials/surface.js';
import type { Matrix } from '../math.js';
import { modeOf, type Shape } from '../mesh/mesh.js';
import type { Range } from '../mesh/pieces.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { MeshMatrices } from './mesh-matrices.js';
import { pointSizesOf } from './point-size.js';
import type { Resources } from './resources.js';
import { Snapshot } from './snapshot.js';

/** What the draws to one target share. Meshes are given in the space that `projection` starts from. */
export interface Pass {
  projection: Matrix;
  defines: Defines;
  uniforms: Uniforms;
  /** Overrides what the material asks for. */
  state: Partial<DrawOptions>;
  pixelRatio: number;
}

/** How one draw of a mesh treats alpha, and which faces it leaves out if the material has two sides. */
export interface Layer {
  cutoff?: number;
  blend?: boolean;
  cull?: 'front' | 'back';
  /** By default, the whole mesh. */
  range?: Range;
}

interface Recipe {
  program: Program;
  needs: Needs;
  uniforms: Record<string, UniformValue>;
  /** Asks for the program and the textures again, which keeps them from being freed, or makes them anew. */
  renew(): void;
  /** The pass whose values `uniforms` holds. */
  pass?: Pass;
}

interface MaterialRecipes {
  snapshot: Snapshot;
  checkedInFrame: number;
  byVariant: Map<number, Recipe>;
}

const OPAQUE: Layer = {};
/** For a picture that cannot blend: what is more than half there counts as solid. */
const HALF: Layer = { cutoff: 0.5 };

export class Painter {
  readonly #rasterizer: Rasterizer;
  readonly #resources: Resources;
  readonly #matrices = new MeshMatrices();
  readonly #declared = new WeakMap<Program, Set<string>>();
  /** Passes with the same macros have the same number, from frame to frame. */
  readonly #numbersByHeader = new Map<string, number>();
  readonly #numbers = new WeakMap<Pass, number>();
  readonly #materials = new WeakMap<Material, MaterialRecipes>();
  #frame = 0;

  constructor(rasterizer: Rasterizer, resources: Resources) {
    this.#rasterizer = rasterizer;
    this.#resources = resources;
  }

  /** Checks the materials that have changed, and drops their recipes. */
  startFrame(meshes: PlacedMesh[]): void {
    this.#frame++;
    for (const { node } of meshes) this.#recipesOf(node.material);
  }

  /** With no blending, whatever the material. */
  drawSolid(mesh: PlacedMesh, pass: Pass): void {
    const { material } = mesh.node;
    const mode = alphaModeOf(material);
    this.draw(mesh, pass, mode === 'opaque' ? OPAQUE : mode === 'mask' ? { cutoff: material.alphaCutoff } : HALF);
  }

  draw(mesh: PlacedMesh, pass: Pass, layer: Layer): void {
    const { node, shape, matrix } = mesh;
    const { material } = node;
    const { program, needs, uniforms } = this.#recipe(material, shape, pass, layer);
    const mirrored = this.#matrices.place(matrix, pass.projection);
    if ('handedness' in uniforms) uniforms.handedness = mirrored ? -1 : 1;
    if ('alphaCutoff' in uniforms) uniforms.alphaCutoff = layer.cutoff;
    if ('pointSizes' in uniforms) {
      const { height } = pass.state.viewport ?? pass.state.target ?? this.#rasterizer;
      uniforms.pointSizes = pointSizesOf(mesh, pass.projection, height, pass.pixelRatio);
    }
    this.#rasterizer.draw({
      program,
      geometry: this.#resources.geometry(shape, needs),
      uniforms: isCustom(material, pass) ? this.#withOwn(uniforms, material) : uniforms,
      mode: modeOf(shape),
      first: layer.range?.first,
      count: layer.range?.count,
      frontFace: mirrored ? 'cw' : 'ccw',
      cull: layer.cull ?? (material.doubleSided ? 'none' : 'back'),
      blend: layer.blend ? 'alpha' : 'none',
      depthWrite: !layer.blend,
      lineWidth: pass.pixelRatio,
      ...pass.state,
    });
  }

  /** Compiles and uploads what an opaque draw of the mesh will need, but for its textures. */
  prepare({ node, shape }: PlacedMesh, pass: Pass): void {
    const { surface, findProgram } = this.#surface(node.material, shape, pass, OPAQUE);
    findProgram();
    this.#resources.geometry(shape, surface.needs);
  }

  #recipesOf(material: Material): Map<number, Recipe> {
    const known = remember(this.#materials, material, newRecipes);
    if (known.checkedInFrame !== this.#frame) {
      known.snapshot.noteMaterial(material);
      if (known.snapshot.takeChanged()) known.byVariant.clear();
      if (known.byVariant.size === 0) material.check();
      known.checkedInFrame = this.#frame;
    }
    return known.byVariant;
  }

  #recipe(material: Material, shape: Shape, pass: Pass, layer: Layer): Recipe {
    const alpha = layer.blend ? 2 : layer.cutoff === undefined ? 0 : 1;
    const variant = (this.#numberOf(pass) * 3 + alpha) * TRAIT_COMBINATIONS + traitsOf(shape);
    const recipe = remember(this.#recipesOf(material), variant, () =>
      isCustom(material, pass) ? this.#customRecipe(material) : this.#surfaceRecipe(material, shape, pass, layer),
    );
    if (recipe.pass !== pass) {
      recipe.renew();
      recipe.pass = pass;
      this.#offer(
        recipe,
        isCustom(material, pass) ? { projection: mat4.clone(pass.projection as number[]) } : pass.uniforms,
      );
    }
    return recipe;
  }

  #numberOf(pass: Pass): number {
    const known = this.#numbersByHeader;
    return remember(this.#numbers, pass, () => remember(known, headerOf(pass.defines), () => known.size));
  }

  #surface(material: Material, shape: Shape, pass: Pass, { cutoff, blend = false }: Layer) {
    const defines = { ...pass.defines, ALPHA_MASK: cutoff !== undefined, ALPHA_BLEND: blend };
    const surface = describeSurface(material, shape, defines);
    const [header, shaders] = [headerOf(surface.defines), () => surfaceShaders(surface)];
    return { surface, findProgram: () => this.#resources.program(surface.source, header, shaders) };
  }

  #surfaceRecipe(material: Material, shape: Shape, pass: Pass, layer: Layer): Recipe {
    const { surface, findProgram } = this.#surface(material, shape, pass, layer);
    const renew = () => {
      recipe.program = findProgram();
      for (const { sampler, map, srgb } of surface.maps) {
        if (sampler in recipe.uniforms) recipe.uniforms[sampler] = this.#resources.texture(map, srgb);
      }
    };
    const recipe: Recipe = { program: findProgram(), needs: surface.needs, uniforms: {}, renew };
    const samplers = Object.fromEntries(surface.maps.map(({ sampler }) => [sampler, undefined]));
    const perDraw = { ...this.#matrices.uniforms, handedness: 1, alphaCutoff: 0, pointSizes: undefined };
    this.#offer(recipe, { ...surface.uniforms, ...samplers, ...perDraw });
    return recipe;
  }

  #customRecipe({ vertex, fragment }: ShaderMaterial): Recipe {
    const findProgram = () => this.#resources.program(vertex, fragment, () => ({ vertex, fragment }));
    const program = findProgram();
    const tangents = program.attributeNames.includes('tangent');
    const needs = {
      normals: tangents || program.attributeNames.includes('normal'),
      tangents: tangents ? 0 : undefined,
    };
    const renew = () => {
      recipe.program = findProgram();
    };
    const recipe: Recipe = { program, needs, uniforms: {}, renew };
    this.#offer(recipe, this.#matrices.uniforms);
    return recipe;
  }

  /** Gives a recipe those of the values that its program declares. */
  #offer(recipe: Recipe, values: Record<string, UniformValue>): void {
    const { program, uniforms } = recipe;
    const declared = remember(this.#declared, program, () => new Set(program.uniformNames));
    let grew = false;
    for (const name in values) {
      if (!declared.has(name)) continue;
      grew ||= !(name in uniforms);
      uniforms[name] = values[name];
    }
    // An object that gains many keys one by one becomes a hash table, which every draw would be slow to read.
    if (grew) recipe.uniforms = Object.fromEntries(Object.entries(uniforms));
  }

  #withOwn(given: Recipe['uniforms'], material: ShaderMaterial): Recipe['uniforms'] {
    const uniforms = { ...given };
    for (const [name, value] of Object.entries(material.uniforms)) {
      uniforms[name] = isMap(value) ? this.#resources.texture(value, value.srgb ?? false) : value;
    }
    return uniforms;
  }
}

const newRecipes = (): MaterialRecipes => ({ snapshot: new Snapshot(), checkedInFrame: -1, byVariant: new Map() });

/** Its own shaders cast its shadow too, since they may move vertices or discard. */
function isCustom(material: Material, { defines }: Pass): material is ShaderMaterial {
  return material instanceof ShaderMaterial && Boolean(defines.SHOW_SHADED || defines.SHOW_NOTHING);
}
