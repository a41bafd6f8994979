// The interface of the npm package `gl`.

import { handleOf } from '../attach.js';
import type { CanvasOptions } from '../options.js';
import { wrapMethod } from '../patch.js';
import type { ContextAttributes, WebGL1, WebGL2 } from '../types.js';
import { createCanvas } from './canvas.js';

export interface HeadlessGlOptions extends ContextAttributes, CanvasOptions {
  createWebGL2Context?: boolean;
}

export interface HeadlessGlMethods {
  resize(width: number, height: number): void;
  destroy(): void;
  getExtension(name: 'STACKGL_resize_drawingbuffer'): Pick<HeadlessGlMethods, 'resize'>;
  getExtension(name: 'STACKGL_destroy_context'): Pick<HeadlessGlMethods, 'destroy'>;
}

/** Null if the width or the height is less than 1. As in headless-gl, there is no antialiasing unless it is asked for. */
export function createContext(
  width: number,
  height: number,
  options: HeadlessGlOptions & { createWebGL2Context: true },
): WebGL2 & HeadlessGlMethods;
export function createContext(width: number, height: number, options?: HeadlessGlOptions): WebGL1 & HeadlessGlMethods;
export function createContext(width: number, height: number, options?: HeadlessGlOptions): object | null {
  if ((width | 0) <= 0 || (height | 0) <= 0) return null;
  const canvas = createCanvas(width | 0, height | 0, options ?? {});
  const attributes = { ...options, antialias: options?.antialias ?? false };
  const gl = canvas.getContext(options?.createWebGL2Context ? 'webgl2' : 'webgl', attributes);
  if (!gl) return null;

  const resize = (width: number, height: number) => void Object.assign(canvas, { width, height });
  const destroy = () => handleOf(canvas)?.destroy();
  addExtensions(gl, { STACKGL_resize_drawingbuffer: { resize }, STACKGL_destroy_context: { destroy } });
  // Programs written for headless-gl, whose contexts have no canvas, assign one of their own.
  for (const [name, value] of Object.entries({ canvas, resize, destroy })) {
    Object.defineProperty(gl, name, { value, writable: true, configurable: true });
  }
  return gl;
}

export function createWebGL2Context(
  width: number,
  height: number,
  options?: HeadlessGlOptions,
): WebGL2 & HeadlessGlMethods {
  return createContext(width, height, { ...options, createWebGL2Context: true });
}

function addExtensions(gl: object, extensions: Record<string, object>): void {
  const names = Object.keys(extensions);
  wrapMethod(gl, 'getSupportedExtensions', (standard) => () => standard(gl)?.concat(names) ?? null);
  wrapMethod(gl, 'getExtension', (standard) => (_, ...args) => {
    const name = names.find((each) => each.toLowerCase() === String(args[0]).toLowerCase());
    return name ? extensions[name] : standard(gl, ...args);
  });
}
