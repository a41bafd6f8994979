// Slicers save modifiers, support blockers and negative parts as ordinary meshes, and say which they are in files of their own.

import { remember } from '../../core/remember.js';
import type { Zip } from '../archive/zip.js';
import { NONE } from '../mesh/polygons.js';
import type { Warnings } from '../warnings.js';
import { indexOf, readXml } from './xml.js';

/** A piece of an object. PrusaSlicer gives a range of its triangles; Bambu Studio and OrcaSlicer the id of a component. */
export interface Volume {
  id: number;
  first: number;
  last: number;
  name?: string;
  type?: string;
}

export interface ObjectSettings {
  name?: string;
  volumes: Volume[];
}

const SETTINGS_FILES = ['Metadata/Slic3r_PE_model.config', 'Metadata/model_settings.config'];

/** By the object's id in the root part. */
export function readSettings(zip: Zip): Map<number, ObjectSettings> {
  const settings = new Map<number, ObjectSettings>();
  for (const entry of SETTINGS_FILES.flatMap((path) => zip.index.at(path) ?? [])) {
    let object: ObjectSettings = { volumes: [] };
    readXml(zip, entry, {
      open(name, attributes, parent) {
        const { key, value, subtype } = attributes;
        const volume = parent === 'volume' || parent === 'part' ? object.volumes.at(-1) : undefined;
        if (name === 'object') object = remember(settings, indexOf(attributes, 'id', NONE), () => ({ volumes: [] }));
        else if (parent === 'object' && (name === 'volume' || name === 'part')) {
          const [id, first, last] = ['id', 'firstid', 'lastid'].map((each) => indexOf(attributes, each, NONE));
          object.volumes.push({ id, first, last, type: subtype });
        } else if (key === 'name' && parent === 'object') object.name = value;
        else if (volume && key === 'name') volume.name = value;
        else if (volume && key === 'volume_type') volume.type = value;
        else if (volume && key === 'modifier' && value === '1') volume.type ??= key;
      },
    });
  }
  return settings;
}

/** A hole would change the picture, so the user is told that it is missing. */
export function isHelper({ type = '' }: Volume, warnings: Warnings): boolean {
  if (/negative/i.test(type)) warnings.add("the slicer's negative parts are neither drawn nor cut out of the model");
  return /negative|modifier|blocker|enforcer/i.test(type);
}

/** Marks the triangles that are in helper volumes. The ranges are swept in order, as they may overlap. */
export function helperTriangles(volumes: Volume[], count: number, warnings: Warnings): Uint8Array | undefined {
  const helpers = volumes.filter((volume) => volume.first !== NONE && isHelper(volume, warnings));
  if (helpers.length === 0) return undefined;
  const marks = new Uint8Array(count);
  let end = 0;
  for (const { first, last } of helpers.sort((a, b) => a.first - b.first)) {
    marks.fill(1, Math.max(first, end), last + 1);
    end = Math.max(end, last + 1);
  }
  return marks;
}
