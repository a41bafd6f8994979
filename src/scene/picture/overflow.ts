import { ArgumentError, ModelError } from '../../core/errors.js';
import { quote } from '../../core/quote.js';
import { fitsFloat32 } from '../../formats/float32.js';
import { newMatrix } from '../math.js';
import { placeMeshes } from '../mesh/placed-mesh.js';
import { placeVisible, type SceneNode } from '../node.js';

/**
 * Keys, joints and morph weights that are each finite can still multiply to infinity. The scene takes that for a mistake
 * of its caller's, so this gives the error that names the true cause.
 */
export function explainOverflow(error: unknown, root: SceneNode): unknown {
  if (!(error instanceof ArgumentError)) return error;
  const placed = placeVisible(root, newMatrix());
  const culprit =
    placed.find(({ matrix }) => !matrix.every(fitsFloat32)) ??
    placeMeshes(placed, newMatrix()).find(({ shape }) => !shape.positions.every(fitsFloat32));
  if (!culprit) return error;
  const name = quote(culprit.node.name || (culprit.node.parent?.name ?? ''));
  return new ModelError(`node ${name} has coordinates that are not finite once it is posed`, 'MODEL_INVALID', {
    cause: error,
  });
}
