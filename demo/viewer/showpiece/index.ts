// The default scene: a knot of enamel scales within golden orbits. Code makes all of it, so there is nothing to download.
import { createSphere, Mesh, PbrMaterial, SceneNode } from 'rastra/scene';
import { createScaleMaps } from './scales.js';
import { createTube } from './tube.js';

const GOLD = new PbrMaterial({ color: [1, 0.72, 0.3], metallic: 1, roughness: 0.22 });
const PEARL = new PbrMaterial({ color: [0.9, 0.88, 0.9], metallic: 0.8, roughness: 0.16 });
const CORAL = new PbrMaterial({ color: [0.62, 0.03, 0.03], roughness: 0.15 });
const BALL = createSphere({ radius: 1, segments: 24 });

type Bead = [degrees: number, radius: number, material: PbrMaterial];

/** Winds twice round the z axis, and three times through the ring that this makes. */
function trefoil(angle: number): [number, number, number] {
  const radius = 0.62 + 0.3 * Math.cos(3 * angle);
  return [radius * Math.sin(2 * angle), radius * Math.cos(2 * angle), 0.32 * Math.sin(3 * angle)];
}

/** A hoop around the y axis, with beads threaded on it. */
function createOrbit(radius: number, beads: Bead[]): SceneNode {
  const circle = (angle: number): [number, number, number] => [radius * Math.sin(angle), -radius * Math.cos(angle), 0];
  const hoop = new Mesh({ shape: createTube(circle, { radius: 0.014, rings: 80, sides: 5 }), material: GOLD });
  for (const [degrees, size, material] of beads) {
    hoop.add(
      new Mesh({ shape: BALL, material, position: circle((degrees * Math.PI) / 180), scale: [size, size, size] }),
    );
  }
  return hoop.rotate([1, 0, 0], -90);
}

export function createShowpiece(): SceneNode {
  const { color, normal } = createScaleMaps();
  // Anisotropic filtering would cost a page with one thread a tenth of its frames.
  const enamel = new PbrMaterial({
    colorMap: { image: color, anisotropy: 1 },
    normalMap: { image: normal, anisotropy: 1 },
    metallic: 0.7,
    roughness: 0.27,
  });
  const inner = createOrbit(1.45, [
    [62, 0.17, GOLD],
    [-48, 0.09, CORAL],
    [165, 0.12, PEARL],
  ]);
  const outer = createOrbit(1.85, [
    [-78, 0.21, PEARL],
    [108, 0.14, CORAL],
    [24, 0.07, PEARL],
    [225, 0.1, GOLD],
  ]);
  return new SceneNode().add(
    new Mesh({ shape: createTube(trefoil, { radius: 0.2, rings: 132, sides: 14, repeats: 8 }), material: enamel }),
    inner.rotate([1, 0, 0], 10).rotate([0, 0, 1], -20),
    outer.rotate([1, 0, 0], 6).rotate([0, 0, 1], 13),
  );
}
