import { basis, normalize, scale } from './parts/math.js';
import { quads } from './parts/mesh.js';
import { generator, tilingNoise } from './parts/random.js';
import { camera, glsl, scene } from './parts/scene.js';
import { texture } from './parts/texture.js';

const { abs, PI, sin } = Math;

/** Twelve bushes of 500 two-sided, trilinear leaf cards each, in no order of depth, cut out by `discard`. */
export function foliage({ seed = 1 } = {}) {
  const random = generator(seed);
  const mottle = tilingNoise(random, 16);
  const leaf = texture(256, 'trilinear', 'clamp', (u, v) => {
    const fromRib = abs(u - 0.5);
    const halfWidth = 0.4 * sin(PI * v ** 0.8) * (0.95 + 0.05 * sin(60 * v));
    const isVein = fromRib < 0.012 || (8 * (v - fromRib + 1)) % 1 < 0.08;
    const green = isVein ? [0.55, 0.7, 0.35] : scale([0.35, 0.62, 0.22], 0.8 + 0.35 * mottle(u, v));
    return [...green, 0.5 + 12 * (halfWidth - fromRib - 0.02)];
  });
  const direction = () => normalize([random(-1, 1), random(-1, 1), random(-1, 1)]);
  const cards = Array.from({ length: 12 }, (_, bush) => {
    const middle = [3 * (bush % 4) - 4.5 + random(-0.6, 0.6), random(0.8, 1.6), -2.8 * ((bush * 2) % 3)];
    return Array.from({ length: 500 }, () => {
      const reach = random() ** (1 / 3);
      return {
        centre: direction().map((d, i) => middle[i] + 1.7 * reach * d),
        axes: basis(direction(), direction()),
        size: random(0.18, 0.32),
        tint: scale([random(0.9, 1.4), 1.1, 1], 0.45 + 0.65 * reach),
      };
    });
  }).flat();
  const mesh = quads(cards, ({ centre, axes: [across, along, normal], size, tint }, x, y) => ({
    position: centre.map((c, i) => c + size * (x * across[i] + y * along[i])),
    uv: [(x + 1) / 2, (y + 1) / 2],
    normal,
    tint,
  }));
  const uniforms = {
    viewProjection: camera([random(-0.5, 0.5), 5, 7.5], [0, 1.3, -1.5], 0.72, 1, 30),
    light: normalize([random(0.3, 0.6), 0.8, 0.5]),
  };
  const vertex = glsl`
    uniform mat4 viewProjection;
    uniform vec3 light;
    in vec3 position;
    in vec2 uv;
    in vec3 normal;
    in vec3 tint;
    out vec2 vUv;
    out vec3 vLight;
    void main() {
      vUv = uv;
      vLight = tint * (0.6 + 0.5 * abs(dot(normal, light)));
      gl_Position = viewProjection * vec4(position, 1.0);
    }`;
  const fragment = glsl`
    uniform sampler2D leaf;
    in vec2 vUv;
    in vec3 vLight;
    out vec4 fragColor;
    void main() {
      vec4 texel = texture(leaf, vUv);
      if (texel.a < 0.5) discard;
      fragColor = vec4(texel.rgb * vLight, 1.0);
    }`;
  return scene([{ vertex, fragment, ...mesh, uniforms, textures: { leaf }, cull: 'none' }]);
}
