// One picture: what lights it, and the order in which it is drawn.

import { type Camera, PerspectiveCamera } from '../camera.js';
import { Environment } from '../environment/environment.js';
import { createLightRig, hasLight, Light } from '../light.js';
import { alphaModeOf, type Material, type Uniforms } from '../materials/material.js';
import { PhysicalMaterial } from '../materials/pbr.js';
import { ShaderMaterial } from '../materials/shader.js';
import { isCloud } from '../materials/surface.js';
import { inverse, type Matrix, newMatrix } from '../math.js';
import { type PlacedMesh, placeMeshes } from '../mesh/placed-mesh.js';
import { type Placed, placeVisible, type SceneNode } from '../node.js';
import { drawBackdrop } from './backdrop.js';
import { blendOrder } from './blend-order.js';
import { drawDepths, seenFrom } from './depth-pass.js';
import { depthRange, depthScale } from './depth-range.js';
import { gatherLighting } from './lighting.js';
import type { Settings } from './options.js';
import type { Pass } from './painter.js';
import type { Casters } from './shadow-maps.js';
import type { Workshop } from './workshop.js';

/** An alpha that rounds to 255. */
const SOLID = 254.5 / 255;
const WIRE_COLOR = [0.05, 0.06, 0.08, 1] as const;
const STUDIO = new Environment();
const RIG = createLightRig();

const lightsAmong = (placed: Placed[]) => placed.filter((item): item is Placed<Light> => item.node instanceof Light);

export class Frame {
  readonly #workshop: Workshop;
  readonly #camera: Camera;
  readonly #settings: Settings;
  readonly #view: Matrix;
  /** In world space. Undefined asks for the default lighting. */
  readonly #lights: Placed<Light>[] | undefined;
  readonly #casters: Casters | undefined;
  /** In view space. */
  readonly #meshes: PlacedMesh[];
  readonly #ground: PlacedMesh | undefined;
  /** All that does not depend on lighting. */
  readonly #unlit: Pass;
  readonly #lit: { physical?: Pass; phong?: Pass } = {};

  constructor(workshop: Workshop, scene: SceneNode, camera: Camera, settings: Settings) {
    const { shadows, groundShadow, environment } = settings;
    this.#workshop = workshop;
    this.#camera = camera;
    this.#settings = settings;
    this.#view = camera.viewMatrix();

    const world = newMatrix();
    const placed = placeVisible(scene, world);
    if (!placed.some(({ node }) => node === camera)) placed.push(...placeVisible(camera, world));
    const lights = lightsAmong(placed);
    const byDefault = environment === undefined && lights.length === 0 && !hasLight(scene) && !hasLight(camera);
    this.#lights = byDefault ? undefined : lights;

    const meshes = placeMeshes(placed, world);
    workshop.painter.startFrame(meshes);
    const shaded = settings.view === 'shaded';
    this.#casters = shaded && (shadows || groundShadow > 0) ? workshop.casters(meshes) : undefined;
    const ground = this.#casters && groundShadow > 0 ? workshop.ground(scene, this.#casters) : undefined;
    if (ground) ground.node.material.opacity = groundShadow;
    this.#ground = ground && seenFrom(this.#view, [ground])[0];
    this.#meshes = seenFrom(this.#view, meshes);
    this.#unlit = this.#unlitPass();
  }

