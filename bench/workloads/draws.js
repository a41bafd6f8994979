import { basis, normalize, TAU } from './parts/math.js';
import { grid } from './parts/mesh.js';
import { generator } from './parts/random.js';
import { camera, glsl, LAMBERT, scene } from './parts/scene.js';
import { hue } from './parts/texture.js';

const { cos, sin } = Math;

/** 2,000 draws of one 200-triangle torus, each with its own matrix and colour. */
export function draws({ seed = 1, count = 2000 } = {}) {
  const random = generator(seed);
  const mesh = grid(10, 10, (u, v) => {
    const [x, y] = [cos(TAU * u), sin(TAU * u)];
    const normal = [x * cos(TAU * v), y * cos(TAU * v), sin(TAU * v)];
    return { position: [x + 0.4 * normal[0], y + 0.4 * normal[1], 0.4 * normal[2]], normal };
  });
  const viewProjection = camera([random(-2, 2), random(-2, 2), 100], [0, 0, 0], 0.75, 10, 200);
  const light = normalize([0.4, 0.6, 0.7]);
  const vertex = glsl`
    uniform mat4 viewProjection;
    uniform mat4 model;
    in vec3 position;
    in vec3 normal;
    out vec3 vNormal;
    void main() {
      vNormal = mat3(model) * normal;
      gl_Position = viewProjection * (model * vec4(position, 1.0));
    }`;
  const direction = () => [random(-1, 1), random(-1, 1), random(-1, 1)];
  return scene(
    Array.from({ length: count }, () => {
      const rotation = basis(direction(), direction()).flatMap((axis) => [...axis, 0]);
      const model = [...rotation, random(-62, 62), random(-34, 34), random(-10, 10), 1];
      return { vertex, fragment: LAMBERT, ...mesh, uniforms: { viewProjection, model, light, color: hue(random()) } };
    }),
  );
}
