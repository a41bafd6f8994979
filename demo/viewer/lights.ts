import { AmbientLight, DirectionalLight, type SceneNode, type Vec3 } from 'rastra/scene';

function lightFrom(position: Vec3, color: Vec3, intensity: number): SceneNode {
  return new DirectionalLight({ position, color, intensity }).lookAt([0, 0, 0]);
}

/** To be added to a camera: a warm key light, and a cool one from behind that picks out the edges. */
export function createStudioLights(): SceneNode[] {
  return [
    new AmbientLight({ color: [0.7, 0.8, 1], intensity: 0.1 }),
    lightFrom([-0.55, 0.7, 0.6], [1, 0.93, 0.82], 1.05),
    lightFrom([0.9, -0.35, -0.15], [0.45, 0.65, 1], 0.7),
  ];
}
