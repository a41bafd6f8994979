import type { Vec2, Vec3 } from '../model.js';
import { TextScanner, unquote } from '../text-scanner.js';

export interface MtlMap {
  path: string;
  clamp: boolean;
  scale: Vec2;
  offset: Vec2;
  bumpMultiplier: number;
  /** The one that `-imfchan` names, from 0 for red to 3 for alpha. */
  channel: number | undefined;
}

const COLORS = ['kd', 'ks', 'ke', 'tf'] as const;
const SCALARS = ['ns', 'd', 'tr', 'illum', 'ni', 'pr', 'pm', 'ps', 'pc', 'pcr', 'aniso', 'anisor'] as const;
const MAPS = ['map_kd', 'map_ks', 'map_ke', 'map_d', 'norm', 'bump', 'map_pr', 'map_pm', 'map_ps'] as const;
const SYNONYMS = new Map([
  ['map_bump', 'bump'],
  ['map_norm', 'norm'],
  ['map_normal', 'norm'],
  ['map_kn', 'norm'],
  ['map_opacity', 'map_d'],
  ['map_emissive', 'map_ke'],
]);

const CHANNELS = new Map<string | undefined, number>([
  ['r', 0],
  ['g', 1],
  ['b', 2],
  ['m', 3],
]);

/** A material's statements, as written, by their keywords in lower case. */
export type MtlMaterial = { key: string } & Partial<
  Record<(typeof COLORS)[number], Vec3> &
    Record<(typeof SCALARS)[number], number> &
    Record<(typeof MAPS)[number], MtlMap>
>;

/** Skips the statements that it does not know or cannot read. */
export function parseMtl(bytes: Uint8Array): MtlMaterial[] {
  const materials: MtlMaterial[] = [];
  for (const text = new TextScanner(bytes); !text.atEnd; text.nextLine()) {
    const word = text.keyword();
    const keyword = SYNONYMS.get(word) ?? word;
    const material = materials.at(-1) ?? { key: '' };
    if (keyword === 'newmtl') materials.push({ key: text.key() });
    else if (isOneOf(COLORS, keyword)) material[keyword] = readColor(text) ?? material[keyword];
    else if (isOneOf(SCALARS, keyword)) material[keyword] = readNumbers(text)[0] ?? material[keyword];
    else if (isOneOf(MAPS, keyword)) material[keyword] = parseMap(text.rest()) ?? material[keyword];
  }
  return materials;
}

function isOneOf<Word extends string>(words: readonly Word[], word: string): word is Word {
  return words.includes(word as Word);
}

/** Up to three, passing over words such as the `-halo` of `d`. */
function readNumbers(text: TextScanner): number[] {
  const numbers: number[] = [];
  while (numbers.length < 3 && text.hasField()) {
    const value = text.number();
    if (Number.isFinite(Math.fround(value))) numbers.push(value);
  }
  return numbers;
}

/** One number is a grey. */
function readColor(text: TextScanner): Vec3 | undefined {
  const [red, green = red, blue = red] = readNumbers(text);
  return red === undefined ? undefined : [red, green, blue];
}

const NUMBER = String.raw`[-+]?(?:\d{1,30}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?`;
const LIST_OPTION = String.raw`(mm|o|s|t)((?:\s+${NUMBER}){1,3})`;
const SINGLE_OPTION = String.raw`(blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|texres|type)\s+(\S+)`;
const OPTION = new RegExp(String.raw`(?<=^|\s)-(?:${LIST_OPTION}|${SINGLE_OPTION})(?=\s|$)`, 'gi');

/** Options may come before or after the file name, which is all that is left, spaces included. */
function parseMap(statement: string): MtlMap | undefined {
  const options = new Map<string, string>();
  for (const [, listName, numbers, singleName, word] of statement.matchAll(OPTION)) {
    options.set((listName ?? singleName).toLowerCase(), (numbers ?? word).trim().toLowerCase());
  }
  const pair = (name: string, fallback: number): Vec2 => {
    const values = (options.get(name)?.split(/\s+/) ?? []).map((value) => Number(value.replace(',', '.')));
    const [x, y] = [values[0], values[1]].map((value) => (Number.isFinite(Math.fround(value)) ? value : fallback));
    return [x, y];
  };
  const path = unquote(statement.replace(OPTION, '').trim());
  if (!path) return undefined;
  return {
    path,
    clamp: options.get('clamp') === 'on',
    scale: pair('s', 1),
    offset: pair('o', 0),
    bumpMultiplier: pair('bm', 1)[0],
    channel: CHANNELS.get(options.get('imfchan')),
  };
}
