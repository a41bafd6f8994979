// Draws one mesh after another. A frame may have thousands, so all that does not depend on where a mesh stands is kept
// in a setup for as long as its material stays the same.

import { mat4 } from 'gl-matrix';
import { remember } from '../../core/remember.js';
import type { DrawOptions, Program, Rasterizer } from '../../index.js';
import type { UniformValue } from '../../pipeline/uniforms.js';
import { alphaModeOf, type Defines, type Material, type Uniforms } from '../materials/material.js';
import { PhongMaterial } from '../materials/phong.js';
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
import { modeOf } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { Batch } from './batches.js';
import { MeshMatrices } from './mesh-matrices.js';
import { pointSizesOf } from './point-size.js';
import type { Resources } from './resources.js';
import { Snapshot } from './snapshot.js';

/** What the draws to one target share. Meshes are given in the space that `projection` starts from. */
export interface Pass {
  projection: Matrix;
  defines: Defines;
  uniforms: Uniforms;
  /** GLSL that ends the fragment shader. Passes with the same macros must have the same. */
  source?: string;
  /** Overrides what the material asks for. */
  state: Partial<DrawOptions>;
  pixelRatio: number;
}

/** How one draw of a mesh treats alpha. */
export interface AlphaUse {
  cutoff?: number;
  /** Consecutive blended draws are sorted at every sample. */
  blend?: boolean;
}

interface Setup {
  program: Program;
  needs: Needs;
  uniforms: Record<string, UniformValue>;
  /** Asks for the program and the textures again, which keeps them from being freed, or makes them anew. */
  renew(): void;
  /** The pass whose values `uniforms` holds. */
  pass?: Pass;
}

interface MaterialSetups {
  snapshot: Snapshot;
  checkedInFrame: number;
  byVariant: Map<number, Setup>;
}

export const BLENDED: AlphaUse = { blend: true };
/** A blended surface that is fainter than this is not there. */
export const FAINTEST = 0.5 / 255;
const OPAQUE: AlphaUse = {};

/** Stands in for any material that makes no difference, so that they all share one program. */
const BARE = new PhongMaterial();

export class MeshDrawer {
  readonly #rasterizer: Rasterizer;
  readonly #resources: Resources;
  readonly #matrices = new MeshMatrices();
  readonly #declared = new WeakMap<Program, Set<string>>();
  /** Passes with the same macros have the same number, from frame to frame. */
  readonly #numbersByHeader = new Map<string, number>();
  readonly #numbers = new WeakMap<Pass, number>();
  readonly #materials = new WeakMap<Material, MaterialSetups>();
  #frame = 0;

  constructor(rasterizer: Rasterizer, resources: Resources) {
    this.#rasterizer = rasterizer;
    this.#resources = resources;
  }

  /** Checks the materials that have changed, and drops their setups. */
  startFrame(meshes: PlacedMesh[]): void {
    this.#frame++;
    for (const { node } of meshes) this.#setupsOf(node.material);
  }

  /** With no blending, whatever the material. A blended one is solid where it is at least as opaque as `cutoff`. */
  drawSolid(mesh: Batch, pass: Pass, cutoff = 0.5): void {
    const { material } = mesh.node;
    const mode = alphaModeOf(material);
    this.draw(mesh, pass, mode === 'opaque' ? OPAQUE : { cutoff: mode === 'mask' ? material.alphaCutoff : cutoff });
  }

