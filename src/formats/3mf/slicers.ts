// Slicers save modifiers, support blockers and negative parts as ordinary meshes, and say which they are in files of their own.

import { ModelError } from '../../core/errors.js';
import { remember } from '../../core/remember.js';
import type { Zip } from '../archive/zip.js';
import { NONE } from '../mesh/polygons.js';
import type { Warnings } from '../warnings.js';
import { indexOf, readXml } from './xml.js';

/** A piece of an object. PrusaSlicer 2 gives a range of its triangles, and other slicers the id of a component. */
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
const PROJECT_FILE = 'Metadata/PrusaSlicer3_project.json';

/** By the object's id in the root part. */
export function readSettings(zip: Zip): Map<number, ObjectSettings> {
  const settings = new Map<number, ObjectSettings>();
  for (const entry of SETTINGS_FILES.flatMap((path) => zip.index.find(path) ?? [])) {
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
  const project = zip.index.find(PROJECT_FILE);
  if (project) readProject(zip.read(project), settings);
  return settings;
}

/** PrusaSlicer 3 has components, and lists their types in JSON. */
function readProject(bytes: Uint8Array, settings: Map<number, ObjectSettings>): void {
  try {
    const { objects = [] } = JSON.parse(new TextDecoder().decode(bytes));
    for (const { id, volumes = [] } of objects) {
      const toVolume = ({ id, type }: Volume) => ({ id, type: `${type}`, first: NONE, last: NONE });
      if (!settings.has(id)) settings.set(id, { volumes: volumes.map(toVolume) });
    }
  } catch (cause) {
    throw new ModelError(`"${PROJECT_FILE}" is damaged`, 'MODEL_INVALID', { cause });
  }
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
