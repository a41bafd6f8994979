import type { ModelCamera, ModelLight } from '../model.js';
import type { GltfObject } from './object.js';

const CAMERA_TYPES = { perspective: 'perspective', orthographic: 'orthographic' } as const;
const LIGHT_TYPES = { directional: 'directional', point: 'point', spot: 'spot' } as const;

/** Exporters write 0 where they mean "none". What rounds to 0 in 32 bits counts too: dividing by it gives infinity. */
const positive = (value: number | undefined) => (value !== undefined && Math.fround(value) > 0 ? value : undefined);

export function readCamera(camera: GltfObject): ModelCamera {
  const type = camera.choice('type', CAMERA_TYPES);
  const lens = camera.child(type);
  const common = { name: camera.name, index: camera.index, near: lens.number('znear') };
  const far = positive(lens.optionalNumber('zfar'));
  if (common.near < 0 || (far ?? Infinity) <= common.near) throw lens.error(`has znear ${common.near} and zfar ${far}`);
  if (type === 'orthographic') {
    const [xmag, ymag] = [Math.abs(lens.number('xmag')), Math.abs(lens.number('ymag'))];
    if (!positive(xmag) || !positive(ymag) || !far) throw lens.error(`has xmag ${xmag}, ymag ${ymag} and zfar ${far}`);
    return { ...common, type, xmag, ymag, far };
  }
  const yfov = lens.number('yfov');
  if (!positive(yfov) || yfov >= Math.PI || !positive(common.near))
    throw lens.error(`has yfov ${yfov} and znear ${common.near}`);
  return { ...common, type, yfov, far, aspectRatio: positive(lens.optionalNumber('aspectRatio')) };
}

export function readLight(light: GltfObject): ModelLight {
  const spot = light.child('spot');
  const [r, g, b] = light.numbers('color', [1, 1, 1]).map((value) => Math.max(value, 0));
  const outerConeAngle = Math.min(positive(spot.optionalNumber('outerConeAngle')) ?? Math.PI / 4, Math.PI / 2);
  return {
    name: light.name,
    type: light.choice('type', LIGHT_TYPES),
    color: [r, g, b],
    intensity: Math.max(light.number('intensity', 1), 0),
    range: positive(light.optionalNumber('range')),
    innerConeAngle: Math.min(positive(spot.optionalNumber('innerConeAngle')) ?? 0, outerConeAngle),
    outerConeAngle,
  };
}
