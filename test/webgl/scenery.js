// What the scenes are built from.

import { COVER, compile, mesh, toClip } from '../pipeline/support.js';

/** More than one tile each way. */
export const SIZE = { width: 96, height: 80 };
export const COMPARISONS = ['never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always'];

/** Returns `random(min, max)`, which depends only on `text`, with `random.pick(list)` and `random.list(length, make)`. */
export function seeded(text) {
  let state = [...text].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 2147483647, 1);
  function random(min = 0, max = 1) {
    state = (state * 48271) % 2147483647;
    return min + ((max - min) * state) / 2147483647;
  }
  random.pick = (list) => list[Math.floor(random(0, list.length))];
  random.list = (length, make = () => random()) => Array.from({ length }, (_, i) => make(i));
  return random;
}

/**
 * Vertices with a `position` and a `tint`, in perspective. They lie on odd sixteenths of a pixel: SwiftShader snaps to
 * sixteenths, and gives a sample on a horizontal edge to the other triangle.
 */
export function scatter(random, count, { size = SIZE, margin = 0, depth = 0.9 } = {}) {
  const along = (length) => (Math.floor(8 * random(margin, length - margin)) + 0.5) / 8;
  const place = () => toClip(size, [along(size.width), along(size.height)], random(-depth, depth), random(1, 3));
  return { position: random.list(count, place), tint: random.list(count, () => random.list(4)) };
}

/** The fragment shader's body sees `shade`, which is `tint` interpolated. */
export function tinted(r, body = 'color = shade;', qualifier = '') {
  return compile(
    r,
    `in vec4 position, tint; ${qualifier} out vec4 shade;
     void main() { gl_Position = position; shade = tint; gl_PointSize = 1. + floor(tint.a * 20.); }`,
    `${qualifier} in vec4 shade; void main() { ${body} }`,
  );
}

/** Draws scattered vertices, by default eight triangles that face either way. */
export function drawScatter(r, random, { vertices = 24, placing, program = tinted(r), ...state } = {}) {
  const points = scatter(random, vertices, placing);
  if ((state.target ?? r).samples === 4 && !state.mode) levelAlongX(points.position);
  r.draw({ program, geometry: mesh(r, points), cull: 'none', ...state });
}

/** SwiftShader takes a sample's depth from its mirror image in x, so antialiased triangles may slope only along y. */
function levelAlongX(positions) {
  for (let first = 0; first < positions.length; first += 3) {
    const corners = positions.slice(first, first + 3);
    const [base, slope] = corners.map(([, , z, w]) => z / w / 2);
    for (const corner of corners) corner[2] = base * corner[3] + slope * corner[1];
  }
}

/** Covers the frame with an expression of `image`, of `uv` from 0 to 1, and of a `direction` that looks all around. */
export function show(r, type, image, expression, state) {
  const program = compile(
    r,
    'in vec4 position; out vec2 uv; void main() { gl_Position = position; uv = position.xy * .5 + .5; }',
    `in vec2 uv; uniform highp ${type} image;
     void main() {
       vec2 p = uv * 4.1 - 2.03;
       vec3 direction = vec3(2. * p, 1. - dot(p, p)).zxy * vec3(1, 1.01, .98);
       color = vec4(${expression});
     }`,
  );
  r.draw({ program, geometry: mesh(r, { position: COVER }), uniforms: { image }, depthTest: false, ...state });
}

export const noise = (random, texels) => Uint8Array.from(random.list(4 * texels, () => random(0, 256)));

/** Like `tinted`, but the fragment shader declares its own outputs. */
export function withOutputs(r, outputs, body) {
  const header = '#version 300 es\nprecision highp float; precision highp int;';
  return r.createProgram({
    vertex: `${header} in vec4 position, tint; flat out vec4 shade; void main() { gl_Position = position; shade = tint; }`,
    fragment: `${header} flat in vec4 shade; ${outputs} void main() { ${body} }`,
  });
}

/** Triangles of a few pixels each, which the kernel draws in another way than large ones. */
export function tinyTriangles(random, count, size = SIZE) {
  const near = (centre) => centre + (Math.floor(random(-24, 24)) + 0.5) / 8;
  const position = random.list(count, () => {
    const [x, y] = [size.width, size.height].map((length) => Math.floor(random(4, length - 4)));
    const z = random(-0.9, 0.9);
    return random.list(3, () => toClip(size, [near(x), near(y)], z));
  });
  return { position: position.flat(), tint: random.list(3 * count, () => random.list(4)) };
}