  draw(mesh: Batch, pass: Pass, alpha: AlphaUse): void {
    const { node, shape, matrix } = mesh;
    const { material } = node;
    const { program, needs, uniforms } = this.#setup(
      isShapeAlone(mesh, pass, alpha) ? BARE : material,
      mesh,
      pass,
      alpha,
    );
    const mirrored = this.#matrices.place(matrix, pass.projection);
    if ('handedness' in uniforms) uniforms.handedness = mirrored ? -1 : 1;
    if ('alphaCutoff' in uniforms) uniforms.alphaCutoff = alpha.cutoff;
    if ('meshId' in uniforms) uniforms.meshId = mesh.id;
    if ('pointSizes' in uniforms) {
      const { height } = pass.state.viewport ?? pass.state.target ?? this.#rasterizer;
      uniforms.pointSizes = pointSizesOf(mesh, pass.projection, height, pass.pixelRatio);
    }
    const takesAny = pass.defines.SHOW_GEOMETRY && !mesh.copies;
    this.#rasterizer.draw({
      program,
      geometry: takesAny ? this.#resources.anyGeometry(shape) : this.#resources.geometry(mesh, needs),
      first: mesh.elements?.first,
      count: mesh.elements?.count,
      instances: mesh.copies?.length,
      uniforms: isCustom(material, pass) ? this.#withOwn(uniforms, material) : uniforms,
      mode: modeOf(shape),
      frontFace: mirrored ? 'cw' : 'ccw',
      cull: material.doubleSided ? 'none' : 'back',
      blend: alpha.blend ? 'alpha' : 'none',
      sorted: alpha.blend,
      lineWidth: pass.pixelRatio,
      ...pass.state,
    });
  }

  /** Compiles and uploads what an opaque draw of the mesh will need, but for its textures. */
  prepare(mesh: Batch, pass: Pass): void {
    const { surface, findProgram } = this.#surface(mesh.node.material, mesh, pass, OPAQUE);
    findProgram();
    this.#resources.geometry(mesh, surface.needs);
  }

  #setupsOf(material: Material): Map<number, Setup> {
    const known = remember(this.#materials, material, newSetups);
    if (known.checkedInFrame !== this.#frame) {
      known.snapshot.noteMaterial(material);
      if (known.snapshot.takeChanged()) known.byVariant.clear();
      if (known.byVariant.size === 0) material.check();
      known.checkedInFrame = this.#frame;
    }
    return known.byVariant;
  }

  #setup(material: Material, mesh: Batch, pass: Pass, alpha: AlphaUse): Setup {
    const bits = (mesh.copies ? 4 : 0) | (alpha.blend ? 2 : 0) | (alpha.cutoff === undefined ? 0 : 1);
    const variant = (this.#numberOf(pass) * 8 + bits) * TRAIT_COMBINATIONS + traitsOf(mesh.shape);
    const setup = remember(this.#setupsOf(material), variant, () =>
      isCustom(material, pass) ? this.#customSetup(material) : this.#surfaceSetup(material, mesh, pass, alpha),
    );
    if (setup.pass !== pass) {
      setup.renew();
      setup.pass = pass;
      this.#offer(
        setup,
        isCustom(material, pass) ? { projection: mat4.clone(pass.projection as number[]) } : pass.uniforms,
      );
      if (mesh.copies) this.#offer(setup, { viewToClip: Float32Array.from(pass.projection) });
    }
    return setup;
  }

  #numberOf(pass: Pass): number {
    const known = this.#numbersByHeader;
    return remember(this.#numbers, pass, () => remember(known, headerOf(pass.defines), () => known.size));
  }

  #surface(material: Material, { shape, copies }: Batch, pass: Pass, { cutoff, blend = false }: AlphaUse) {
    const defines = {
      ...pass.defines,
      ALPHA_MASK: cutoff !== undefined,
      ALPHA_BLEND: blend,
      BATCHED: copies !== undefined,
    };
    const surface = describeSurface(material, shape, defines);
    const header = headerOf(surface.defines);
    const shaders = () => {
      const { vertex, fragment } = surfaceShaders(surface);
      return { vertex, fragment: fragment + (pass.source ?? '') };
    };
    return { surface, findProgram: () => this.#resources.program(surface.source, header, shaders) };
  }

  #surfaceSetup(material: Material, mesh: Batch, pass: Pass, alpha: AlphaUse): Setup {
    const { surface, findProgram } = this.#surface(material, mesh, pass, alpha);
    const renew = () => {
      setup.program = findProgram();
      for (const { sampler, map, srgb } of surface.maps) {
        if (sampler in setup.uniforms) setup.uniforms[sampler] = this.#resources.texture(map, srgb);
      }
    };
    const setup: Setup = { program: findProgram(), needs: surface.needs, uniforms: {}, renew };
    const samplers = Object.fromEntries(surface.maps.map(({ sampler }) => [sampler, undefined]));
    const perDraw = { ...this.#matrices.uniforms, handedness: 1, alphaCutoff: 0, meshId: 0, pointSizes: undefined };
    this.#offer(setup, { ...surface.uniforms, ...samplers, ...perDraw });
    return setup;
  }

  #customSetup({ vertex, fragment }: ShaderMaterial): Setup {
    const findProgram = () => this.#resources.program(vertex, fragment, () => ({ vertex, fragment }));
    const program = findProgram();
    const tangents = program.attributeNames.includes('tangent');
    const needs = {
      normals: tangents || program.attributeNames.includes('normal'),
      tangents: tangents ? 0 : undefined,
    };
    const renew = () => {
      setup.program = findProgram();
    };
    const setup: Setup = { program, needs, uniforms: {}, renew };
    this.#offer(setup, this.#matrices.uniforms);
    return setup;
  }

  /** Gives a setup those of the values that its program declares. */
  #offer(setup: Setup, values: Record<string, UniformValue>): void {
    const { program, uniforms } = setup;
    const declared = remember(this.#declared, program, () => new Set(program.uniformNames));
    let grew = false;
    for (const name in values) {
      if (!declared.has(name)) continue;
      grew ||= !(name in uniforms);
      uniforms[name] = values[name];
    }
    // An object that gains many keys one by one becomes a hash table, which every draw would be slow to read.
    if (grew) setup.uniforms = Object.fromEntries(Object.entries(uniforms));
  }

  #withOwn(given: Setup['uniforms'], material: ShaderMaterial): Setup['uniforms'] {
    const uniforms = { ...given };
    for (const [name, value] of Object.entries(material.uniforms)) {
      uniforms[name] = isMap(value) ? this.#resources.texture(value, value.srgb ?? false) : value;
    }
    return uniforms;
  }
}

const newSetups = (): MaterialSetups => ({ snapshot: new Snapshot(), checkedInFrame: -1, byVariant: new Map() });

/** Its own shaders cast its shadow too, since they may move vertices or discard. */
function isCustom(material: Material, { defines }: Pass): material is ShaderMaterial {
  return material instanceof ShaderMaterial && Boolean(defines.SHOW_SHADED || defines.SHOW_NOTHING);
}

function isShapeAlone({ node, shape }: PlacedMesh, pass: Pass, { cutoff }: AlphaUse): boolean {
  if (!pass.defines.SHOW_NOTHING || cutoff !== undefined) return false;
  return modeOf(shape) === 'triangles' && !isCustom(node.material, pass);
}
