import { normalize, TAU } from './parts/math.js';
import { vertices } from './parts/mesh.js';
import { generator } from './parts/random.js';
import { glsl, HEIGHT, LAMBERT, scene, WIDTH } from './parts/scene.js';
import { hue } from './parts/texture.js';

const { cos, sin } = Math;
const BLADES = 2000;

/** A cone from above, as CAD programs triangulate one: 2,000 slivers from its tip to a rim outside the frame. */
export function fan({ seed = 1 } = {}) {
  const random = generator(seed);
  const [x, y, turn] = [random(-0.2, 0.2), random(-0.2, 0.2), random()];
  const attributes = vertices(3 * BLADES, (i) => {
    const corner = i % 3;
    const angle = TAU * (turn + (Math.floor(i / 3) + [0.5, 0, 1][corner]) / BLADES);
    const radius = corner === 0 ? 0 : 2000;
    return {
      position: [x + (radius * cos(angle)) / WIDTH, y + (radius * sin(angle)) / HEIGHT, radius / 4000],
      normal: [cos(5 * angle), sin(5 * angle), 1],
    };
  });
  const uniforms = { light: normalize([random(0.2, 0.5), 0.4, 0.9]), color: hue(random()) };
  const vertex = glsl`
    in vec3 position;
    in vec3 normal;
    out vec3 vNormal;
    void main() {
      vNormal = normal;
      gl_Position = vec4(position, 1.0);
    }`;
  return scene([{ vertex, fragment: LAMBERT, attributes, uniforms }]);
}
