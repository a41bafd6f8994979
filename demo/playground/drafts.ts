// The user's edits of each example, and which one is open. A tab reloads what it had, and never writes over edits from
// another tab that it has not seen: its own then go into a copy. The id of a copy is like `julia.2`.

import { EXAMPLES, type Example } from './examples/index.js';
import { allTabs, thisTab } from './storage.js';

const DRAFT = 'draft.';
const REVERTED = 'reverted.';

const recall = (key: string) => thisTab.get(key) ?? allTabs.get(key);

function remember(key: string, value: string | undefined): boolean {
  thisTab.set(key, value);
  return allTabs.set(key, value);
}

const exampleOf = (id: string) => EXAMPLES.find((example) => example.id === id.split('.')[0]);

export class Draft {
  readonly #example: Example;
  #id: string;
  #text: string;
  /** Whether the text will be there on the next visit. */
  isSaved = true;

  /** Opens a draft, by default the one that was open last. */
  constructor(id = recall('example') ?? '') {
    const example = exampleOf(id);
    this.#example = example ?? EXAMPLES[0];
    this.#id = example ? id : this.#example.id;
    this.#text = recall(DRAFT + this.#id) ?? this.#example.source;
    remember('example', this.#id);
  }

  get id(): string {
    return this.#id;
  }

  get text(): string {
    return this.#text;
  }

  get isOriginal(): boolean {
    return this.#text === this.#example.source;
  }

  /** The example, or once it is back, the edits that it replaced. */
  get otherText(): string | undefined {
    return this.isOriginal ? recall(REVERTED + this.#id) : this.#example.source;
  }

  /** Of every draft that can be opened, by id. */
  titles(): Record<string, string> {
    const stored = allTabs.keys().flatMap((key) => (key.startsWith(DRAFT) ? [key.slice(DRAFT.length)] : []));
    const ids = [this.#id, ...stored].sort();
    return Object.fromEntries(
      EXAMPLES.flatMap(({ id, title }) => {
        const copies = ids.filter((other) => other.startsWith(`${id}.`));
        return [[id, title], ...copies.map((copy) => [copy, `${title}, copy ${copy.slice(id.length + 1)}`])];
      }),
    );
  }

  /** Keeps the edits, so that a revert can be undone even after a reload. */
  prepareRevert(): void {
    if (!this.isOriginal) remember(REVERTED + this.#id, this.#text);
  }

  save(text: string): void {
    const stored = allTabs.get(DRAFT + this.#id);
    if (stored !== undefined && stored !== this.#text) this.#moveToCopy();
    this.#text = text;
    this.isSaved = remember(DRAFT + this.#id, this.isOriginal ? undefined : text);
  }

  #moveToCopy(): void {
    const reverted = recall(REVERTED + this.#id);
    thisTab.set(DRAFT + this.#id, undefined);
    let copy = 2;
    while (recall(`${DRAFT}${this.#example.id}.${copy}`) !== undefined) copy++;
    this.#id = `${this.#example.id}.${copy}`;
    remember(REVERTED + this.#id, reverted);
    remember('example', this.#id);
  }
}
