import { normalize } from './parts/math.js';
import { generator } from './parts/random.js';
import { glsl, HEIGHT, scene, WIDTH } from './parts/scene.js';
import { hue } from './parts/texture.js';

const { cos, sin } = Math;

/** One full-screen triangle that ray-marches a distance field, with soft shadows. */
export function shader({ seed = 1 } = {}) {
  const random = generator(seed);
  const angle = random(0.3, 0.7);
  const uniforms = {
    resolution: [WIDTH, HEIGHT],
    eye: [4.6 * sin(angle), random(2.2, 2.4), 4.6 * cos(angle)],
    ball: [random(-0.15, 0.15), random(1.15, 1.3), random(-0.15, 0.15), 0.7],
    light: normalize([random(-0.7, -0.4), 0.8, 0.5]),
    color: hue(random()),
  };
  const vertex = glsl`
    in vec2 position;
    void main() {
      gl_Position = vec4(position, 0.0, 1.0);
    }`;
  const fragment = glsl`
    uniform vec2 resolution;
    uniform vec3 eye;
    uniform vec4 ball;
    uniform vec3 light;
    uniform vec3 color;
    out vec4 fragColor;
    const float FAR = 16.0;

    float smoothUnion(float a, float b, float k) {
      float overlap = max(k - abs(a - b), 0.0);
      return min(a, b) - overlap * overlap / (4.0 * k);
    }

    float field(vec3 p) {
      float sphere = distance(p, ball.xyz) - ball.w;
      float ring = length(vec2(length(p.xz) - 1.1, p.y - 0.6)) - 0.28;
      vec3 cell = vec3(mod(p.x, 4.0) - 2.0, p.y - 0.3, mod(p.z, 4.0) - 2.0);
      float boxes = length(max(abs(cell) - 0.3, 0.0)) - 0.08;
      return min(min(smoothUnion(sphere, ring, 0.5), boxes), p.y);
    }

    bool march(vec3 ray, out float t) {
      t = 0.0;
      for (int i = 0; i < 64; i++) {
        float d = field(eye + ray * t);
        if (d < 0.002 * t) break;
        t += d;
        if (t > FAR) return false;
      }
      return true;
    }

    vec3 normalAt(vec3 p) {
      vec2 e = vec2(0.004, 0.0);
      return normalize(vec3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
    }

    float shadow(vec3 p) {
      float lit = 1.0;
      float t = 0.05;
      for (int i = 0; i < 16 && t < 3.0; i++) {
        float d = field(p + light * t);
        if (d < 0.001) return 0.0;
        lit = min(lit, 8.0 * d / t);
        t += max(d, 0.05);
      }
      return lit;
    }

    void main() {
      vec2 screen = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
      vec3 forward = normalize(vec3(0.0, 0.7, 0.0) - eye);
      vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
      vec3 ray = normalize(screen.x * right + screen.y * cross(right, forward) + 2.0 * forward);
      vec3 shade = vec3(0.6, 0.72, 0.9) - 0.6 * ray.y;
      float t;
      if (march(ray, t)) {
        vec3 p = eye + ray * t;
        vec3 n = normalAt(p);
        vec3 albedo = color;
        if (p.y < 0.04) albedo = vec3(0.6 + 0.25 * clamp(8.0 * sin(3.0 * p.x) * sin(3.0 * p.z), -1.0, 1.0));
        float sun = dot(n, light);
        sun = sun > 0.0 ? sun * shadow(p + 0.01 * n) : 0.0;
        float gloss = pow(max(dot(reflect(ray, n), light), 0.0), 24.0);
        shade = mix(albedo * (0.25 + 0.75 * sun) + 0.5 * gloss * sun, shade, smoothstep(5.0, FAR, t));
      }
      fragColor = vec4(shade, 1.0);
    }`;
  const attributes = { position: { data: Float32Array.of(-1, -1, 3, -1, -1, 3), size: 2 } };
  return scene([{ vertex, fragment, attributes, uniforms, depthTest: false, depthWrite: false, cull: 'none' }]);
}
