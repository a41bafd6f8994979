/**
 * A knot and a floor in one MeshStandardMaterial with five maps, under four kinds of light, one of which casts shadows.
 * It uses nothing but its argument, so that a page can run it too.
 */
export function standardScene(THREE) {
  const map = (texelAt) => {
    const texels = Array.from({ length: 32 * 32 }, (_, i) =>
      texelAt(Math.sin((i % 32) * 0.785), Math.sin((i >> 5) * 0.393)),
    );
    const texture = new THREE.DataTexture(Uint8Array.from(texels.flat()), 32, 32);
    const [wrapS, wrapT] = [THREE.RepeatWrapping, THREE.RepeatWrapping];
    const filters = { magFilter: THREE.LinearFilter, minFilter: THREE.LinearMipmapLinearFilter, generateMipmaps: true };
    return Object.assign(texture, { wrapS, wrapT, ...filters, needsUpdate: true });
  };
  const surface = map((s, t) => [220 + 30 * s, 150 + 50 * t, 80 + 60 * s, 255]);
  const material = new THREE.MeshStandardMaterial({
    map: map((s, t) => [190 + 60 * s, 160 + 60 * t, 120, 255]),
    normalMap: map((s, t) => [128 + 30 * s, 128 + 30 * t, 245, 255]),
    roughnessMap: surface,
    metalnessMap: surface,
    aoMap: surface,
    metalness: 1,
  });
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(0.8, 0.3, 48, 10), material);
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(6, 6).rotateX(-Math.PI / 2).translate(0, -1.6, 0), material);
  knot.castShadow = knot.receiveShadow = floor.receiveShadow = true;

  const [sun, lamp, spot] = [
    new THREE.DirectionalLight(0xffffff, 2.5),
    new THREE.PointLight(0xff8040, 12),
    new THREE.SpotLight(0x4080ff, 40, 0, 0.5, 0.5),
  ];
  sun.position.set(2, 5, 2);
  lamp.position.set(-2, 1, 2);
  spot.position.set(3, 2, 2);
  sun.castShadow = true;
  sun.shadow.bias = -0.0005;

  const camera = new THREE.PerspectiveCamera(50, 1, 1, 20);
  camera.position.set(0, 2, 5);
  camera.lookAt(0, -0.3, 0);
  const sky = new THREE.HemisphereLight(0xc0d0ff, 0x403020, 0.6);
  return { scene: new THREE.Scene().add(knot, floor, sun, lamp, spot, sky), camera };
}
