import { scale, TAU } from './parts/math.js';
import { quads } from './parts/mesh.js';
import { generator, tilingNoise } from './parts/random.js';
import { glsl, HEIGHT, scene, WIDTH } from './parts/scene.js';
import { hue, texture } from './parts/texture.js';

const { cos, sin } = Math;

// A material is one of each, so that all 120 differ in their code and not only in constants.
const WARPS = ['vUv', 'vUv * abs(vUv)', 'vUv + 0.2 * sin(4.0 * vUv.yx)', 'vUv / (0.6 + dot(vUv, vUv))'];
const PATTERNS = [
  'texture(map, p).r',
  'texture(map, 0.5 * p).r * texture(map, p.yx).g',
  '0.5 + 0.5 * sin(9.0 * length(p))',
  'abs(2.0 * fract(1.5 * p.x) - 1.0)',
  'smoothstep(-0.3, 0.3, sin(5.0 * p.x) * sin(5.0 * p.y))',
  'exp(-2.0 * dot(p, p))',
];
const FINISHES = [
  'color * (0.3 + 0.7 * t)',
  'mix(color, color.gbr, t)',
  'color * sqrt(0.1 + 0.9 * t)',
  '0.7 * color + 0.5 * pow(t + 0.01, 6.0)',
  'color * (0.4 + 0.6 * normalize(vec3(vUv, 0.2 + t)).z)',
];

const material = (warp, pattern, finish) =>
  glsl([
    `
    ${pattern.includes('map') ? 'uniform sampler2D map;' : ''}
    uniform vec3 color;
    in vec2 vUv;
    out vec4 fragColor;
    void main() {
      vec2 p = ${warp};
      float t = ${pattern};
      fragColor = vec4(${finish}, 1.0 - 0.45 * dot(vUv, vUv));
    }`,
  ]);

/** 2,400 overlapping quads of 30 to 70 pixels, each a draw with the next of 120 programs. One in four is blended. */
export function programs({ seed = 1 } = {}) {
  const random = generator(seed);
  const noise = tilingNoise(random, 8);
  const map = texture(64, 'trilinear', 'repeat', (u, v) => scale([1, 1, 1], noise(u, v)));
  const materials = WARPS.flatMap((warp) =>
    PATTERNS.flatMap((pattern) =>
      FINISHES.map((finish) => ({
        fragment: material(warp, pattern, finish),
        textures: pattern.includes('map') ? { map } : {},
      })),
    ),
  );
  const mesh = quads([0], (_, x, y) => ({ position: [x, y] }));
  const vertex = glsl`
    uniform vec2 resolution;
    uniform vec3 centre;
    uniform vec2 axis;
    in vec2 position;
    out vec2 vUv;
    void main() {
      vUv = position;
      vec2 pixel = centre.xy + mat2(axis, -axis.y, axis.x) * position;
      gl_Position = vec4(pixel / resolution * 2.0 - 1.0, centre.z, 1.0);
    }`;
  return scene(
    Array.from({ length: 2400 }, (_, i) => {
      const [angle, radius] = [random(0, TAU), random(15, 35)];
      const uniforms = {
        resolution: [WIDTH, HEIGHT],
        centre: [random(0, WIDTH), random(0, HEIGHT), random(-0.9, 0.9)],
        axis: [radius * cos(angle), radius * sin(angle)],
        color: hue(random()),
      };
      const state = random() < 0.25 ? { blend: 'alpha', depthWrite: false } : {};
      return { vertex, ...materials[i % materials.length], ...mesh, uniforms, ...state };
    }),
  );
}
