import * as THREE from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { UnrealBloomPass } from 'three/addons/postprocessing/UnrealBloomPass.js';

/** @type {import('../messages.js').Start} */
export async function start(canvas) {
  const { width, height } = canvas;
  const renderer = new THREE.WebGLRenderer({ canvas });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.NeutralToneMapping;

  const scene = new THREE.Scene();
  scene.background = new THREE.Color('#0d1424');
  scene.fog = new THREE.Fog(scene.background, 9, 19);
  const camera = new THREE.PerspectiveCamera(36, width / height);

  const sun = new THREE.DirectionalLight('#ffe2bd', 3.2);
  sun.position.set(-6, 7, 3);
  sun.castShadow = true;
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.normalBias = 0.03;
  Object.assign(sun.shadow.camera, { left: -9, right: 9, top: 9, bottom: -9 });
  scene.add(sun, new THREE.HemisphereLight('#5f8cff', '#0d1424', 0.8));

  const room = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, { size: 64 });
  const knot = new THREE.Mesh(
    new THREE.TorusKnotGeometry(0.85, 0.27, 160, 20),
    new THREE.MeshStandardMaterial({
      color: '#f2b04a',
      metalness: 1,
      roughness: 0.35,
      envMap: room.texture,
      envMapIntensity: 0.5,
    }),
  );
  knot.position.y = 2;
  knot.castShadow = knot.receiveShadow = true;

  const SIDE = 31;
  const columns = new THREE.InstancedMesh(
    new THREE.CylinderGeometry(0.44, 0.44, 2, 6),
    new THREE.MeshLambertMaterial({ color: '#2f7f8c', flatShading: true }),
    SIDE * SIDE,
  );
  columns.castShadow = columns.receiveShadow = true;

  const orbs = ['#ff6a88', '#58e6d9', '#ffc266'].map((tint) => {
    const color = new THREE.Color(tint).multiplyScalar(7);
    const orb = new THREE.Mesh(new THREE.SphereGeometry(0.13), new THREE.MeshBasicMaterial({ color }));
    return orb.add(new THREE.PointLight(tint, 6));
  });
  scene.add(knot, columns, ...orbs);

  const target = new THREE.WebGLRenderTarget(width, height, { type: THREE.HalfFloatType, samples: 4 });
  const composer = new EffectComposer(renderer, target);
  composer.addPass(new RenderPass(scene, camera));
  composer.addPass(new UnrealBloomPass(new THREE.Vector2(width, height), 0.3, 0.4, 1.6));
  composer.addPass(new OutputPass());

  const place = new THREE.Matrix4();
  return (seconds) => {
    for (let index = 0; index < columns.count; index++) {
      const row = Math.floor(index / SIDE);
      const x = 0.8 * ((index % SIDE) + (row % 2) / 2 - SIDE / 2);
      const z = 0.7 * (row - SIDE / 2);
      const y = 0.3 * Math.sin(1.2 * Math.hypot(x, z) - seconds) - 1;
      columns.setMatrixAt(index, place.makeTranslation(x, y, z));
    }
    columns.instanceMatrix.needsUpdate = true;
    for (const [index, orb] of orbs.entries()) {
      const angle = 0.6 * seconds + 2.1 * index;
      orb.position.setFromCylindricalCoords(2.6, angle + 1, 1.4 + 0.4 * Math.sin(2 * angle));
    }
    knot.rotation.set(0.2 * seconds, 0.3 * seconds, 0);
    camera.position.setFromCylindricalCoords(9, 0.4 * Math.sin(0.15 * seconds), 5);
    camera.lookAt(0, 1.3, 0);
    composer.render();
  };
}
