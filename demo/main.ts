// The router: shows the view that the address names, as in #/race. What follows a further slash is the view's own.
import { h, messageOf } from './shared/dom.js';

/** `mount` builds the view inside `root` and returns its clean-up. */
interface View {
  mount(root: HTMLElement): () => void;
}

const views = import.meta.glob<View>([
  './viewer/index.ts',
  './race/index.ts',
  './playground/index.ts',
  './explain/index.ts',
]);
const pageError = document.getElementById('page-error') as HTMLElement;
let shown: { name: string; unmount?: () => void } | undefined;

function showError(error: unknown): void {
  Object.assign(pageError, { textContent: messageOf(error), hidden: false });
}

function markLink(name: string): void {
  for (const link of document.querySelectorAll<HTMLAnchorElement>('.site-header nav a')) {
    link.ariaCurrent = link.hash === `#/${name}` ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · rastra: 3D rendering with no GPU`;
  }
}

async function route(): Promise<void> {
  const asked = location.hash.split('/')[1];
  const name = `./${asked}/index.ts` in views ? asked : 'viewer';
  if (name === shown?.name) return;
  shown?.unmount?.();
  const next: typeof shown = { name };
  shown = next;
  pageError.hidden = true;
  markLink(name);
  const root = h('main', { 'data-view': name });
  document.querySelector('main')?.replaceWith(root);
  const view = await views[`./${name}/index.ts`]();
  // The visitor may have moved on while the view loaded.
  if (shown === next) next.unmount = view.mount(root);
}

addEventListener('error', (event) => showError(event.message));
addEventListener('unhandledrejection', (event) => showError(event.reason));
addEventListener('hashchange', route);
route();
