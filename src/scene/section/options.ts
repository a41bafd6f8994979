import { checkOptions, invalid } from '../../core/validate.js';
import { checkNumbers, isZero, type Numbers, normalized, toVec3, type Vec3 } from '../math.js';

export interface Section {
  /** Any point of the plane. */
  point: Numbers;
  /** Points to the side that is cut away. */
  normal: Numbers;
  /** Of the caps, in linear RGB. By default a brick red. */
  color?: Numbers;
}

/** The normal has a length of 1. */
export type SectionSettings = Record<keyof Section, Vec3>;

const OPTIONS = new Set<keyof Section>(['point', 'normal', 'color']);

export function sectionSettingsOf(what: string, section: Section): SectionSettings {
  if (typeof section !== 'object') throw invalid(what, 'a plane, as { point, normal }', section);
  checkOptions(what, section, OPTIONS);
  const { point, normal, color = [0.7, 0.2, 0.12] } = section;
  for (const [name, value] of Object.entries({ point, normal, color }))
    checkNumbers(`the ${name} of ${what}`, value, 3);
  if (isZero(normal)) throw invalid(`the normal of ${what}`, 'longer than 0', normal);
  return { point: toVec3(point), normal: normalized(normal), color: toVec3(color) };
}
