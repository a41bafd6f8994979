// All that one context holds, with its errors and its loss.

import { RastraError } from '../core/errors.js';
import { Device, type ResourceSet } from '../device/device.js';
import { BufferBindings } from './buffer-bindings.js';
import { GL } from './constants.js';
import type { ContextAttributes } from './context-attributes.js';
import { Drawer } from './draw/drawer.js';
import { ERROR_NAMES, GLError, invalidOperation } from './errors.js';
import type { Extension } from './feature.js';
import type { CanvasHost, ContextOptions } from './host.js';
import { Images } from './images/index.js';
import type { GLObject } from './objects/object.js';
import type { ProgramObject } from './objects/program.js';
import type { ActiveQueries } from './objects/query.js';
import { State } from './state.js';

/** As in browsers, so that an error in every frame does not flood the console. */
const MOST_WARNINGS = 32;

export class Context {
  readonly version: 1 | 2;
  readonly host: CanvasHost;
  readonly attributes: ContextAttributes;
  /** Those that are enabled, by name, each with the user's object. */
  readonly extensions = new Map<string, { extension: Extension; wrapper: object }>();
  lost = false;
  /** Replaced at each loss and each restoration, which makes every object invalid. */
  era: object = {};

  // Made anew when the context is restored.
  device!: Device;
  state!: State;
  buffers!: BufferBindings;
  images!: Images;
  drawer!: Drawer;
  program!: ProgramObject | null;
  queries!: ActiveQueries;

  readonly #options: ContextOptions;
  readonly #errors = new Set<number>();
  #warnings = 0;
  #restorable = false;
  #destroyed = false;

  constructor(version: 1 | 2, host: CanvasHost, attributes: ContextAttributes, options: ContextOptions) {
    this.version = version;
    this.host = host;
    this.attributes = attributes;
    this.#options = options;
    this.#start();
  }

  /** Whether an extension is enabled. */
  has(name: string): boolean {
    return this.extensions.has(name);
  }

  /** Makes an object whose resources are freed once it is dropped. */
  create<T extends GLObject>(Type: new (context: Context, resources: ResourceSet) => T): T {
    return this.device.createOwner((resources) => new Type(this, resources));
  }

  owns(object: GLObject | null): boolean {
    return object?.era === this.era;
  }

  /** For is… calls: it is this context's, and not deleted. */
  isLive(object: GLObject | null): boolean {
    return object?.era === this.era && !object.deleted;
  }

  checkOwned(object: GLObject): void {
    if (!this.owns(object)) throw invalidOperation('the object belongs to another context, or is from before a loss');
  }

  /** For an object that is about to be bound, attached or used. Null passes. */
  checkLive(object: GLObject | null): void {
    if (!object) return;
    this.checkOwned(object);
    if (object.deleted) throw invalidOperation('the object has been deleted');
  }

  /** For delete… calls: whether there is anything to do. */
  canDelete<T extends GLObject>(object: T | null): object is T {
    if (object) this.checkOwned(object);
    return object !== null && !object.deleted;
  }

  warn(message: string): void {
    if (++this.#warnings <= MOST_WARNINGS) this.host.warn(`WebGL: ${message}`);
    if (this.#warnings === MOST_WARNINGS) this.host.warn('WebGL: no more errors will be shown for this context');
  }

  /** Turns what a call threw into a GL error or a lost context. Anything else, such as a DOM exception, is thrown on. */
  report(call: string, error: unknown): void {
    if (error instanceof GLError) {
      this.#errors.add(error.code);
      this.warn(`${ERROR_NAMES[error.code]}: ${call}: ${error.message}`);
    } else if (!(error instanceof RastraError)) {
      throw error;
    } else if (error.code === 'OUT_OF_MEMORY' || error.code === 'LIMIT_EXCEEDED') {
      this.report(call, new GLError(GL.OUT_OF_MEMORY, error.message));
    } else {
      this.host.warn(`WebGL: CONTEXT_LOST_WEBGL: ${call}: ${error.message}`);
      this.lose(error.message);
    }
  }

  takeError(): number {
    const [code = GL.NO_ERROR] = this.#errors;
    this.#errors.delete(code);
    return code;
  }

  lose(reason: string): void {
    if (this.lost) return;
    this.#stop();
    this.host.changed();
    this.host.later(() => {
      if (!this.#destroyed) this.#restorable = this.host.dispatch('webglcontextlost', reason);
    });
  }

  restore(): void {
    if (!this.lost) throw invalidOperation('the context is not lost');
    if (!this.#restorable) throw invalidOperation('no listener has prevented the default of webglcontextlost');
    this.host.later(() => {
      if (!this.#restorable) return;
      try {
        this.#start();
      } catch (error) {
        this.report('restoreContext', error);
        return;
      }
      this.host.dispatch('webglcontextrestored', '');
    });
  }

  destroy(): void {
    if (!this.lost) this.#stop();
    this.#destroyed = true;
    this.#restorable = false;
  }

  #start(): void {
    this.era = {};
    this.device = new Device(this.#options);
    this.device.backend.timeLimit = 1000 * this.#options.timeLimit;
    this.state = new State();
    this.buffers = new BufferBindings(this);
    this.drawer = new Drawer(this);
    this.program = null;
    this.queries = { samples: null, primitives: null };
    try {
      this.images = new Images(this);
    } catch (error) {
      this.device.dispose();
      throw error;
    }
    const { width, height } = this.images;
    this.state.viewport = { x: 0, y: 0, width, height };
    this.state.scissor = { x: 0, y: 0, width, height };
    this.#errors.clear();
    this.lost = this.#restorable = false;
  }

  #stop(): void {
    this.lost = true;
    this.era = {};
    this.#errors.clear();
    this.#errors.add(GL.CONTEXT_LOST_WEBGL);
    for (const [name, { extension }] of this.extensions) if (!extension.survivesLoss) this.extensions.delete(name);
    this.device.dispose();
  }
}
