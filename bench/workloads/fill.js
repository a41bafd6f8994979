import { TAU } from './parts/math.js';
import { quads } from './parts/mesh.js';
import { generator } from './parts/random.js';
import { glsl, scene } from './parts/scene.js';
import { hue } from './parts/texture.js';

const { cos, sin } = Math;

/** Eight full-screen layers in random order, each tilted another way so that each is nearest in one wedge. */
export function fill({ seed = 1 } = {}) {
  const random = generator(seed);
  const turn = random();
  const layers = Array.from({ length: 8 }, (_, i) => ({
    tilt: TAU * (turn + i / 8),
    tone: (i * 3) / 8,
    order: random(),
  }));
  const mesh = quads(
    layers.sort((a, b) => a.order - b.order),
    ({ tilt, tone }, x, y) => ({
      position: [x, y, 0.5 * (x * cos(tilt) + y * sin(tilt))],
      color: hue(tone + random(0, 0.3)),
    }),
  );
  const vertex = glsl`
    in vec3 position;
    in vec3 color;
    out vec3 vColor;
    void main() {
      vColor = color;
      gl_Position = vec4(position, 1.0);
    }`;
  const fragment = glsl`
    in vec3 vColor;
    out vec4 fragColor;
    void main() {
      fragColor = vec4(vColor, 1.0);
    }`;
  return scene([{ vertex, fragment, ...mesh }]);
}

/** The same under the depth test that three.js and most engines use. */
export function fillLessEqual(options) {
  return scene(fill(options).draws.map((draw) => ({ ...draw, depthTest: 'less-equal' })));
}
