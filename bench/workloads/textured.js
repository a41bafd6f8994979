import { scale } from './parts/math.js';
import { quads } from './parts/mesh.js';
import { generator, tilingNoise } from './parts/random.js';
import { camera, glsl, scene } from './parts/scene.js';
import { hue, texture } from './parts/texture.js';

const { floor, hypot } = Math;

/** A brick corridor seen from inside: floor, ceiling and side walls cross the near plane. */
export function textured({ seed = 1 } = {}) {
  const random = generator(seed);
  const tone = tilingNoise(random, 16);
  const grain = tilingNoise(random, 256);
  const shift = random();
  const bricks = texture(1024, 'trilinear', 'repeat', (u, v) => {
    const row = floor(v * 16);
    const along = u * 8 + (row % 2) / 2;
    if (along % 1 < 0.04 || (v * 16) % 1 < 0.08) return [0.85, 0.85, 0.8];
    return scale(hue(shift + 0.35 * tone(floor(along) / 8, row / 16)), 0.45 + 0.4 * grain(u, v));
  });
  // Each has a centre, a half-width vector and a half-height vector.
  const walls = [
    [
      [0, -2, -20],
      [4, 0, 0],
      [0, 0, -30],
    ],
    [
      [0, 2, -20],
      [4, 0, 0],
      [0, 0, 30],
    ],
    [
      [-4, 0, -20],
      [0, 0, -30],
      [0, 2, 0],
    ],
    [
      [4, 0, -20],
      [0, 0, 30],
      [0, 2, 0],
    ],
    [
      [0, 0, -50],
      [4, 0, 0],
      [0, 2, 0],
    ],
  ];
  const mesh = quads(walls, ([centre, across, up], x, y) => ({
    position: centre.map((c, i) => c + x * across[i] + y * up[i]),
    uv: [(x * hypot(...across)) / 4, (y * hypot(...up)) / 4],
  }));
  const eye = [random(-0.6, 0.6), random(-1.1, -0.9), random(-1, 1)];
  const viewProjection = camera(eye, [random(-4, 4), random(-2.5, -1.5), -20], 1.05, 0.1, 100);
  const vertex = glsl`
    uniform mat4 viewProjection;
    in vec3 position;
    in vec2 uv;
    out vec2 vUv;
    void main() {
      vUv = uv;
      gl_Position = viewProjection * vec4(position, 1.0);
    }`;
  const fragment = glsl`
    uniform sampler2D bricks;
    in vec2 vUv;
    out vec4 fragColor;
    void main() {
      fragColor = texture(bricks, vUv);
    }`;
  return scene([{ vertex, fragment, ...mesh, uniforms: { viewProjection }, textures: { bricks } }]);
}
