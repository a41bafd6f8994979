// The router: shows the view that the address names, as in #/race. What follows a further slash is the view's own.
import { h, messageOf } from './shared/dom.js';
import { setTitle, type View } from './shared/view.js';

/** Only the page that is shown has its `root` in the document. `view` is there once its code has loaded. */
interface Page {
  root: HTMLElement;
  view?: View;
}

const modules = import.meta.glob<{ mount(root: HTMLElement): View }>('./*/index.ts');
const pageError = document.getElementById('page-error') as HTMLElement;
const pages = new Map<string, Page>();
let shown: Page | undefined;

function showError(error: unknown): void {
  Object.assign(pageError, { textContent: messageOf(error), hidden: false });
}

function markLink(name: string): void {
  for (const link of document.querySelectorAll<HTMLAnchorElement>('.site-header nav a')) {
    link.ariaCurrent = link.hash === `#/${name}` ? 'page' : null;
    if (link.ariaCurrent) setTitle(link.textContent);
  }
}

async function route(): Promise<void> {
  const asked = location.hash.split('/')[1];
  const name = `./${asked}/index.ts` in modules ? asked : 'viewer';
  const page = pages.get(name) ?? { root: h('main', { 'data-view': name }) };
  if (page === shown) return;
  pages.set(name, page);
  shown?.view?.pause();
  shown = page;
  pageError.hidden = true;
  markLink(name);
  document.querySelector('main')?.replaceWith(page.root);
  scrollTo(0, 0);
  if (!page.view) {
    const { mount } = await modules[`./${name}/index.ts`]();
    // While the code loaded, the visitor may have moved on, or left and come back.
    if (page !== shown || page.view) return;
    page.view = mount(page.root);
  }
  page.view.resume();
}

addEventListener('error', (event) => showError(event.message));
addEventListener('unhandledrejection', (event) => showError(event.reason));
addEventListener('hashchange', route);
route();
