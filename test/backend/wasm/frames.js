// The frames whose bytes are pinned. Runs in Node and browsers.
import { prepareFrame } from '../../../bench/frame.js';
import { workloads } from '../../../bench/workloads/index.js';

const HEADER = '#version 300 es\nprecision highp float;\n';

/** Long blended triangles from 24 programs: their order shows, and they overflow the first bins. */
export function crowd({ triangles = 72_000, draws = 48, width = 1024, height = 512 } = {}) {
  let state = 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2 ** 30 - 1;
  };
  const sliver = () => {
    const [left, right] = [random(), random()];
    return [-1, left, 1, right, 1, right + 0.001];
  };
  const draw = (_, index) => ({
    vertex: `${HEADER}in vec4 position; out vec2 uv; void main() { gl_Position = position; uv = position.xy; }`,
    fragment: `${HEADER}in vec2 uv; out vec4 color; void main() { color = vec4(fract(uv * ${index % 24}.5), 1, .3); }`,
    attributes: {
      position: { data: new Float32Array(Array.from({ length: triangles / draws }, sliver).flat()), size: 2 },
    },
    uniforms: {},
    textures: {},
    depthTest: false,
    cull: 'none',
    blend: 'alpha',
  });
  return { width, height, samples: 1, clearColor: [0, 0, 0, 1], draws: Array.from({ length: draws }, draw) };
}

const YARDSTICK = ['fill', 'textured', 'model', 'model-msaa', 'dense', 'draws', 'blend', 'shader'];

export const frames = {
  ...Object.fromEntries(YARDSTICK.map((name) => [name, () => workloads[name]({ seed: 1 })])),
  crowd,
};

export async function hashOf({ data }) {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', data));
  return Array.from(digest.subarray(0, 12), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Draws a workload twice on a new rasterizer. */
export async function drawTwice(createRasterizer, workload, threads) {
  const { width, height, samples } = workload;
  const r = await createRasterizer({ width, height, samples, threads });
  const draw = prepareFrame(r, workload);
  const result = { hashes: [await hashOf(draw()), await hashOf(draw())], threads: r.threads, why: r.whyNoThreads };
  r.dispose();
  return result;
}
