// A picture's section, from the model's own coordinates to a plane in the world.

import { vec3 } from 'gl-matrix';
import { invalid } from '../../core/validate.js';
import { type Camera, PerspectiveCamera } from '../camera.js';
import { hullOf, posesOf } from '../hull.js';
import type { LoadedModel } from '../load.js';
import { column, inverse, type Numbers, scaled, subtract, toVec3, type Vec3 } from '../math.js';
import { type Section, sectionSettingsOf } from '../section/options.js';
import { toWorld } from './viewpoint.js';

/** Such as `x`, `z=12.5` or `-y=40%`. */
export type AxisSection = `${'' | '+' | '-'}${'x' | 'y' | 'z'}${'' | `=${number}` | `=${number}%`}`;

const AXIS_SECTION = /^([+-]?)([xyz])(?:=([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%?))?$/i;

export function checkSection(what: string, section: Section | AxisSection): void {
  if (typeof section === 'object') sectionSettingsOf(what, section);
  else parse(what, section);
}

/** Without a sign, it cuts away the side that the camera is on. Warns of a plane that misses the model. */
export function planSection(model: LoadedModel, section: Section | AxisSection, camera: Camera): Section {
  const hull = hullOf(posesOf(model.root));
  const extentAlong = (direction: Numbers) =>
    hull([scaled(direction, -1), toVec3(direction)]).map((point) => vec3.dot(point, direction));

  let plane: Section;
  if (typeof section === 'object') {
    plane = {
      ...section,
      point: toWorld(model, toVec3(section.point)),
      normal: toWorld(model, toVec3(section.normal)),
    };
  } else {
    const { sign, axis, place, isShare } = parse('section', section);
    const direction = toWorld(model, axis);
    const [least = 0, most = 0] = extentAlong(direction);
    const point = scaled(direction, isShare ? least * (1 - place) + most * place : place);
    const placement = inverse(camera.viewMatrix());
    const toEye = camera instanceof PerspectiveCamera ? subtract(column(placement, 3), point) : column(placement, 2);
    // Rounding must not choose the side for a camera that looks along the plane.
    const isBehind = vec3.dot(toEye, direction) < -1e-9 * Math.hypot(...toEye);
    plane = { point, normal: scaled(direction, sign || (isBehind ? -1 : 1)) };
  }

  const [least, most] = extentAlong(plane.normal);
  const level = vec3.dot(plane.point, plane.normal);
  // Each view has a plane of its own.
  const warn = (text: string) => model.warnings.includes(text) || model.warnings.push(text);
  if (level <= least) warn('the section plane cuts away the whole model');
  if (level > most + 1e-6 * (most - least)) warn('the section plane misses the model');
  return plane;
}

function parse(what: string, text: string): { sign: number; axis: Vec3; place: number; isShare: boolean } {
  const [, sign, name, number, percent] = (typeof text === 'string' && AXIS_SECTION.exec(text)) || [];
  const isShare = number === undefined || percent === '%';
  const place = Number(number ?? 50) / (isShare ? 100 : 1);
  if (!name || !Number.isFinite(place))
    throw invalid(what, 'an axis and a place on it, such as x, z=12.5 or -y=40%', text);
  if (isShare && !(place >= 0 && place <= 1)) throw invalid(what, 'from 0% to 100% along its axis', text);
  const [x, y, z] = [...'xyz'].map((each) => Number(each === name.toLowerCase()));
  return { sign: sign ? Number(`${sign}1`) : 0, axis: [x, y, z], place, isShare };
}
