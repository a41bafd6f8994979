// What a server does with three.js: loads a model, lights it and draws it once. Runs in Node and browsers.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export const SIZE = 512;

export async function drawModel(canvas, url) {
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  const { scene } = await new GLTFLoader().loadAsync(url);
  const { center, radius } = new THREE.Box3().setFromObject(scene).getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(40, 1, radius, 4 * radius);
  camera.position
    .set(1, 1, 2)
    .setLength(2.2 * radius)
    .add(center);
  camera.lookAt(center);
  const sun = new THREE.DirectionalLight('white', 3);
  sun.position.set(1, 2, 3);
  scene.add(sun, new THREE.HemisphereLight('white', 'gray', 1));
  renderer.render(scene, camera);
}
