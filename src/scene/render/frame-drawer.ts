// The order in which one picture is drawn.

import type { Rect } from '../../index.js';
import type { Camera } from '../camera.js';
import { EdgeDrawer } from '../edges/edge-drawer.js';
import { alphaModeOf } from '../materials/material.js';
import { isGlass } from '../materials/pbr.js';
import { newMatrix } from '../math.js';
import { type PlacedMesh, placeMeshes } from '../mesh/placed-mesh.js';
import { placeVisible, type SceneNode } from '../node.js';
import { drawBackground, drawBackgroundUnder } from './background.js';
import { batchesOf } from './batches.js';
import { seenFrom } from './depth-pass.js';
import { depthRange } from './depth-range.js';
import { type DepthSlice, depthSlices } from './depth-slices.js';
import { isFace } from './face-offset.js';
import { FrameLighting } from './frame-lighting.js';
import type { DrawnPicture } from './geometry-reader.js';
import { drawGlass, showsBackground } from './glass/glass-drawer.js';
import { pixelsAround } from './glass/shapes.js';
import { GlassState, needsOverview } from './glass/targets.js';
import type { Settings } from './options.js';
import { type Destination, type FrameContext, Passes, plainPass } from './passes.js';
import type { RetainedState } from './retained-state.js';
import { cutMeshes } from './section.js';
import { redrawDepths, SliceDrawer } from './slice-drawer.js';

export class FrameDrawer {
  readonly #context: FrameContext;
  readonly #frame: Destination;
  /** In view space, and without the ground. */
  readonly #meshes: PlacedMesh[];
  readonly #byId: PlacedMesh[];

  /** `viewport` is where the picture lies in its target, which may hold only a band of it. */
  constructor(retained: RetainedState, scene: SceneNode, camera: Camera, settings: Settings, viewport: Rect) {
    const { shadows, occlusion, groundShadow, pixelRatio } = settings;
    const view = camera.viewMatrix();
    const aspect = viewport.width / viewport.height;
    const world = newMatrix();
    const placed = placeVisible(scene, world);
    if (!placed.some(({ node }) => node === camera)) placed.push(...placeVisible(camera, world));

    const uncut = placeMeshes(placed, world);
    const meshes = cutMeshes(uncut, settings);
    const last = meshes.at(-1);
    // A section's cap has the next id.
    this.#byId = last?.id === uncut.length + 1 ? [...uncut, last] : uncut;
    retained.meshDrawer.startFrame(meshes);
    const shaded = settings.view === 'shaded';
    const casters = shaded && (shadows || occlusion || groundShadow > 0) ? retained.casters(meshes) : undefined;
    const lighting = new FrameLighting(retained, settings, { scene, camera, picture: viewport, placed, casters });
    const floor = casters && groundShadow > 0 ? retained.ground(scene, casters) : undefined;
    if (floor) floor.node.material.opacity = groundShadow;
    const ground = floor && seenFrom(view, [floor])[0];

    const seen = seenFrom(view, meshes);
    const showsFaces = shaded && settings.wireframe !== true;
    const glass = new Set(showsFaces ? seen.filter((mesh) => isGlass(mesh.node.material) && isFace(mesh)) : []);
    this.#meshes = seen;
    const all = ground ? [...this.#meshes, ground] : this.#meshes;
    const whole = { ...depthRange(all, camera, aspect), meshes: all };
    this.#context = { retained, camera, aspect, settings, lighting, whole, ground, glass };
    this.#frame = { target: settings.target ?? retained.rasterizer.frame, viewport, pixelRatio };
  }

  draw(): DrawnPicture {
    const [context, frame] = [this.#context, this.#frame];
    const { retained, camera, aspect, settings, lighting, whole } = context;
    const { rasterizer } = retained;
    // Shadow maps are drawn now, so that they do not cut the frame's own pass in two.
    for (const { node } of this.#meshes) lighting.of(node.material);
    retained.shadowMaps.sweep();

    const destinations = this.#destinations();
    const isBackgroundLast = showsBackground(context);
    for (const destination of destinations) {
      if (isBackgroundLast) rasterizer.clear({ target: destination.target, color: [0, 0, 0, 0] });
      else drawBackground(context, destination);
    }
    const slices = depthSlices(whole, camera, aspect);
    for (const [index, slice] of slices.entries()) {
      const drawers = destinations.map((destination) => {
        const drawer = new SliceDrawer(context, slice, destination);
        if (index > 0) rasterizer.clear({ target: destination.target, color: false });
        drawer.drawSolids();
        return drawer;
      });
      if (drawers[0].glass.length > 0) drawGlass(context, drawers);
      else for (const drawer of drawers) drawer.drawBlended();
    }
    if (isBackgroundLast) drawBackgroundUnder(context, frame);
    // Whoever reads the depths, or draws on into the frame, goes by the camera's planes.
    if (slices[0] !== whole) redrawDepths(context, this.#meshes, plainPass(context, whole, frame));
    if (settings.edges) retained.keep(EdgeDrawer).draw(this.#meshes, context, frame, settings.edges);
    return this.#describe(slices);
  }

  #describe(slices: DepthSlice[]): DrawnPicture {
    const [context, frame] = [this.#context, this.#frame];
    return {
      size: { width: frame.target.width, height: frame.target.height },
      viewport: frame.viewport,
      view: context.camera.viewMatrix(),
      slices: slices.map((slice) => ({
        slice: { ...slice, meshes: slice.meshes.filter((mesh) => mesh !== context.ground) },
        pass: plainPass(context, slice, frame),
      })),
      meshes: this.#byId,
    };
  }

  /** Makes the programs and geometries of the opaque meshes, without looking at any image. */
  prepare(): void {
    const { retained, lighting, whole, glass } = this.#context;
    lighting.drawsMaps = false;
    const passes = new Passes(this.#context, whole, this.#frame);
    for (const mesh of batchesOf(this.#meshes.filter((each) => !glass.has(each)))) {
      const { material } = mesh.node;
      if (alphaModeOf(material) === 'opaque') retained.meshDrawer.prepare(mesh, passes.of(material));
    }
  }

  /** The frame comes last. An overview of the whole picture comes first, if the frame has glass and needs one. */
  #destinations(): Destination[] {
    const { retained, camera, aspect, whole, glass } = this.#context;
    const frame = this.#frame;
    if (glass.size === 0 || !needsOverview(frame)) return [frame];
    const hasGlass = pixelsAround([...glass], camera.projectionMatrix(aspect, whole.near, whole.far), frame);
    return hasGlass ? [retained.keep(GlassState).overviewOf(frame), frame] : [frame];
  }
}
