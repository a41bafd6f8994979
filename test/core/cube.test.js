import { expect, it } from 'vitest';
import { texelAcrossSeam } from '../../src/core/cube.js';

/** A texel's centre on a cube whose texels are two units wide, by the table in OpenGL ES 3.0. */
function centre({ face, x, y }, size) {
  const [s, t] = [2 * x + 1 - size, 2 * y + 1 - size];
  return [
    [size, -t, -s],
    [-size, -t, s],
    [s, size, t],
    [s, -size, -t],
    [s, -t, size],
    [-s, -t, -size],
  ][face];
}

it.each([1, 2, 5])('finds the texel just around each edge of a cube of size %d', (size) => {
  const onFace = (index) => Math.max(0, Math.min(index, size - 1));
  for (let face = 0; face < 6; face++) {
    for (let y = -1; y <= size; y++) {
      for (let x = -1; x <= size; x++) {
        const nearest = centre({ face, x: onFace(x), y: onFace(y) }, size);
        const found = centre(texelAcrossSeam(face, x, y, size), size);
        const squaredDistance = found.reduce((sum, value, axis) => sum + (value - nearest[axis]) ** 2, 0);
        expect(squaredDistance).toBe(x === onFace(x) && y === onFace(y) ? 0 : 2);
      }
    }
  }
});
