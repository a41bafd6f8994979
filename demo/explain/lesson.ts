import type { Rasterizer, RasterizerOptions } from 'rastra';

export interface Lesson {
  /** Its link is #/explain/id. */
  id: string;
  /** A word or two, for the list of lessons. */
  name: string;
  title: string;
  paragraphs: string[];
  /** Something to try. */
  challenge: string;
  /** The package's files that do what the lesson shows. */
  sources: string[];
  build(context: LessonContext): Exhibit | Promise<Exhibit>;
}

export interface LessonContext {
  /** On the TypeScript back end by default. It is disposed when the visitor leaves the lesson. */
  createRasterizer(options: RasterizerOptions): Promise<Rasterizer>;
}

/** The interactive half of a lesson. */
export interface Exhibit {
  figures: HTMLElement[];
  controls?: HTMLElement[];
  /** Tables and the like, shown beside the figure. */
  aside?: HTMLElement;
}
