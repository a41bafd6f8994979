// What a back end needs from the platform to draw on several threads, and what it tells about them.

export interface WorkerEvents {
  /** The worker has called `ready`. */
  ready(): void;
  /** It could not start, threw or exited. */
  lost(reason: string): void;
}

export interface WorkerHost {
  readonly cores: number;
  /** Set where it is known beforehand that workers cannot run. */
  readonly obstacle?: string;
  /** Calls `source`, the text of a function `(data, ready)`, on a new thread, which ends when it returns. Gives the means to end it sooner. */
  spawn(source: string, data: unknown, events: WorkerEvents): () => void;
}

export interface Threads {
  /** How many can draw now, the caller included. */
  readonly count: number;
  /** Why the caller draws alone, if it does. */
  readonly whyAlone: string | undefined;
  /** Resolves once the workers that were asked for by number have started or failed. */
  readonly started: Promise<void>;
}
