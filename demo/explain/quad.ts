// A textured rectangle, given by where its corners are on the screen.
import type { Image, Rasterizer, Texture } from 'rastra';
import type { Point } from 'rastra/2d';
import type { Size } from './grid.js';
import { NIGHT } from './palette.js';

export interface Quad {
  /** In pixels, in order around it from the texture's top left. */
  corners: Point[];
  /** Each corner's w. */
  distances?: number[];
  texture: Texture;
  repeats?: Point;
  offset?: Point;
}

const SHADERS = {
  vertex: `#version 300 es
    uniform vec4 corners[4];
    uniform vec2 repeats, offset;
    in vec2 corner;
    out vec2 uv;
    void main() { uv = corner * repeats + offset; gl_Position = corners[gl_VertexID]; }`,
  fragment: `#version 300 es
    precision highp float;
    uniform sampler2D map;
    in vec2 uv;
    out vec4 color;
    void main() { color = texture(map, uv); }`,
};

export function createQuadPainter(rasterizer: Rasterizer): (quad: Quad) => Image {
  const program = rasterizer.createProgram(SHADERS);
  const geometry = rasterizer.createGeometry({
    attributes: { corner: { data: [0, 0, 1, 0, 1, 1, 0, 1], size: 2 } },
    indices: [0, 1, 2, 0, 2, 3],
  });
  return ({ corners, distances = [1, 1, 1, 1], texture, repeats = [1, 1], offset = [0, 0] }) => {
    const positions = corners.flatMap((corner, i) => clipPosition(corner, rasterizer, distances[i]));
    rasterizer.clear({ color: NIGHT });
    const uniforms = { corners: positions, repeats, offset, map: texture };
    rasterizer.draw({ program, geometry, uniforms, cull: 'none', depthTest: false });
    return rasterizer.readPixels();
  };
}

/** The `gl_Position` that lands on a point of the picture, once it has been divided by its w. */
export function clipPosition([x, y]: Point, { width, height }: Size, w = 1): number[] {
  return [((2 * x) / width - 1) * w, (1 - (2 * y) / height) * w, 0, w];
}

/**
 * How far off each corner of a rectangle must be for it to look like this, with the nearest at 1. Its diagonals halve
 * each other in space, and on the screen each half shrinks with its corner's distance. Undefined unless it is convex.
 */
export function distancesOf([a, b, c, d]: Point[]): number[] | undefined {
  const cross = (p: Point, q: Point, r: Point, s: Point) =>
    (q[0] - p[0]) * (s[1] - r[1]) - (q[1] - p[1]) * (s[0] - r[0]);
  const alongAC = cross(a, b, b, d) / cross(a, c, b, d);
  const alongBD = cross(a, b, a, c) / cross(a, c, b, d);
  const distances = [1 - alongAC, 1 - alongBD, alongAC, alongBD];
  const nearest = Math.min(...distances);
  return nearest > 0 ? distances.map((distance) => distance / nearest) : undefined;
}

export const NOT_CONVEX = 'No flat rectangle looks like this, so every w is 1. Make the shape convex again.';
