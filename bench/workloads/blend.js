import { scale, TAU } from './parts/math.js';
import { quads } from './parts/mesh.js';
import { generator, tilingNoise } from './parts/random.js';
import { glsl, HEIGHT, scene, WIDTH } from './parts/scene.js';
import { hue, texture } from './parts/texture.js';

const { abs, cos, hypot, min, sin } = Math;

/** 2,000 rotated, tinted, alpha-blended 64-pixel sprites in one draw. */
export function blend({ seed = 1, count = 2000, reach = 32 } = {}) {
  const random = generator(seed);
  const grain = tilingNoise(random, 8);
  const sprite = texture(64, 'bilinear', 'clamp', (u, v) => {
    const radius = 2 * hypot(u - 0.5, v - 0.5);
    const petals = 0.75 + 0.2 * cos(5 * Math.atan2(v - 0.5, u - 0.5));
    return [
      ...scale([1, 1, 1], 0.6 + 0.4 * grain(u, v)),
      min(0.9, 4 * (petals - radius), 0.3 + 3 * abs(radius - 0.25)),
    ];
  });
  const sprites = Array.from({ length: count }, () => ({
    left: random(0, WIDTH),
    bottom: random(0, HEIGHT),
    angle: random(0, TAU),
    tint: [...hue(random()), random(0.5, 1)],
  }));
  const mesh = quads(sprites, ({ left, bottom, angle, tint }, x, y) => ({
    position: [left + reach * (x * cos(angle) - y * sin(angle)), bottom + reach * (x * sin(angle) + y * cos(angle))],
    uv: [(x + 1) / 2, (y + 1) / 2],
    tint,
  }));
  const vertex = glsl`
    uniform vec2 resolution;
    in vec2 position;
    in vec2 uv;
    in vec4 tint;
    out vec2 vUv;
    out vec4 vTint;
    void main() {
      vUv = uv;
      vTint = tint;
      gl_Position = vec4(position / resolution * 2.0 - 1.0, 0.0, 1.0);
    }`;
  const fragment = glsl`
    uniform sampler2D sprite;
    in vec2 vUv;
    in vec4 vTint;
    out vec4 fragColor;
    void main() {
      fragColor = texture(sprite, vUv) * vTint;
    }`;
  const state = { depthTest: false, depthWrite: false, cull: 'none', blend: 'alpha' };
  return scene([
    { vertex, fragment, ...mesh, ...state, uniforms: { resolution: [WIDTH, HEIGHT] }, textures: { sprite } },
  ]);
}
