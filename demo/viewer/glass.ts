import { vec3 } from 'gl-matrix';
import { type Material, Mesh, PbrMaterial, type SceneNode } from 'rastra/scene';

/** The material that a mesh came with, while it is glass. */
const originals = new WeakMap<Mesh, Material>();

/** Turns the surfaces of a tree to pale blue glass, or back. */
export function setGlass(root: SceneNode, isGlass: boolean): void {
  for (const node of root.traverse()) {
    if (!(node instanceof Mesh) || (node.shape.mode ?? 'triangles') !== 'triangles') continue;
    const original = originals.get(node) ?? node.material;
    originals.set(node, original);
    node.material = isGlass ? glassFor(node.shape.positions, original) : original;
  }
}

function glassFor(positions: Float32Array, { doubleSided }: Material): Material {
  // A thickness is in the shape's own units, which may be any.
  const [min, max] = [positions.slice(0, 3), positions.slice(0, 3)];
  for (let at = 0; at < positions.length; at++) {
    if (positions[at] < min[at % 3]) min[at % 3] = positions[at];
    if (positions[at] > max[at % 3]) max[at % 3] = positions[at];
  }
  const size = vec3.distance(min, max);
  const thickness = Number.isFinite(size) ? size / 8 : 0;
  return new PbrMaterial({ color: [0.78, 0.93, 1], roughness: 0.03, transmission: 1, thickness, doubleSided });
}
