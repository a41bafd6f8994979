import { basis, normalize, scale, sub, TAU } from './parts/math.js';
import { grid } from './parts/mesh.js';
import { generator, tilingNoise } from './parts/random.js';
import { camera, glsl, scene } from './parts/scene.js';
import { hue, texture } from './parts/texture.js';

const { cos, floor, sin } = Math;

/** A torus knot of 70,400 triangles: Blinn-Phong with diffuse, tangent-space normal and specular maps. */
export function model({ seed = 1 } = {}) {
  const random = generator(seed);
  const phase = random(0, TAU);
  const spine = (u) => {
    const around = 2 * TAU * u;
    const through = 5 * TAU * u + phase;
    const radius = 2 + 0.95 * cos(through);
    return [1.7 * radius * cos(around), radius * sin(around), 1.1 * sin(through)];
  };
  const mesh = grid(704, 50, (u, v) => {
    const centre = spine(u);
    const [x, y, tangent] = basis(sub(spine(u + 1e-4), spine(u - 1e-4)), [0, 0, 1]);
    const normal = x.map((_, i) => x[i] * sin(TAU * v) + y[i] * cos(TAU * v));
    return { position: centre.map((c, i) => c + 0.56 * normal[i]), normal, tangent, uv: [u * 14, v] };
  });
  const patches = tilingNoise(random, 8);
  const grain = tilingNoise(random, 64);
  const shift = random();
  const relief = (u, v) => 0.008 * sin(TAU * 8 * u) * sin(TAU * 8 * v) + 0.004 * grain(u, v);
  const map = (texelAt) => texture(512, 'trilinear', 'repeat', texelAt);
  const textures = {
    diffuseMap: map((u, v) => scale(hue(shift + 0.4 * patches(u, v)), (floor(u * 8) + floor(v * 8)) % 2 ? 0.9 : 0.65)),
    normalMap: map((u, v) => {
      const e = 1 / 512;
      const slope = [relief(u - e, v) - relief(u + e, v), relief(u, v - e) - relief(u, v + e), 2 * e];
      return normalize(slope).map((n) => 0.5 + 0.5 * n);
    }),
    specularMap: map((u, v) => scale([1, 1, 1], 0.2 + 0.7 * patches(v, u))),
  };
  const eye = [random(-0.8, 0.8), random(-0.8, 0.8), 8.4];
  const uniforms = {
    viewProjection: camera(eye, [0, 0, 0], 0.8, 1, 30),
    eye,
    light: normalize([random(0.3, 0.6), 0.6, 0.8]),
  };
  const vertex = glsl`
    uniform mat4 viewProjection;
    uniform vec3 eye;
    in vec3 position;
    in vec3 normal;
    in vec3 tangent;
    in vec2 uv;
    out vec3 vToEye;
    out vec3 vNormal;
    out vec3 vTangent;
    out vec2 vUv;
    void main() {
      vToEye = eye - position;
      vNormal = normal;
      vTangent = tangent;
      vUv = uv;
      gl_Position = viewProjection * vec4(position, 1.0);
    }`;
  const fragment = glsl`
    uniform sampler2D diffuseMap;
    uniform sampler2D normalMap;
    uniform sampler2D specularMap;
    uniform vec3 light;
    in vec3 vToEye;
    in vec3 vNormal;
    in vec3 vTangent;
    in vec2 vUv;
    out vec4 fragColor;
    void main() {
      vec3 n = normalize(vNormal);
      vec3 t = normalize(vTangent);
      n = normalize(mat3(t, cross(n, t), n) * (texture(normalMap, vUv).xyz * 2.0 - 1.0));
      vec3 halfway = normalize(light + normalize(vToEye));
      float diffuse = 0.2 + 0.8 * max(dot(n, light), 0.0);
      float specular = pow(max(dot(n, halfway), 0.0), 40.0);
      fragColor = vec4(texture(diffuseMap, vUv).rgb * diffuse + texture(specularMap, vUv).rgb * specular, 1.0);
    }`;
  return scene([{ vertex, fragment, ...mesh, uniforms, textures }]);
}

/** `model` with four samples per pixel. */
export function modelMsaa(options) {
  return { ...model(options), samples: 4 };
}
