// Decides what the visitor's files are: a new model, or what an earlier one lacked.
import { ModelError } from 'rastra';
import { messageOf } from '../shared/dom.js';
import { type Files, FORMATS, modelsAmong } from './files.js';
import { loadSubject, type ModelSubject, type Source } from './subject.js';

interface Failure {
  message: string;
  /** A model that would open with more files. */
  incomplete?: Source;
}

/** Has both if one of a folder's models is broken and the next is not. */
export interface Outcome {
  subject?: ModelSubject;
  failure?: Failure;
}

export function failureOf(source: Source, cause: unknown): Failure {
  const message = `Could not open ${source.entry ?? source.path}: ${messageOf(cause)}`;
  if (!(cause instanceof ModelError && cause.code === 'FILE_ACCESS')) return { message };
  return { message: `${message}. Add the missing file to complete the model.`, incomplete: source };
}

export function openSource(source: Source): Promise<Outcome> {
  return loadSubject(source).then(
    (subject) => ({ subject }),
    (cause) => ({ failure: failureOf(source, cause) }),
  );
}

/** `earlier` has the model that is shown, and the failure of a later one that is incomplete. */
export async function openFiles(files: Files, earlier: Outcome): Promise<Outcome> {
  const paths = modelsAmong(files);
  if (paths.length > 0) return openFirst(files, paths);
  const completed = await complete(files, earlier);
  if (completed) return completed;
  // A model is known by its content too, so a lone file is tried whatever its name.
  const lone = files.size === 1 ? await openFirst(files, [...files.keys()]) : undefined;
  if (lone?.subject) return lone;
  const message = lone?.failure?.message ?? `None of these ${files.size} files is a model (${FORMATS}).`;
  return { failure: earlier.failure ?? { message } };
}

async function openFirst(files: Files, paths: string[]): Promise<Outcome> {
  let first: Failure | undefined;
  for (const path of paths) {
    const { subject, failure } = await openSource({ files, path });
    first ??= failure;
    if (subject) return { subject, failure: first };
  }
  return { failure: first };
}

const complaintsOf = ({ subject, failure }: Outcome) => failure?.message ?? subject?.model.warnings.join('\n');

/** Gives `files` to each earlier model that has a complaint, until one's complaints change. */
async function complete(files: Files, { subject, failure }: Outcome): Promise<Outcome | undefined> {
  for (const before of [{ failure }, { subject }] as Outcome[]) {
    const source = before.failure?.incomplete ?? before.subject?.source;
    if (!source || !complaintsOf(before)) continue;
    // They stay even if they change nothing: a texture may come before the library that names it.
    for (const [path, file] of files) source.files.set(path, file);
    const after = await openSource(source);
    if (complaintsOf(after) !== complaintsOf(before)) return after;
  }
}
