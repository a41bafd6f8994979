import { Mesh, PhongMaterial } from 'rastra/scene';
import { createKnot } from './knot.js';
import { createScaleMaps } from './scales.js';

/** The demo's model, of radius about 1: made by code, so there is nothing to download. */
export function createScaledKnot(): Mesh {
  const { diffuse, normal, specular } = createScaleMaps();
  const material = new PhongMaterial({
    colorMap: { image: diffuse },
    normalMap: { image: normal },
    specularMap: { image: specular },
    specular: [1, 1, 1],
    shininess: 48,
  });
  return new Mesh({ shape: createKnot(), material });
}
