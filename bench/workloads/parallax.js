import { normalize, scale } from './parts/math.js';
import { grid } from './parts/mesh.js';
import { generator, tilingNoise } from './parts/random.js';
import { camera, glsl, scene } from './parts/scene.js';
import { hue, texture } from './parts/texture.js';

/** Terrain of 7,680 triangles, with warped coordinates, a dependent read, normals from `dFdx` and lines from `fwidth`. */
export function parallax({ seed = 1 } = {}) {
  const random = generator(seed);
  const [hills, stones, grain] = [8, 16, 64].map((cells) => tilingNoise(random, cells));
  const shift = random();
  const mesh = grid(80, 48, (u, v) => ({ position: [16 * u - 8, 0.9 * hills(u, v), 4 - 10 * v] }));
  const textures = {
    heightMap: texture(256, 'trilinear', 'repeat', (u, v) => scale([1, 1, 1], stones(u, v))),
    colorMap: texture(512, 'trilinear', 'repeat', (u, v) =>
      scale(hue(shift + 0.3 * stones(u, v)), 0.6 + 0.4 * grain(u, v)),
    ),
  };
  const eye = [random(-0.4, 0.4), 5.5, 4.5];
  const uniforms = {
    viewProjection: camera(eye, [0, 0, 0], 0.7, 1, 30),
    eye,
    light: normalize([random(0.4, 0.7), 0.6, 0.3]),
  };
  const vertex = glsl`
    uniform mat4 viewProjection;
    in vec3 position;
    out vec3 vPosition;
    void main() {
      vPosition = position;
      gl_Position = viewProjection * vec4(position, 1.0);
    }`;
  const fragment = glsl`
    uniform sampler2D heightMap;
    uniform sampler2D colorMap;
    uniform vec3 eye;
    uniform vec3 light;
    in vec3 vPosition;
    out vec4 fragColor;
    void main() {
      vec3 normal = normalize(cross(dFdx(vPosition), dFdy(vPosition)));
      vec3 toEye = normalize(eye - vPosition);
      vec2 uv = 0.25 * vPosition.xz + 0.03 * sin(2.0 * vPosition.zx);
      uv += 0.03 * (texture(heightMap, uv).r - 0.5) * toEye.xz / toEye.y;
      vec3 shade = texture(colorMap, uv).rgb * (0.25 + 0.75 * max(dot(normal, light), 0.0));
      vec2 pixelsToLine = abs(fract(vPosition.xz) - 0.5) / fwidth(vPosition.xz);
      float line = 1.0 - smoothstep(0.5, 1.5, min(pixelsToLine.x, pixelsToLine.y));
      fragColor = vec4(mix(shade, vec3(1.0), 0.6 * line), 1.0);
    }`;
  return scene([{ vertex, fragment, ...mesh, uniforms, textures }]);
}
