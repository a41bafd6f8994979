import { normalize } from './parts/math.js';
import { vertices } from './parts/mesh.js';
import { generator } from './parts/random.js';
import { glsl, HEIGHT, LAMBERT, scene, WIDTH } from './parts/scene.js';
import { hue } from './parts/texture.js';

const { abs, cos, sin } = Math;

/** A heap of straw: 20,000 diagonal triangles, 150 to 450 pixels long and under two wide at the root. */
export function slivers({ seed = 1 } = {}) {
  const random = generator(seed);
  const corners = Array.from({ length: 20_000 }, (_, i) => {
    const angle = random(0.4, 1.2) + (i % 4) * (Math.PI / 2);
    const [halfLength, halfWidth] = [random(75, 225), random(0.4, 0.95)];
    // Inside the frame: llvmpipe cuts triangles at its border and rounds the new corners, which shifts their edges.
    const [marginX, marginY] = [cos(angle), sin(angle)].map((part) => halfLength * abs(part) + 1);
    const [x, y, z] = [random(marginX, WIDTH - marginX), random(marginY, HEIGHT - marginY), random(-0.8, 0.8)];
    const corner = (along, across) => ({
      position: [
        (2 * (x + along * cos(angle) - across * sin(angle))) / WIDTH - 1,
        (2 * (y + along * sin(angle) + across * cos(angle))) / HEIGHT - 1,
        z + (along > 0 ? random(-0.15, 0.15) : 0),
      ],
      normal: [cos(angle + along / 300), sin(angle + along / 300), 1],
    });
    return [corner(-halfLength, halfWidth), corner(-halfLength, -halfWidth), corner(halfLength, 0)];
  }).flat();
  const attributes = vertices(corners.length, (i) => corners[i]);
  const uniforms = { light: normalize([random(0.2, 0.5), 0.4, 0.9]), color: hue(random()) };
  const vertex = glsl`
    in vec3 position;
    in vec3 normal;
    out vec3 vNormal;
    void main() {
      vNormal = normal;
      gl_Position = vec4(position, 1.0);
    }`;
  return scene([{ vertex, fragment: LAMBERT, attributes, uniforms, cull: 'none' }]);
}
