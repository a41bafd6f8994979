import { fill } from './fill.js';
import { quads } from './parts/mesh.js';
import { glsl, HEIGHT, scene, WIDTH } from './parts/scene.js';

const halfFloats = (shrink) => ({
  width: WIDTH / shrink,
  height: HEIGHT / shrink,
  format: 'rgba16f',
  filter: 'bilinear',
  wrap: 'clamp',
});

/** A chain of half-float passes: a bright picture, two blurs at each of two smaller sizes, and tone mapping of their sum. */
export function bloom({ seed = 1 } = {}) {
  const screen = quads([0], (_, x, y) => ({ position: [x, y] }));
  const vertex = glsl`
    in vec2 position;
    out vec2 vUv;
    void main() {
      vUv = position * 0.5 + 0.5;
      gl_Position = vec4(position, 0.0, 1.0);
    }`;
  const blur = glsl`
    uniform sampler2D source;
    uniform vec2 stride;
    in vec2 vUv;
    out vec4 fragColor;
    void main() {
      vec4 near = texture(source, vUv - 1.4 * stride) + texture(source, vUv + 1.4 * stride);
      vec4 far = texture(source, vUv - 3.3 * stride) + texture(source, vUv + 3.3 * stride);
      fragColor = 0.23 * texture(source, vUv) + 0.315 * near + 0.07 * far;
    }`;
  const toneMap = glsl`
    uniform sampler2D sharp;
    uniform sampler2D soft;
    uniform sampler2D softer;
    in vec2 vUv;
    out vec4 fragColor;
    void main() {
      vec3 light = texture(sharp, vUv).rgb + 0.5 * (texture(soft, vUv).rgb + texture(softer, vUv).rgb);
      fragColor = vec4(light / (1.0 + light), 1.0);
    }`;
  const bright = glsl`
    in vec3 vColor;
    out vec4 fragColor;
    void main() {
      fragColor = vec4(8.0 * pow(vColor, vec3(6.0)), 1.0);
    }`;
  const pass = (fragment, textures, more) => ({ vertex, fragment, ...screen, textures, depthTest: false, ...more });

  const sharp = halfFloats(1);
  const [layers] = fill({ seed }).draws;
  const draws = [{ ...layers, fragment: bright, indices: layers.indices.slice(0, 6), depthTest: false, target: sharp }];
  const [soft, softer] = [2, 4].map((shrink) => {
    const [across, blurred] = [halfFloats(shrink), halfFloats(shrink)];
    draws.push(
      pass(blur, { source: draws.at(-1).target }, { target: across, uniforms: { stride: [1 / across.width, 0] } }),
    );
    draws.push(pass(blur, { source: across }, { target: blurred, uniforms: { stride: [0, 1 / across.height] } }));
    return blurred;
  });
  return scene([...draws, pass(toneMap, { sharp, soft, softer })]);
}
