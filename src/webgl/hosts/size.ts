// Tells when a canvas element's width or height is set.

import { watchSetter, wrapMethod } from './patch.js';

const SIDES = ['width', 'height'];

/** Returns the function that starts to watch one canvas. */
export function watchElementSizes(resized: (canvas: HTMLCanvasElement) => void): (canvas: HTMLCanvasElement) => void {
  const { prototype } = HTMLCanvasElement;
  const observers = new WeakMap<HTMLCanvasElement, MutationObserver>();
  // An observer sees every way to change an attribute, but tells only later. The usual ways ask it at once.
  const settle = (canvas: HTMLCanvasElement) => {
    if (observers.get(canvas)?.takeRecords().length) resized(canvas);
  };
  for (const side of SIDES) watchSetter(prototype, side, settle);
  for (const name of ['setAttribute', 'setAttributeNS', 'removeAttribute']) {
    wrapMethod(prototype, name, (original) => (canvas, ...args) => {
      original(canvas, ...args);
      settle(canvas);
    });
  }
  return (canvas) => {
    const observer = new MutationObserver(() => resized(canvas));
    observer.observe(canvas, { attributes: true, attributeFilter: SIDES });
    observers.set(canvas, observer);
  };
}
