import { JsGroup, type Layer, type LayerSink } from '../backend/js/sorted.js';
import type { Comparison } from '../core/backend/index.js';
import type { Pixel } from './pixel.js';
import type { FragmentRecord } from './types.js';

interface Entry {
  record: FragmentRecord;
  distance: number;
  /** One for each sample that passed. */
  layers: Layer[];
}

/** A group of sorted draws at one pixel. Their fragments change its colour only when the group ends. */
export class PixelGroup implements LayerSink {
  /** Once it is finished: from far to near at the pixel's centre. */
  fragments: FragmentRecord[] = [];
  readonly #pixel: Pixel;
  readonly #entries: Entry[] = [];
  #layers: Layer[] = [];

  constructor(pixel: Pixel) {
    this.#pixel = pixel;
  }

  add(_: number, layer: Layer): void {
    this.#layers.push(layer);
  }

  /** The layers since the last call are this fragment's. */
  addFragment(record: FragmentRecord, depthCompare: Comparison): void {
    const distance = depthCompare.startsWith('greater') ? -record.depth : record.depth;
    this.#entries.push({ record, distance, layers: this.#layers });
    this.#layers = [];
  }

  /** A fragment's `after` has it and all before it in the list, blended in each sample's own order. */
  finish(): void {
    const pixel = this.#pixel;
    const restore = pixel.saveColor();
    const farToNear = [...this.#entries].sort((a, b) => b.distance - a.distance);
    const shown = new Set<Entry>();
    let state = pixel.state();
    for (const entry of farToNear) {
      Object.assign(entry.record.before, { color: state.color, colors: state.colors });
      if (entry.layers.length > 0) {
        restore();
        this.#blend(shown.add(entry));
        state = pixel.state();
      }
      Object.assign(entry.record.after, { color: state.color, colors: state.colors });
    }
    this.fragments = farToNear.map(({ record }) => record);
  }

  dispose(): void {}

  #blend(shown: Set<Entry>): void {
    const { framebuffer, rect } = this.#pixel;
    const group = new JsGroup(framebuffer);
    for (const entry of this.#entries) if (shown.has(entry)) for (const layer of entry.layers) group.add(rect.y, layer);
    group.finish();
  }
}
