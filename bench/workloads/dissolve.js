import { blend } from './blend.js';
import { generator, tilingNoise } from './parts/random.js';
import { glsl, scene } from './parts/scene.js';
import { texture } from './parts/texture.js';

/** 1,000 blended 64-pixel sprites that burn away where a second map is low, with a glowing rim. */
export function dissolve({ seed = 1 } = {}) {
  const [sprites] = blend({ seed, count: 1000 }).draws;
  const noise = tilingNoise(generator(seed + 1), 4);
  const pattern = texture(128, 'bilinear', 'repeat', (u, v) => [noise(u, v), 0, 0, 1]);
  const fragment = glsl`
    uniform sampler2D sprite;
    uniform sampler2D pattern;
    uniform float progress;
    in vec2 vUv;
    in vec4 vTint;
    out vec4 fragColor;
    void main() {
      vec4 color = texture(sprite, vUv) * vTint;
      float left = texture(pattern, vUv + vTint.rg).r - progress;
      vec3 glowing = mix(vec3(1.0, 0.6, 0.1), color.rgb, smoothstep(0.05, 0.15, left));
      fragColor = vec4(glowing, color.a * smoothstep(0.0, 0.05, left));
    }`;
  const uniforms = { ...sprites.uniforms, progress: [0.3] };
  return scene([{ ...sprites, fragment, uniforms, textures: { ...sprites.textures, pattern } }]);
}
