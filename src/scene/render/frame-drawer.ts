// The order in which one picture is drawn.

import type { Rect } from '../../index.js';
import { type Camera, PerspectiveCamera } from '../camera.js';
import { alphaModeOf, type Material, type Uniforms } from '../materials/material.js';
import { PhysicalMaterial } from '../materials/pbr.js';
import { ShaderMaterial } from '../materials/shader.js';
import { isCloud } from '../materials/surface.js';
import { inverse, type Matrix, newMatrix } from '../math.js';
import { type PlacedMesh, placeMeshes } from '../mesh/placed-mesh.js';
import { placeVisible, type SceneNode } from '../node.js';
import { drawBackdrop } from './backdrop.js';
import { blendOrder } from './blend-order.js';
import { coverageBudget } from './budget.js';
import { drawDepths, seenFrom } from './depth-pass.js';
import { type DepthRange, depthRange, depthScale } from './depth-range.js';
import { type DepthSlice, depthSlices } from './depth-slices.js';
import { edgesOf } from './edges.js';
import { faceOffset, isFace, isPoints, LINE_REACH, widestPoint } from './face-offset.js';
import { FrameLighting, STUDIO } from './frame-lighting.js';
import type { Settings } from './options.js';
import type { Pass } from './painter.js';
import type { RetainedState } from './retained-state.js';
import { cutMeshes } from './section.js';
import { TONE_DEFINES } from './tone-mapping.js';

/** An alpha that rounds to 255. */
const SOLID = 254.5 / 255;
const WIRE_COLOR = [0.05, 0.06, 0.08, 1] as const;
const NO_COLOR = [false, false, false, false] as const;

const kindOf = (material: Material) => (material instanceof PhysicalMaterial ? 'physical' : 'phong');

/** How the meshes of one slice are drawn. */
interface Passes {
  /** All that does not depend on lighting. */
  unlit: Pass;
  physical?: Pass;
  phong?: Pass;
}

export class FrameDrawer {
  readonly #retained: RetainedState;
  readonly #camera: Camera;
  readonly #settings: Settings;
  /** Where the picture lies in the rasterizer's frame, which may hold only a band of it. */
  readonly #viewport: Rect;
  readonly #view: Matrix;
  readonly #lighting: FrameLighting;
  /** In view space. */
  readonly #meshes: PlacedMesh[];
  readonly #ground: PlacedMesh | undefined;
  /** All that the camera sees. */
  readonly #whole: DepthSlice;

