// The built-in functions of GLSL ES. Each is written once, in IR operations, for both back ends and for constants.

import type { Language } from '../dialect.js';
import type { Type } from '../types.js';
import { COMMON } from './common.js';
import { ES_100_BUILTINS } from './es100.js';
import { GEOMETRIC } from './geometric.js';
import { PACKING } from './packing.js';
import type { Builtin } from './signature.js';
import { TEXTURE } from './texture.js';
import { TRANSCENDENTAL } from './transcendental.js';

export type { Builtin };

const BUILTINS = new Map(Object.entries({ ...TRANSCENDENTAL, ...COMMON, ...PACKING, ...GEOMETRIC, ...TEXTURE }));

export function isBuiltinName(
  name: string,
  { dialect, extensions }: Pick<Language, 'dialect' | 'extensions'>,
): boolean {
  if (dialect.version === 300) return BUILTINS.has(name);
  const older = ES_100_BUILTINS.get(name);
  return !!older && (!older.extension || extensions.has(older.extension));
}

/** The overload that takes exactly these types. */
export function findBuiltin(name: string, types: readonly Type[], language: Language): Builtin | undefined {
  const { stage, dialect } = language;
  if (!isBuiltinName(name, language)) return undefined;
  const older = dialect.version === 100 ? ES_100_BUILTINS.get(name) : undefined;
  if (older && ((older.stage ?? stage) !== stage || !older.takes(types))) return undefined;
  return BUILTINS.get(older?.name ?? name)?.(types, stage, !!language.rules.webgl);
}
