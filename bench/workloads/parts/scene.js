import { basis, dot, multiply, sub } from './math.js';

export const WIDTH = 1280;
export const HEIGHT = 720;

/** The view-projection matrix of a perspective camera. */
export function camera(eye, target, fovY, near, far) {
  const [x, y, z] = basis(sub(eye, target), [0, 1, 0]);
  const view = [0, 1, 2].flatMap((i) => [x[i], y[i], z[i], 0]).concat(-dot(x, eye), -dot(y, eye), -dot(z, eye), 1);
  const f = 1 / Math.tan(fovY / 2);
  const d = near - far;
  return multiply(
    [(f * HEIGHT) / WIDTH, 0, 0, 0, 0, f, 0, 0, 0, 0, (far + near) / d, -1, 0, 0, (2 * far * near) / d, 0],
    view,
  );
}

/** A template tag that puts the version and precisions before a shader. */
export const glsl = ([body]) =>
  `#version 300 es\nprecision highp float;\nprecision highp sampler2D;${body.replace(/^ {4}/gm, '')}\n`;

export const LAMBERT = glsl`
    uniform vec3 light;
    uniform vec3 color;
    in vec3 vNormal;
    out vec4 fragColor;
    void main() {
      fragColor = vec4(color * (0.15 + 0.85 * max(dot(normalize(vNormal), light), 0.0)), 1.0);
    }`;

/** A workload of these draws, with their missing state filled in. */
export function scene(draws) {
  const defaults = {
    mode: 'triangles',
    uniforms: {},
    textures: {},
    depthTest: true,
    depthWrite: true,
    cull: 'back',
    blend: 'none',
  };
  return {
    width: WIDTH,
    height: HEIGHT,
    samples: 1,
    clearColor: [0.08, 0.12, 0.16, 1],
    draws: draws.map((draw) => ({ ...defaults, ...draw })),
  };
}
