// Inks edges over a finished frame. What is hidden has been left out already, so strokes need no depth test, and each
// has its whole width (Cole and Finkelstein, "Fast High-Quality Line Visibility", 2009).

import type { Geometry, Program, RenderTarget } from '../../index.js';
import displaySource from '../materials/display.glsl?raw';
import type { Defines } from '../materials/material.js';
import { headerOf } from '../materials/surface.js';
import type { Matrix } from '../math.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { DepthRange } from '../render/depth-range.js';
import { isLinear } from '../render/output.js';
import type { Destination, FrameContext } from '../render/passes.js';
import type { Kept, RetainedState } from '../render/retained-state.js';
import { Snapshot } from '../render/snapshot.js';
import inkSource from './ink.glsl?raw';
import type { EdgeSettings } from './options.js';
import { Screen } from './screen.js';
import strokeSource from './stroke.glsl?raw';
import { strokesOf } from './strokes.js';

/** All that strokes depend on. */
interface StrokeInputs {
  /** In view space. */
  meshes: PlacedMesh[];
  projection: Matrix;
  range: DepthRange;
  /** Of the picture, in cells. */
  size: number[];
  creaseAngle: number;
}

/** Along the longer side. In a larger picture, a cell is more than a pixel, as lines are. */
const MAX_CELLS = 2048;
const STROKE_CORNERS = Float32Array.of(-1, -1, 1, -1, -1, 1, 1, 1);

/** For a picture whose shorter side has so many pixels. */
const defaultWidth = (side: number) => Math.max(1, 1.25 * Math.sqrt(side / 512));

export class EdgeDrawer implements Kept {
  readonly #retained: RetainedState;
  /** Of all that the strokes were found from. The bands of a picture, and the frames of a still scene, share them. */
  #snapshot = new Snapshot();
  #strokes: Geometry | undefined;
  #coverage: RenderTarget | undefined;

  constructor(retained: RetainedState) {
    this.#retained = retained;
  }

  draw(meshes: PlacedMesh[], { camera, aspect, whole }: FrameContext, frame: Destination, edges: EdgeSettings): void {
    const { rasterizer } = this.#retained;
    const { viewport, pixelRatio } = frame;
    const { width, color, creaseAngle } = edges;
    const pictureSize = [viewport.width, viewport.height];
    const cellSize = Math.max(pixelRatio, Math.max(...pictureSize) / MAX_CELLS);
    const radius = (pixelRatio * (width ?? defaultWidth(Math.min(...pictureSize) / pixelRatio))) / 2;
    const projection = camera.projectionMatrix(aspect, whole.near, whole.far);
    this.#findStrokes({
      meshes,
      projection,
      range: whole,
      size: pictureSize.map((side) => side / cellSize),
      creaseAngle,
    });
    if (!this.#strokes) return;

    // Blended straight into the frame, the soft sides of strokes would add up, and a curve of many would be wider.
    const target = this.#clearedCoverage(frame.target);
    rasterizer.draw({
      program: this.#program(strokeSource),
      geometry: this.#strokes,
      mode: 'triangle-strip',
      uniforms: { radius, pictureSize, cellSize },
      target,
      viewport,
      depthTest: false,
      blend: { equation: 'max' },
    });
    rasterizer.draw({
      program: this.#program(displaySource + inkSource, { LINEAR_OUTPUT: isLinear(frame.target) }),
      target: frame.target,
      count: 3,
      uniforms: { coverage: target.color, color },
      depthTest: false,
      blend: 'alpha',
    });
  }

  release(): void {
    this.#snapshot = new Snapshot();
    this.#strokes?.dispose();
    this.#strokes = undefined;
  }

  dispose(): void {
    this.release();
    this.#coverage?.dispose();
  }

  #findStrokes({ meshes, projection, range, size, creaseAngle }: StrokeInputs): void {
    const snapshot = this.#snapshot;
    snapshot.noteAll([...projection, ...size, creaseAngle]);
    for (const { node, shape, matrix } of meshes) snapshot.noteAll([node.material, shape, shape.revision, ...matrix]);
    for (const material of new Set(meshes.map(({ node }) => node.material))) snapshot.noteMaterial(material);
    if (!snapshot.takeChanged()) return;

    this.release();
    const screen = new Screen(projection, range, size[0], size[1]);
    const data = strokesOf(meshes, screen, creaseAngle);
    const attributes = { corner: { data: STROKE_CORNERS, size: 2 }, stroke: { data, size: 4, divisor: 1 } } as const;
    if (data.length > 0) this.#strokes = this.#retained.rasterizer.createGeometry({ attributes });
    // Only now, so that a failure is not taken for a scene without edges.
    this.#snapshot = snapshot;
  }

  #clearedCoverage({ width, height }: RenderTarget): RenderTarget {
    const { rasterizer } = this.#retained;
    this.#coverage ??= rasterizer.createRenderTarget({ width, height, color: { format: 'r8' }, depth: false });
    const target = this.#coverage;
    if (target.width !== width || target.height !== height) target.resize(width, height);
    rasterizer.clear({ target });
    return target;
  }

  #program(source: string, defines: Defines = {}): Program {
    const header = headerOf(defines);
    return this.#retained.resources.program(source, header, () => ({
      vertex: headerOf({ VERTEX: true }) + source,
      fragment: header + source,
    }));
  }
}