  draw(): void {
    const { rasterizer, painter, shadowMaps } = this.#workshop;
    const { background, view } = this.#settings;
    painter.checkPass?.(this.#meshes, this.#unlit.projection, view === 'shaded' ? (this.#lights?.length ?? 0) : 0);
    // Shadow maps are drawn now, so that they do not cut the frame's own pass in two.
    for (const { node } of this.#meshes) this.#passFor(node.material);
    shadowMaps.sweep();

    const [red, green, blue, alpha] = background === 'environment' ? [0, 0, 0, 1] : background;
    const scale = view === 'overdraw' ? 0 : alpha;
    rasterizer.clear({ color: [red * scale, green * scale, blue * scale, alpha] });
    if (view === 'shaded') this.#drawInOrder();
    else for (const mesh of this.#meshes) painter.drawSolid(mesh, this.#unlit);
  }

  /** Makes the programs and geometries of the opaque meshes, without looking at any image. */
  prepare(): void {
    for (const mesh of this.#meshes) {
      const { material } = mesh.node;
      if (alphaModeOf(material) === 'opaque') this.#workshop.painter.prepare(mesh, this.#passFor(material));
    }
  }

  #drawInOrder(): void {
    const { painter } = this.#workshop;
    const inMode = (mode: string) => this.#meshes.filter(({ node }) => alphaModeOf(node.material) === mode);
    if (this.#settings.background === 'environment') this.#drawBackdrop();
    for (const mesh of [...inMode('opaque'), ...inMode('mask')])
      painter.drawSolid(mesh, this.#passFor(mesh.node.material));

    const blended = inMode('blend');
    // A texture is often solid but for its edges. Those parts go first and write depth, to hide what is behind them in
    // any order; when the mesh is drawn again, they fail the depth test.
    for (const mesh of blended) {
      const { material } = mesh.node;
      if (material.opacity < SOLID || material instanceof ShaderMaterial) continue;
      painter.draw(mesh, this.#passFor(material), { cutoff: SOLID });
    }
    if (this.#ground) {
      // On a page, a shadow that the picture's border cuts off would show as a straight edge.
      const defines = { SHOW_SHADED: true, FADE_AT_BORDER: true };
      painter.draw(this.#ground, { ...this.#unlit, defines, state: {} }, { blend: true });
    }
    for (const { mesh, cull, range } of blendOrder(blended, this.#camera instanceof PerspectiveCamera)) {
      painter.draw(mesh, this.#passFor(mesh.node.material), { blend: true, cull, range });
    }
  }

  #drawBackdrop(): void {
    const { rasterizer, resources } = this.#workshop;
    const settings = this.#settings;
    const environment = settings.environment ?? STUDIO;
    const surroundings = this.#workshop.surroundings(environment);
    const light = surroundings.light(environment, this.#view);
    drawBackdrop(rasterizer, resources, { light, panorama: surroundings.panorama(), camera: this.#camera, settings });
  }

  #unlitPass(): Pass {
    const { rasterizer } = this.#workshop;
    const { view, wireframe, exposure, pixelRatio } = this.#settings;
    const aspect = rasterizer.width / rasterizer.height;
    const { near, far } = depthRange(
      this.#ground ? [...this.#meshes, this.#ground] : this.#meshes,
      this.#camera,
      aspect,
    );
    const projection = this.#camera.projectionMatrix(aspect, near, far);
    return {
      projection,
      pixelRatio,
      defines: {
        [`SHOW_${view.toUpperCase().replace('-', '_')}`]: true,
        EYE_AT_ORIGIN: this.#camera instanceof PerspectiveCamera,
        WIREFRAME: wireframe === true,
      },
      uniforms: {
        exposure,
        pixelSize: Float32Array.of(2 / rasterizer.width, 2 / rasterizer.height),
        inverseDepth: 1 / Math.abs(far < Infinity ? far : near),
        ...(view === 'depth' && { depthScale: depthScale(this.#meshes, near, far) }),
        ...this.#drawCloudDepths(projection),
      },
      state: {
        ...(wireframe && { wireframe, wireframeColor: WIRE_COLOR }),
        ...(view === 'overdraw' && { blend: 'additive', depthTest: false }),
      },
    };
  }

  /** Gives what cloud.glsl needs. */
  #drawCloudDepths(projection: Matrix): Uniforms {
    const clouds = this.#meshes.filter(({ node, shape }) => isCloud(node.material, shape));
    if (clouds.length === 0) return {};
    const target = this.#workshop.cloudTarget();
    drawDepths(this.#workshop.painter, clouds, projection, { target }, this.#settings.pixelRatio);
    return {
      cloudDepths: target.depth,
      unprojection: Float32Array.from(inverse(projection)),
    };
  }

  #passFor(material: Material): Pass {
    if (material.unlit || material instanceof ShaderMaterial || this.#settings.view !== 'shaded') return this.#unlit;
    const kind = material instanceof PhysicalMaterial ? 'physical' : 'phong';
    this.#lit[kind] ??= this.#litPass(kind === 'physical');
    return this.#lit[kind];
  }

  /** By default, physically based materials stand in the studio, and Phong ones under the rig. */
  #litPass(physical: boolean): Pass {
    const { shadows, shadowMapSize, toneMapping = physical ? 'neutral' : 'none' } = this.#settings;
    const [workshop, view, casters, unlit] = [this.#workshop, this.#view, this.#casters, this.#unlit];
    const environment = !this.#lights && physical ? STUDIO : this.#settings.environment;
    const { defines, uniforms } = gatherLighting(
      {
        lights: this.#lights ?? (physical ? [] : lightsAmong(placeVisible(RIG, inverse(view)))),
        environment: environment ? workshop.surroundings(environment).light(environment, view) : undefined,
        shadowOf: shadows && casters ? (light) => workshop.shadowMaps.of(light, casters, shadowMapSize) : undefined,
      },
      view,
    );
    return {
      ...unlit,
      defines: { ...unlit.defines, ...defines, NEUTRAL_TONE: toneMapping === 'neutral' },
      uniforms: { ...unlit.uniforms, ...uniforms },
    };
  }
}
