import type { Material } from '../materials/material.js';
import { ShaderMaterial } from '../materials/shader.js';

/** Tells whether the values that something was made from are still the same. Scenes have no change notifications. */
export class Snapshot {
  #values: unknown[] = [];
  #next = 0;
  #changed = false;

  /** Compares a value with the one noted at the same place last time. */
  note(value: unknown): void {
    if (this.#values[this.#next] !== value) {
      this.#values[this.#next] = value;
      this.#changed = true;
    }
    this.#next++;
  }

  noteAll(values: ArrayLike<unknown>): void {
    for (let at = 0; at < values.length; at++) this.note(values[at]);
  }

  /** An image has a revision, and a ShaderMaterial's uniforms are read at every draw, so neither is looked into. */
  noteMaterial(material: Material): void {
    this.#noteFields(material, material instanceof ShaderMaterial ? 'uniforms' : 'image');
  }

  /** Whether anything differed since the last call. */
  takeChanged(): boolean {
    const changed = this.#changed || this.#next !== this.#values.length;
    if (changed) this.#values.length = this.#next;
    this.#next = 0;
    this.#changed = false;
    return changed;
  }

  #noteFields(fields: object, opaque: string): void {
    for (const key in fields) {
      const value = fields[key as keyof object] as unknown;
      if (key === 'image') this.noteAll([value, (value as { revision?: number } | undefined)?.revision]);
      else if (typeof value !== 'object' || value === null || key === opaque) this.note(value);
      else if (Array.isArray(value)) this.noteAll(value);
      else {
        this.note(key);
        this.#noteFields(value, opaque);
      }
    }
  }
}
