import { expect, it } from 'vitest';
import { describeBackends, flatProgram, forAll, int, mesh, real, several } from './support.js';

const FRAME = { width: 80, height: 70 };
const FAINT = { uniforms: { tint: [1, 1, 1, 0.2] }, blend: 'additive', depthTest: false };
const SQUARE = [
  [-0.8, -0.8],
  [0.8, -0.7],
  [-0.7, 0.8],
  [0.9, 0.9],
];

describeBackends('a wireframe', (open) => {
  async function drawer() {
    const r = await open(FRAME);
    const program = flatProgram(r);
    return (position, indices, options) => {
      r.clear();
      r.draw({ program, geometry: mesh(r, { position }, indices), ...FAINT, ...options });
      return r.readPixels().data.join();
    };
  }

  it('draws a shared edge once', async () => {
    const draw = await drawer();
    const lines = draw(SQUARE, [0, 1, 1, 2, 2, 0, 1, 3, 3, 2], { mode: 'lines' });
    expect(draw(SQUARE, [0, 1, 2, 2, 1, 3], { wireframe: true })).toBe(lines);
    expect(draw(SQUARE, undefined, { wireframe: true, mode: 'triangle-strip', cull: 'none' })).toBe(lines);
  });

  it('keeps the edge between a culled triangle and one that is not', async () => {
    const draw = await drawer();
    const folded = [...SQUARE.slice(0, 3), [-0.4, -0.3]];
    const drawFolded = (cull) => draw(folded, [0, 1, 2, 2, 1, 3], { wireframe: true, cull });
    expect(drawFolded('back')).toBe(draw(folded, [0, 1, 2], { mode: 'line-loop' }));
    expect(drawFolded('front')).toBe(draw(folded, [2, 1, 3], { mode: 'line-loop' }));
  });

  it('shows nothing of the triangles that join strips', async () => {
    const draw = await drawer();
    const joined = draw(SQUARE, [0, 0, 3, 3], { wireframe: true, mode: 'triangle-strip', cull: 'none' });
    expect(joined).toBe(draw(SQUARE, undefined, { count: 0 }));
  });

  it('is culled just when its surface is, even if it reaches behind the eye', async () => {
    const draw = await drawer();
    const blank = draw(SQUARE, undefined, { count: 0 });
    const corner = several(3, real(-1, 1)).map(([x, y, w]) => [x, y, w + 0.3, w + 0.5]);
    forAll(
      40,
      several(3, corner).chain((position) => int(0, 1).map((cw) => ({ position, cw }))),
      ({ position, cw }) => {
        const frontFace = cw ? 'cw' : 'ccw';
        if (draw(position, undefined, { cull: 'none' }) === blank) return;
        const isKept = draw(position, undefined, { frontFace }) !== blank;
        const expected = isKept ? draw(position, undefined, { mode: 'line-loop' }) : blank;
        expect(draw(position, undefined, { frontFace, wireframe: true }) === expected).toBe(true);
      },
    );
  });
});
