// The settings that only a visitor's model has.
import { segmented, select, toggle } from '../shared/controls.js';
import { h } from '../shared/dom.js';
import { modelsAmong } from './files.js';
import type { ModelSubject, Source } from './subject.js';
import type { Viewer } from './viewer.js';

/** The controls show what `viewer` shows now. Those that need the model read again call `open`. */
export function modelSettings(viewer: Viewer, subject: ModelSubject, open: (source: Source) => void): HTMLElement[] {
  const { model, source } = subject;
  const animations = model.animations.map(({ name }) => name);
  return [
    ...modelList(subject, open),
    ...namedList('Variant', model.variants, 'Default', source.variant, (variant) => open({ ...source, variant })),
    ...namedList('Animation', animations, 'Rest pose', viewer.animation, (index) => viewer.setAnimation(index)),
    ...(animations.length > 0 ? [toggle('Play', viewer.playing, (on) => viewer.setPlaying(on))] : []),
    segmented('Up axis', { y: 'Y', z: 'Z' }, model.up, (up) => open({ ...source, up })),
    ...warningList(model.warnings),
  ];
}

/** The models among the files, with those of the open archive in its place. */
function modelList({ model, source }: ModelSubject, open: (source: Source) => void): HTMLElement[] {
  const { files } = source;
  const paths = new Set([...modelsAmong(files), source.path]);
  const choices = [...paths].flatMap((path): Source[] =>
    path === source.path && source.entry
      ? [...model.entries].sort().map((entry) => ({ files, path, entry }))
      : [{ files, path }],
  );
  if (choices.length < 2) return [];
  const labels = choices.map(({ path, entry }, index) => [index, entry ? `${path}/${entry}` : path]);
  const shown = choices.findIndex(({ path, entry }) => path === source.path && entry === source.entry);
  return [select<string>('Model', Object.fromEntries(labels), `${shown}`, (key) => open(choices[Number(key)]))];
}

/** A choice of one of `names`, by its index, or of none. */
function namedList(
  label: string,
  names: string[],
  none: string,
  chosen: number | undefined,
  onChange: (index: number | undefined) => void,
): HTMLElement[] {
  if (names.length === 0) return [];
  const labels = Object.fromEntries(names.map((name, index) => [index, name || `${label} ${index + 1}`]));
  return [
    select<string>(label, { ...labels, none }, `${chosen ?? 'none'}`, (key) =>
      onChange(key === 'none' ? undefined : Number(key)),
    ),
  ];
}

function warningList(warnings: string[]): HTMLElement[] {
  if (warnings.length === 0) return [];
  const summary = h('summary', {}, warnings.length === 1 ? '1 warning' : `${warnings.length} warnings`);
  return [
    h('details', { class: 'note', open: true }, summary, h('ul', {}, ...warnings.map((text) => h('li', {}, text)))),
  ];
}
