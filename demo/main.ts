import type { BackendName } from 'rastra';
import { createScaledKnot } from './model/index.js';
import { type FrameReport, Viewer } from './viewer/viewer.js';

function element<Type extends HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

function showError(error: unknown): void {
  Object.assign(element('error'), { textContent: String(error), hidden: false });
}

function showFrame({ backend, ms, width, height, triangles }: FrameReport): void {
  element('view').dataset.backend = backend;
  element('frame-time').textContent = `${ms.toFixed(1)} ms`;
  element('frame-facts').textContent = `${width}×${height}, ${triangles.toLocaleString('en')} triangles`;
}

addEventListener('error', (event) => showError(event.message));
addEventListener('unhandledrejection', (event) => showError(event.reason));

const viewer = new Viewer(element('view'), createScaledKnot(), showFrame);
element('backend').addEventListener('change', (event) => {
  element('error').hidden = true;
  viewer.useBackend((event.target as HTMLInputElement).value as BackendName);
});
viewer.useBackend('wasm');
