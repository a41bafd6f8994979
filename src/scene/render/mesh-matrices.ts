import { mat4 } from 'gl-matrix';
import type { Matrix } from '../math.js';

/** The matrices of the mesh that is being drawn. Every draw reuses the same arrays. */
export class MeshMatrices {
  readonly uniforms = {
    modelView: new Float32Array(16),
    modelViewProjection: new Float32Array(16),
    normalMatrix: new Float32Array(9),
  };
  readonly #cofactors = new Float64Array(9);

  /**
   * Tells whether the matrix mirrors. Normals are carried by its cofactors, which unlike the inverse transpose exist for
   * a node squashed flat, scaled to about 1 so that float32 holds them at any size of model.
   */
  place(matrix: Matrix, projection: Matrix): boolean {
    const { modelView, modelViewProjection, normalMatrix } = this.uniforms;
    const cofactors = this.#cofactors;
    mat4.copy(modelView, matrix as number[]);
    mat4.multiply(modelViewProjection, projection as number[], matrix as number[]);
    let squares = 0;
    for (let column = 0; column < 3; column++) {
      const a = ((column + 1) % 3) * 4;
      const b = ((column + 2) % 3) * 4;
      for (let row = 0; row < 3; row++) {
        const next = (row + 1) % 3;
        const last = (row + 2) % 3;
        const cofactor = matrix[a + next] * matrix[b + last] - matrix[a + last] * matrix[b + next];
        cofactors[column * 3 + row] = cofactor;
        squares += cofactor * cofactor;
      }
    }
    const mirrored = matrix[0] * cofactors[0] + matrix[1] * cofactors[1] + matrix[2] * cofactors[2] < 0;
    const scale = (mirrored ? -1 : 1) / (Math.sqrt(squares) || 1);
    for (let at = 0; at < 9; at++) normalMatrix[at] = cofactors[at] * scale;
    return mirrored;
  }
}
