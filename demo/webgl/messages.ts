// What the view, its worker and the scenes say to each other.

export type Library = 'three' | 'pixi';
export type Renderer = 'rastra' | 'browser';

/** What a scene exports: it sets itself up on the canvas, and gives a function that draws one moment. */
export type Start = (canvas: OffscreenCanvas) => Promise<(seconds: number) => void>;

export interface Job {
  canvas: OffscreenCanvas;
  library: Library;
  renderer: Renderer;
}

/** A job comes first, and once. Each number after it asks for the frame at that many seconds. */
export type Request = Job | number;

export type Report =
  { type: 'ready'; device: string } | { type: 'drawn'; ms: number } | { type: 'failed'; message: string };
