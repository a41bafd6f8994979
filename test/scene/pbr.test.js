import { describe, expect, it, vi } from 'vitest';
import { linearToSrgb } from '../../src/core/srgb.js';
import {
  AmbientLight,
  createSphere,
  DirectionalLight,
  Mesh,
  OrthographicCamera,
  PbrMaterial,
  PointLight,
  ShaderMaterial,
  SpecularGlossinessMaterial,
} from '../../src/scene/index.js';
import { createStage, expectNear, group, mapOf, panorama, SIZE, SQUARE, square } from './support.js';

const RAW = { toneMapping: 'none' };
const MATTE = { specularIntensity: 0 };
const pbr = (material, shape = SQUARE) => new Mesh({ shape, material: new PbrMaterial(material) });
const expectLight = (pixel, linear, tolerance = 1.5) =>
  expectNear(pixel, [...linear.map((value) => 255 * linearToSrgb(value)), 255], tolerance);
const expectGrey = (pixel, linear, tolerance) => expectLight(pixel, [linear, linear, linear], tolerance);

describe.each(['wasm', 'js'])('physically based materials on %s', (backend) => {
  it("follows glTF's BRDF", async () => {
    const { draw } = await createStage(backend);
    const [color, roughness] = [[0.6, 0.3, 0.1], 0.4];
    for (const angle of [0, 0.4, 1.1]) {
      const sun = new DirectionalLight({ position: [Math.sin(angle), 0, Math.cos(angle)] }).lookAt([0, 0, 0]);
      const [facing, alignment, alpha2] = [Math.cos(angle), Math.cos(angle / 2), roughness ** 4];
      const distribution = alpha2 / (Math.PI * (alignment ** 2 * (alpha2 - 1) + 1) ** 2);
      const visibility = 0.5 / (facing + Math.sqrt(alpha2 + (1 - alpha2) * facing ** 2));
      const fresnel = 0.04 + 0.96 * (1 - alignment) ** 5;
      const wanted = color.map(
        (part) => facing * ((1 - fresnel) * part + Math.PI * fresnel * distribution * visibility),
      );
      expectLight(draw(group(pbr({ color, roughness }), sun), undefined, RAW)(), wanted);
    }
  });

  it('dims the diffuse colour by the strongest channel of a tinted reflection', async () => {
    const { draw } = await createStage(backend);
    const sun = new DirectionalLight({ position: [1, 0, 1], intensity: Math.SQRT2 }).lookAt([0, 0, 0]);
    for (const light of [sun, new AmbientLight({ intensity: 1 })]) {
      for (const tinted of [0, 1, 2]) {
        const specularColor = [0, 0, 0].with(tinted, 12.5);
        const material = pbr({ color: [0.8, 0.8, 0.8], roughness: 0, specularColor });
        const pixel = draw(group(material, light), undefined, RAW)();
        expectNear([pixel[(tinted + 1) % 3]], [255 * linearToSrgb(0.8 * (1 - 12.5 * 0.04))], 1.5);
      }
    }
  });

  it('neither gains nor loses light in a white furnace', async () => {
    const { draw } = await createStage(backend);
    const options = { ...RAW, environment: panorama(() => [0.4, 0.4, 0.4]), background: 'environment' };
    for (const material of [{ metallic: 1, roughness: 0 }, { metallic: 1, roughness: 1 }, { roughness: 0.5 }]) {
      const pixel = draw(pbr(material, createSphere({ radius: 0.9 })), undefined, options);
      for (let x = 0; x < SIZE; x++) expectGrey(pixel(x, 8), 0.4, 2.5);
    }
  });

  it('takes light from the right side of a panorama, turned or not, with a sun or without', async () => {
    const { draw } = await createStage(backend);
    const sky = (...direction) => direction.map((part) => 0.4 + 0.3 * part);
    const lit = (material, environment) => draw(pbr(material), undefined, { ...RAW, environment })();
    expectLight(lit(MATTE, panorama(sky)), [0.4, 0.4, 0.6]);
    expectLight(
      lit({ metallic: 1, roughness: 0 }, panorama(sky, { rotation: 90, intensity: 0.5 })),
      [0.05, 0.2, 0.2],
      6,
    );
    // This cap takes in 24 of the panorama's pixels, each π / 64 wide.
    expectGrey(
      lit(
        MATTE,
        panorama((_x, _y, z) => Array(3).fill(z > 0.99 ? 25 : 0)),
      ),
      (25 * 24 * (Math.PI / 64) ** 2) / Math.PI,
      2,
    );
  });

  it('maps tones as Khronos PBR Neutral does, and leaves unlit colours alone', async () => {
    const { draw } = await createStage(backend);
    for (const color of [
      [0.02, 0.05, 0.01],
      [0.5, 0.3, 0.1],
      [3, 1, 0.2],
    ]) {
      const least = Math.min(...color);
      const shifted = color.map((part) => part - (least < 0.08 ? least - 6.25 * least ** 2 : 0.04));
      const peak = Math.max(...shifted);
      const newPeak = peak < 0.76 ? peak : 1 - 0.24 ** 2 / (peak - 0.52);
      const kept = 1 / (0.15 * (peak - newPeak) + 1);
      const glowing = pbr({ emissive: color.map((part) => part / 2) });
      const wanted = shifted.map((part) => ((part * newPeak) / peak) * kept + newPeak * (1 - kept));
      expectLight(draw(glowing, undefined, { environment: null, exposure: 2 })(), wanted, 1);
    }
    const ramp = Array.from({ length: 256 }, (_, level) => level);
    for (let first = 0; first < 256; first += SIZE) {
      const levels = ramp.slice(first, first + SIZE);
      const colorMap = { ...mapOf(...levels.map((level) => [level, 0, 0, 255])), filter: 'nearest' };
      const pixel = draw(pbr({ colorMap, unlit: true }), undefined, { exposure: 3 });
      expect(levels.map((_, x) => pixel(x, 8)[0])).toEqual(levels);
    }
  });

  it('reads each channel of its maps, and a packed image once', async () => {
    const { draw, rasterizer } = await createStage(backend);
    const uploads = vi.spyOn(rasterizer, 'createTexture');
    const map = mapOf([102, 153, 204, 255]);
    const seen = (mesh, light = new DirectionalLight({ intensity: 0.3 })) => draw(group(mesh, light), undefined, RAW)();
    const packed = pbr({ metallic: 1, roughness: 1, metallicRoughnessMap: map, occlusionMap: { ...map } });
    expectNear(seen(packed), seen(pbr({ metallic: 0.8, roughness: 0.6 })), 1);
    expectGrey(seen(packed, new AmbientLight()), 0.4, 4);
    expect(uploads).toHaveBeenCalledOnce();
    expectGrey(seen(pbr({ ...MATTE, occlusionMap: map, occlusionStrength: 0.5 }), new AmbientLight()), 0.7);

    const glossy = { color: [0, 0, 0], specular: [0.9, 0.5, 0.1], specularGlossinessMap: mapOf([255, 255, 255, 102]) };
    const metal = pbr({ color: glossy.specular, metallic: 1, roughness: 0.6 });
    expectNear(seen(new Mesh({ shape: SQUARE, material: new SpecularGlossinessMaterial(glossy) })), seen(metal), 1);
  });

  it("fades a light out at its range by glTF's curve", async () => {
    const { draw } = await createStage(backend);
    const bulb = new PointLight({ position: [1 / SIZE, -1 / SIZE, 2], intensity: 2, range: 2.5 });
    expectGrey(draw(group(pbr(MATTE), bulb), undefined, RAW)(), 0.5 * (1 - 0.8 ** 4));
  });

  it.each([1e-9, 1, 1e9])('shades faces without normals flat, at scale %s', async (scale) => {
    const { draw } = await createStage(backend);
    const camera = new OrthographicCamera({ position: [0, 0, 5 * scale], height: 2 * scale });
    const tilted = (shape, angle) =>
      new Mesh({ shape, material: new PbrMaterial({ doubleSided: true }), scale: [-scale, scale, scale] }).rotate(
        [1, 2, 0],
        angle,
      );
    for (const angle of [40, 150]) {
      expectNear(
        draw(tilted({ ...SQUARE, normals: undefined }, angle), camera)(),
        draw(tilted(SQUARE, angle), camera)(),
        1,
      );
    }
  });

  it('turns the slopes of a normal map with its transform, and follows its uv set', async () => {
    const { draw } = await createStage(backend);
    const normals = (map, shape) =>
      draw(pbr({ normalMap: { ...mapOf([204, 128, 230, 255]), ...map } }, shape), undefined, { view: 'normals' })();
    expectNear(normals({}), [204, 128, 230], 1.5);
    // The image's u is now the shape's v, which runs down.
    expectNear(normals({ transform: { rotation: 90 } }), [128, 51, 230], 1.5);
    expectNear(normals({ uvSet: 1 }, { ...SQUARE, uvs1: SQUARE.uvs.map((value) => 1 - value) }), [51, 128, 230], 1.5);
  });

  it('shows a change to a material, even one made in place', async () => {
    const { draw } = await createStage(backend);
    const mesh = pbr({ unlit: true, color: [1, 0, 0] });
    expect(draw(mesh)()).toEqual([255, 0, 0, 255]);
    mesh.material.color[1] = 1;
    expect(draw(mesh)()).toEqual([255, 255, 0, 255]);
    mesh.material.colorMap = {
      ...mapOf([0, 255, 0, 255], [255, 0, 0, 255]),
      filter: 'nearest',
      transform: { offset: [0, 0] },
    };
    expect(draw(mesh)(2, 8)).toEqual([0, 255, 0, 255]);
    mesh.material.colorMap.transform.offset[0] = 0.5;
    expect(draw(mesh)(2, 8)).toEqual([255, 0, 0, 255]);
  });

  it('needs no pixels after an early upload', async () => {
    const { draw, renderer } = await createStage(backend);
    const map = mapOf([50, 100, 150, 255]);
    const mesh = pbr({ colorMap: map, metallicRoughnessMap: map, occlusionMap: { ...map, wrapS: 'clamp' } });
    const before = draw(mesh)();
    renderer.release(mesh);
    renderer.uploadImage(map.image, [mesh.material]);
    map.image.data = new Uint8ClampedArray();
    expect(draw(mesh)()).toEqual(before);
  });

  it('draws with custom shaders', async () => {
    const { draw, renderer } = await createStage(backend);
    const material = new ShaderMaterial({
      vertex: `#version 300 es
        uniform mat4 modelView, projection;
        in vec3 position, normal;
        out float facing;
        void main() { facing = normal.z; gl_Position = projection * modelView * vec4(position, 1); }`,
      fragment: `#version 300 es
        precision highp float;
        uniform float green;
        uniform sampler2D tint;
        in float facing;
        out vec4 color;
        void main() { color = vec4(facing, green, texture(tint, vec2(0.5)).b, 1); }`,
      uniforms: { green: 0.2, tint: mapOf([0, 0, 77, 255]) },
    });
    const scene = group(
      new Mesh({ shape: { ...SQUARE, normals: undefined }, material, position: [1, 0, 0] }),
      square({}, { position: [0, 0, -1] }),
    );
    expect(draw(scene, undefined, { shadows: true })(12, 8)).toEqual([255, 51, 77, 255]);
    material.uniforms.green = 0.4;
    renderer.release(scene);
    expect(draw(scene)(12, 8)).toEqual([255, 102, 77, 255]);
    material.uniforms.grene = 1;
    expect(() => draw(scene)).toThrow(/no uniform "grene"/);
  });
});
