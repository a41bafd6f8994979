import { normalize, scale, TAU } from './parts/math.js';
import { grid } from './parts/mesh.js';
import { generator, tilingNoise } from './parts/random.js';
import { camera, glsl, scene } from './parts/scene.js';
import { hue, texture } from './parts/texture.js';

const { cos, floor, PI, sin } = Math;

const vertex = glsl`
    uniform mat4 viewProjection;
    uniform vec3 offset;
    in vec3 position;
    in vec3 normal;
    in vec3 tangent;
    in vec2 uv;
    out vec3 vPosition;
    out vec3 vNormal;
    out vec3 vTangent;
    out vec2 vUv;
    void main() {
      vPosition = position + offset;
      vNormal = normal;
      vTangent = tangent;
      vUv = uv;
      gl_Position = viewProjection * vec4(vPosition, 1.0);
    }`;

const fragment = glsl`
    uniform sampler2D colorMap;
    uniform sampler2D normalMap;
    uniform sampler2D metalRoughnessMap;
    uniform vec3 tint;
    uniform vec3 eye;
    uniform mat3 lightPositions;
    uniform mat3 lightColors;
    in vec3 vPosition;
    in vec3 vNormal;
    in vec3 vTangent;
    in vec2 vUv;
    out vec4 fragColor;
    const float PI = 3.14159265;

    // Lambert, and GGX with Smith's visibility and Schlick's Fresnel term.
    vec3 reflectance(vec3 n, vec3 v, vec3 l, vec3 diffuse, vec3 f0, float alpha) {
      vec3 h = normalize(v + l);
      float nl = max(dot(n, l), 0.0);
      float nv = max(dot(n, v), 0.001);
      float nh = max(dot(n, h), 0.0);
      float a2 = alpha * alpha;
      float d = nh * nh * (a2 - 1.0) + 1.0;
      float visibility = 0.5 / (nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl));
      vec3 fresnel = f0 + (1.0 - f0) * pow(clamp(1.0 - dot(v, h), 0.0, 1.0), 5.0);
      return nl * ((1.0 - fresnel) * diffuse / PI + fresnel * visibility * a2 / (PI * d * d));
    }

    void main() {
      vec3 base = tint * pow(texture(colorMap, vUv).rgb, vec3(2.2));
      vec2 surface = texture(metalRoughnessMap, vUv).bg;
      vec3 n = normalize(vNormal);
      vec3 t = normalize(vTangent);
      n = normalize(mat3(t, cross(n, t), n) * (texture(normalMap, vUv).xyz * 2.0 - 1.0));
      vec3 v = normalize(eye - vPosition);
      vec3 diffuse = base * (1.0 - surface.x);
      vec3 f0 = mix(vec3(0.04), base, surface.x);
      vec3 radiance = (diffuse + f0) * mix(0.03, 0.14, 0.5 + 0.5 * n.y);
      for (int i = 0; i < 3; i++) {
        vec3 toLight = lightPositions[i] - vPosition;
        vec3 incoming = lightColors[i] / dot(toLight, toLight);
        radiance += incoming * reflectance(n, v, normalize(toLight), diffuse, f0, surface.y * surface.y);
      }
      // Reinhard's tone curve, with white at 4.
      vec3 mapped = radiance * (1.0 + radiance / 16.0) / (1.0 + radiance);
      fragColor = vec4(pow(mapped, vec3(1.0 / 2.2)), 1.0);
    }`;

/** Fifteen balls on a floor, 61,952 triangles: colour, normal and metal-roughness maps, three lights, 4× MSAA. */
export function pbr({ seed = 1 } = {}) {
  const random = generator(seed);
  const [wear, grain] = [8, 64].map((cells) => tilingNoise(random, cells));
  const relief = (u, v) => 0.004 * sin(TAU * 4 * u) * sin(TAU * 4 * v) + 0.002 * grain(u, v);
  const map = (texelAt) => texture(512, 'trilinear', 'repeat', texelAt);
  const textures = {
    colorMap: map((u, v) =>
      scale([1, 0.95, 0.9], ((floor(u * 4) + floor(v * 4)) % 2 ? 0.85 : 0.65) + 0.1 * grain(u, v)),
    ),
    normalMap: map((u, v) => {
      const e = 1 / 512;
      const slope = [relief(u - e, v) - relief(u + e, v), relief(u, v - e) - relief(u, v + e), 2 * e];
      return normalize(slope).map((n) => 0.5 + 0.5 * n);
    }),
    metalRoughnessMap: map((u, v) => [1, 0.3 + 0.35 * wear(v, u), 8 * (wear(u, v) - 0.55)]),
  };
  const ball = grid(64, 32, (u, v) => {
    const normal = [sin(PI * v) * sin(TAU * u), -cos(PI * v), sin(PI * v) * cos(TAU * u)];
    return { position: normal, normal, tangent: [cos(TAU * u), 0, -sin(TAU * u)], uv: [2 * u, v] };
  });
  const ground = grid(16, 16, (u, v) => ({
    position: [32 * u - 16, 0, 8 - 20 * v],
    normal: [0, 1, 0],
    tangent: [1, 0, 0],
    uv: [8 * u, 5 * v],
  }));
  const eye = [random(-1, 1), 6.5, 9];
  const shared = {
    viewProjection: camera(eye, [0, 0.4, 0], 0.7, 1, 40),
    eye,
    lightPositions: [random(4, 6), 7, 5, -7, 4, random(2, 4), random(-2, 2), 5, -6],
    lightColors: [190, 175, 150, 30, 45, 80, 60, 40, 30],
  };
  const place = (mesh, offset, tint) => ({
    vertex,
    fragment,
    ...mesh,
    textures,
    uniforms: { ...shared, offset, tint },
  });
  const balls = Array.from({ length: 15 }, (_, i) =>
    place(ball, [2.6 * ((i % 5) - 2) + random(-0.2, 0.2), 1, 2.7 * (((2 * i) % 3) - 1)], hue(random())),
  );
  return { ...scene([...balls, place(ground, [0, 0, 0], [0.5, 0.5, 0.5])]), samples: 4 };
}
