// Takes the gzip and zip wrappers off a model.

import { ArgumentError, LimitError, ModelError, RastraError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/quote.js';
import type { SideFileReader } from '../../paths/side-file.js';
import { kindByName, SUPPORTED, unsupported } from '../unsupported.js';
import type { Warnings } from '../warnings.js';
import { UnpackBudget } from './budget.js';
import type { ZipEntry } from './directory.js';
import { gunzip } from './inflate.js';
import { isGzip, isZip } from './signatures.js';
import { Zip } from './zip.js';

interface GivenFile {
  name: string;
  bytes: Uint8Array;
  readSideFile?: SideFileReader;
}

export interface UnpackedFile extends GivenFile {
  /** See `SideFiles`. */
  storedSize(bytes: Uint8Array): number;
  /** If it came from a zip archive: the paths of the models there, with its own first. */
  entries?: string[];
  /** If it is 3MF, which is a zip archive itself. */
  parts?: Zip;
}

/** The richest format first, since an archive often holds one model in several. Model sites put one zip in another. */
const MODEL_NAMES = ['glb|gltf|vrm', '3mf', 'obj', 'ply', 'stl', 'zip'].map(
  (ends) => new RegExp(`\\.(${ends})(\\.gz)?$`, 'i'),
);
const SHOWN_PATHS = 10;

export function unpack(given: GivenFile, entry: string | undefined, warnings: Warnings): UnpackedFile {
  const budget = new UnpackBudget(given.bytes.length);
  const readers: ((path: string) => Uint8Array | undefined)[] = [];
  const readSideFile = (path: string) => {
    for (const read of readers) {
      const bytes = read(path);
      if (bytes) return bytes;
    }
    throw new ModelError('file not found in the archive', 'FILE_ACCESS');
  };
  let file: UnpackedFile = { ...given, storedSize: budget.storedSize };
  let wanted = entry;
  for (let depth = 0; !file.parts && (isGzip(file.bytes) || isZip(file.bytes)); depth++) {
    if (depth === LIMITS.archiveDepth)
      throw new LimitError(`archives lie more than ${LIMITS.archiveDepth} deep in one another`);
    if (isGzip(file.bytes)) {
      file = { ...file, name: file.name.replace(/\.gz$/i, ''), bytes: gunzip(file.bytes, budget) };
      continue;
    }
    const zip = new Zip(file.bytes, budget);
    if (is3mf(zip, file.name)) {
      readers.unshift((path) => readFrom(zip, zip.index.find(path)));
      file = { ...file, parts: zip, readSideFile };
      continue;
    }
    const { chosen, others, rest } = choose(zip, file.name, wanted);
    wanted = rest;
    readers.unshift((path) => readFrom(zip, zip.index.find(path, chosen.path)));
    const [outer, ...besideOuter] = file.entries ?? [];
    const paths = [chosen, ...others].map(({ path }) => (outer ? `${outer}/${path}` : path));
    const name = chosen.path.slice(chosen.path.lastIndexOf('/') + 1);
    file = { ...file, name, bytes: readModel(zip, chosen), readSideFile, entries: [...paths, ...besideOuter] };
  }
  const { entries = [] } = file;
  if (wanted !== undefined && file.entries) throw noEntry(wanted, entries);
  if (entry === undefined && entries.length > 1) {
    const choice = `${quote(entries[0])} is loaded; choose another with --entry (the entry option)`;
    warnings.add(`the archive has ${entries.length} models, and ${choice}: ${list(entries.slice(1))}`);
  }
  return file;
}

/** A package has a model part and relationships. With only one of them, it must not be an archive of other models. */
function is3mf(zip: Zip, name: string): boolean {
  const hasPart = zip.entries.some(({ path }) => /\.model$/i.test(path));
  const hasRelationships = zip.index.at('_rels/.rels') !== undefined;
  if (hasPart && hasRelationships) return true;
  return (hasPart || (hasRelationships && /\.3mf$/i.test(name))) && modelsIn(zip).length === 0;
}

const readFrom = (zip: Zip, entry?: ZipEntry) => entry && zip.read(entry);

function readModel(zip: Zip, entry: ZipEntry): Uint8Array {
  try {
    return zip.read(entry);
  } catch (error) {
    if (error instanceof RastraError) error.message = `cannot read ${quote(entry.path)}: ${error.message}`;
    throw error;
  }
}

/** Best first. Within a format, the whole is larger than its parts and its simpler versions. */
function modelsIn({ entries }: Zip): ZipEntry[] {
  return MODEL_NAMES.flatMap((name) => entries.filter(({ path }) => name.test(path)).sort((a, b) => b.size - a.size));
}

/** `rest` is what is left of `wanted` to look for, if the chosen file is an archive too. */
function choose(zip: Zip, name: string, wanted?: string): { chosen: ZipEntry; others: ZipEntry[]; rest?: string } {
  const models = modelsIn(zip);
  const choice = (chosen: ZipEntry, rest?: string) => ({
    chosen,
    others: models.filter((each) => each !== chosen),
    rest,
  });
  if (wanted === undefined) return choice(models[0] ?? loneFile(zip, name));
  const inner = models.find(({ path }) => wanted.startsWith(`${path}/`));
  if (inner) return choice(inner, wanted.slice(inner.path.length + 1));
  const ending = `/${wanted.replaceAll('\\', '/').toLowerCase()}`;
  const exact = zip.index.at(wanted);
  const matches = exact ? [exact] : zip.entries.filter(({ path }) => path.toLowerCase().endsWith(ending));
  if (matches.length === 1) return choice(matches[0]);
  if (matches.length > 1) {
    throw new ArgumentError(`the entry ${quote(wanted)} could be any of: ${list(matches.map(({ path }) => path))}`);
  }
  if (/\.zip$/i.test(models[0]?.path ?? '')) return choice(models[0], wanted);
  throw noEntry(
    wanted,
    models.map(({ path }) => path),
  );
}

/** For an archive in which nothing is named as a model. A lone file may be one all the same. */
function loneFile({ entries }: Zip, name: string): ZipEntry {
  const paths = entries.map(({ path }) => path);
  const own = kindByName(name);
  if (own) throw new ModelError(unsupported(own));
  if (entries.length === 1) return entries[0];
  const kind = kindByName(...paths);
  if (kind) throw new ModelError(unsupported(kind, `${quote(kind.name)} in the archive`));
  throw new ModelError(`the archive holds no model (supported: ${SUPPORTED}); its files are: ${list(paths)}`);
}

function noEntry(wanted: string, paths: string[]): ArgumentError {
  return new ArgumentError(`the archive has no entry ${quote(wanted)} (its models are: ${list(paths)})`);
}

function list(paths: string[]): string {
  const shown = paths.slice(0, SHOWN_PATHS).map(quote).join(', ') || 'none';
  return paths.length > SHOWN_PATHS ? `${shown}, and ${paths.length - SHOWN_PATHS} more` : shown;
}