  constructor(retained: RetainedState, scene: SceneNode, camera: Camera, settings: Settings, viewport: Rect) {
    const { shadows, occlusion, groundShadow } = settings;
    this.#retained = retained;
    this.#camera = camera;
    this.#settings = settings;
    this.#viewport = viewport;
    this.#view = camera.viewMatrix();

    const world = newMatrix();
    const placed = placeVisible(scene, world);
    if (!placed.some(({ node }) => node === camera)) placed.push(...placeVisible(camera, world));

    const meshes = cutMeshes(placeMeshes(placed, world), settings);
    retained.painter.startFrame(meshes);
    const shaded = settings.view === 'shaded';
    const casters = shaded && (shadows || occlusion || groundShadow > 0) ? retained.casters(meshes) : undefined;
    this.#lighting = new FrameLighting(retained, settings, { scene, camera, placed, casters });
    const ground = casters && groundShadow > 0 ? retained.ground(scene, casters) : undefined;
    if (ground) ground.node.material.opacity = groundShadow;
    this.#ground = ground && seenFrom(this.#view, [ground])[0];
    const seen = seenFrom(this.#view, meshes);
    this.#meshes = [...seen, ...edgesOf(seen, camera, settings)];
    const all = this.#ground ? [...this.#meshes, this.#ground] : this.#meshes;
    this.#whole = { ...depthRange(all, camera, this.#aspect), meshes: all };
  }

  draw(): void {
    const { rasterizer, shadowMaps } = this.#retained;
    const whole = this.#whole;
    // Shadow maps are drawn now, so that they do not cut the frame's own pass in two.
    for (const { node } of this.#meshes) this.#lighting.of(node.material);
    shadowMaps.sweep();

    const slices = depthSlices(whole, this.#camera, this.#aspect);
    for (const [index, slice] of slices.entries()) {
      const passes = { unlit: this.#unlitPass(slice) };
      if (index > 0) rasterizer.clear({ color: false });
      else this.#drawBackground();
      this.#drawSlice(slice, passes);
    }
    // Whoever reads the depths, or draws on into the frame, goes by the camera's planes.
    if (slices[0] !== whole) this.#redrawDepths(whole.meshes, this.#plainPass(whole));
  }

  /** Makes the programs and geometries of the opaque meshes, without looking at any image. */
  prepare(): void {
    const passes = { unlit: this.#unlitPass(this.#whole) };
    for (const mesh of this.#meshes) {
      const { material } = mesh.node;
      if (alphaModeOf(material) === 'opaque') this.#retained.painter.prepare(mesh, this.#passFor(material, passes));
    }
  }

  get #aspect(): number {
    const { width, height } = this.#viewport;
    return width / height;
  }

  #projection({ near, far }: DepthRange): Matrix {
    return this.#camera.projectionMatrix(this.#aspect, near, far);
  }

  #drawBackground(): void {
    const { background, view } = this.#settings;
    const [red, green, blue, alpha] = background === 'environment' ? [0, 0, 0, 1] : background;
    const scale = view === 'overdraw' ? 0 : alpha;
    this.#retained.rasterizer.clear({ color: [red * scale, green * scale, blue * scale, alpha] });
    if (view === 'shaded' && background === 'environment') this.#drawBackdrop();
  }

  #drawSlice(slice: DepthSlice, passes: Passes): void {
    const { painter } = this.#retained;
    const { view, wireframe, pixelRatio } = this.#settings;
    const { unlit } = passes;
    const passOf = ({ node }: PlacedMesh) => this.#passFor(node.material, passes);
    const meshes = slice.meshes.filter((mesh) => mesh !== this.#ground);
    const blended = view === 'shaded' ? meshes.filter(({ node }) => alphaModeOf(node.material) === 'blend') : [];
    const hasGround = meshes.length < slice.meshes.length;

    // Faces that were set back by a point's width would cut through each other, so only their depths are, afterwards.
    const points = wireframe !== true && meshes.some(isFace) ? meshes.filter(isPoints) : [];
    const others = points.length > 0 ? meshes.filter((mesh) => !isPoints(mesh)) : meshes;
    this.#drawSolidParts(others, passOf);
    if (points.length > 0) {
      const polygonOffset = faceOffset(slice, widestPoint(points, unlit.projection, this.#viewport.height, pixelRatio));
      this.#redrawDepths(others, { ...unlit, state: { ...unlit.state, polygonOffset } });
      this.#drawSolidParts(points, passOf);
    }
    // Blended points need the depths that are set back, but blended faces need the true ones more.
    const blendsFaces = hasGround || blended.some(isFace);
    if (points.length > 0 && blendsFaces) this.#redrawDepths(meshes, unlit);

    if (this.#ground && hasGround) {
      // On a page, a shadow that the picture's border cuts off would show as a straight edge.
      const defines = { SHOW_SHADED: true, FADE_AT_BORDER: true };
      const state = { viewport: this.#viewport, polygonOffset: unlit.state.polygonOffset };
      painter.draw(this.#ground, { ...unlit, defines, state }, { blend: true });
    }
    for (const { mesh, cull, range } of blendOrder(blended, this.#camera instanceof PerspectiveCamera)) {
      painter.draw(mesh, passOf(mesh), { blend: true, cull, range });
    }
    if (points.length > 0 && !blendsFaces && slice === this.#whole) this.#redrawDepths(meshes, unlit);
  }

  /** Draws all that writes depth. */
  #drawSolidParts(meshes: PlacedMesh[], passOf: (mesh: PlacedMesh) => Pass): void {
    const { painter } = this.#retained;
    const inMode = (mode: string) => meshes.filter(({ node }) => alphaModeOf(node.material) === mode);
    const shaded = this.#settings.view === 'shaded';
    for (const mesh of shaded ? [...inMode('opaque'), ...inMode('mask')] : meshes)
      painter.drawSolid(mesh, passOf(mesh));

    // A texture is often solid but for its edges. Those parts go first and write depth, to hide what is behind them in
    // any order; when the mesh is drawn again, they fail the depth test.
    for (const mesh of shaded ? inMode('blend') : []) {
      const { material } = mesh.node;
      if (material.opacity < SOLID || material instanceof ShaderMaterial) continue;
      painter.draw(mesh, passOf(mesh), { cutoff: SOLID });
    }
  }

  /** Replaces the frame's depths with those that `pass` gives, and keeps its colours. */
  #redrawDepths(meshes: PlacedMesh[], pass: Pass): void {
    const shaded = this.#settings.view === 'shaded';
    const depthsOnly: Pass = {
      ...pass,
      defines: { [shaded ? 'SHOW_NOTHING' : 'SHOW_OVERDRAW']: true },
      state: { ...pass.state, colorMask: NO_COLOR },
    };
    this.#retained.rasterizer.clear({ color: false });
    this.#drawSolidParts(
      meshes.filter((mesh) => mesh !== this.#ground),
      () => depthsOnly,
    );
  }

  #drawBackdrop(): void {
    const { rasterizer, resources } = this.#retained;
    const settings = this.#settings;
    const environment = settings.environment ?? STUDIO;
    const surroundings = this.#retained.surroundings(environment);
    const light = surroundings.light(environment, this.#view);
    drawBackdrop(rasterizer, resources, {
      light,
      panorama: surroundings.panorama(),
      camera: this.#camera,
      settings,
      viewport: this.#viewport,
    });
  }

  /** Where meshes land and how their depths are tested, with nothing about their colours. */
  #plainPass(slice: DepthSlice): Pass {
    const { view, wireframe, pixelRatio } = this.#settings;
    const hasLines = wireframe !== true && slice.meshes.some(({ shape }) => shape.mode === 'lines');
    return {
      projection: this.#projection(slice),
      pixelRatio,
      defines: {},
      uniforms: {},
      state: {
        viewport: this.#viewport,
        budget: coverageBudget(this.#retained.rasterizer, view === 'shaded' ? this.#lighting.lights.length : 0),
        ...(hasLines && { polygonOffset: faceOffset(slice, LINE_REACH * pixelRatio) }),
        ...(wireframe && { wireframe, wireframeColor: WIRE_COLOR }),
        ...(view === 'overdraw' && { blend: 'additive', depthTest: false }),
      },
    };
  }

  #unlitPass(slice: DepthSlice): Pass {
    const { rasterizer } = this.#retained;
    const { view, wireframe, exposure } = this.#settings;
    const { y, width, height } = this.#viewport;
    const { near, far, meshes } = slice;
    const pass = this.#plainPass(slice);
    return {
      ...pass,
      defines: {
        [`SHOW_${view.toUpperCase().replace('-', '_')}`]: true,
        EYE_AT_ORIGIN: this.#camera instanceof PerspectiveCamera,
        WIREFRAME: wireframe === true,
      },
      uniforms: {
        exposure,
        pixelSize: Float32Array.of(2 / width, 2 / height),
        bottomRow: rasterizer.height - y - height,
        inverseDepth: 1 / Math.abs(far < Infinity ? far : near),
        ...(view === 'depth' && { depthScale: depthScale(this.#meshes, this.#whole.near, this.#whole.far) }),
        ...this.#drawCloudDepths(meshes, pass.projection),
      },
    };
  }

  /** Gives what cloud.glsl needs. */
  #drawCloudDepths(meshes: PlacedMesh[], projection: Matrix): Uniforms {
    const clouds = meshes.filter(({ node, shape }) => isCloud(node.material, shape));
    if (clouds.length === 0) return {};
    const target = this.#retained.cloudTarget(this.#viewport);
    const pixelRatio = (this.#settings.pixelRatio * target.height) / this.#viewport.height;
    drawDepths(this.#retained.painter, clouds, projection, { target }, { pixelRatio });
    return {
      cloudDepths: target.depth,
      unprojection: Float32Array.from(inverse(projection)),
    };
  }

  #passFor(material: Material, passes: Passes): Pass {
    const { unlit } = passes;
    const lighting = this.#lighting.of(material);
    if (!lighting) return unlit;
    const kind = kindOf(material);
    const { toneMapping = kind === 'physical' ? 'neutral' : 'none' } = this.#settings;
    passes[kind] ??= {
      ...unlit,
      defines: { ...unlit.defines, ...lighting.defines, ...TONE_DEFINES[toneMapping] },
      uniforms: { ...unlit.uniforms, ...lighting.uniforms },
    };
    return passes[kind];
  }
}
