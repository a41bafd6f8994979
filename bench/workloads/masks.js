import { blend } from './blend.js';
import { quads } from './parts/mesh.js';
import { glsl, scene } from './parts/scene.js';

const [COLUMNS, ROWS] = [4, 3];
const SPRITES_EACH = 150;

/** Twelve slanted panels are marked in the stencil, and each then clips sprites that are strewn over the whole frame. */
export function masks({ seed = 1 } = {}) {
  const vertex = glsl`
    in vec2 position;
    void main() {
      gl_Position = vec4(position, 0.0, 1.0);
    }`;
  const fragment = glsl`
    out vec4 fragColor;
    void main() {
      fragColor = vec4(1.0);
    }`;
  const panels = Array.from({ length: COLUMNS * ROWS }, (_, panel) => panel);
  const marks = panels.map((panel) => ({
    vertex,
    fragment,
    ...quads([panel], (_, x, y) => ({
      position: [
        (2 * (panel % COLUMNS) + 1 + 0.9 * x + 0.1 * y) / COLUMNS - 1,
        (2 * Math.floor(panel / COLUMNS) + 1 + 0.9 * y) / ROWS - 1,
      ],
    })),
    depthTest: false,
    colorMask: [false, false, false, false],
    stencil: { compare: 'always', reference: panel + 1, pass: 'replace' },
  }));
  const contents = panels.map((panel) => ({
    ...blend({ seed: seed + panel, count: SPRITES_EACH }).draws[0],
    stencil: { compare: 'equal', reference: panel + 1, pass: 'keep' },
  }));
  return { ...scene([...marks, ...contents]), stencil: true };
}
