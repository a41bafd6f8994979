import { normalize } from './parts/math.js';
import { grid } from './parts/mesh.js';
import { generator, tilingNoise } from './parts/random.js';
import { camera, glsl, LAMBERT, scene } from './parts/scene.js';
import { hue } from './parts/texture.js';

/** A tilted height field of 1,000,000 triangles, most under a pixel in area and the nearest about two. */
export function dense({ seed = 1, columns = 1000, rows = 500 } = {}) {
  const random = generator(seed);
  const hills = tilingNoise(random, 16);
  const ripples = tilingNoise(random, 128);
  const height = (u, v) => 0.13 * hills(u, v / 2) + 0.012 * ripples(u, v / 2);
  const mesh = grid(columns, rows, (u, v) => {
    const e = 1e-3;
    const z = height(u, v);
    return {
      position: [4 * u - 2, 2.8 * v - 1.4, z],
      normal: normalize([(z - height(u + e, v)) / 4, (z - height(u, v + e)) / 2.8, e]),
    };
  });
  const uniforms = {
    viewProjection: camera([random(-0.1, 0.1), random(-2.1, -2), 3.1], [0, -0.22, 0], 0.66, 1, 10),
    light: normalize([random(0.5, 0.8), 0.4, 0.6]),
    color: hue(random()).map((c) => 0.4 + 0.6 * c),
  };
  const vertex = glsl`
    uniform mat4 viewProjection;
    in vec3 position;
    in vec3 normal;
    out vec3 vNormal;
    void main() {
      vNormal = normal;
      gl_Position = viewProjection * vec4(position, 1.0);
    }`;
  return scene([{ vertex, fragment: LAMBERT, ...mesh, uniforms }]);
}
