// "How it works": the list of lessons, and the one that the address names, as in #/explain/circle.
import { createRasterizer, type Rasterizer } from 'rastra';
import { h, intro } from '../shared/dom.js';
import { setTitle, type View } from '../shared/view.js';
import './explain.css';
import type { Exhibit, Lesson, LessonContext } from './lesson.js';
import { circle } from './lessons/circle.js';
import { edgeFunctions } from './lessons/edge-functions.js';
import { filtering } from './lessons/filtering.js';
import { flood } from './lessons/flood.js';
import { lines } from './lessons/lines.js';
import { maps } from './lessons/maps.js';
import { msaa } from './lessons/msaa.js';
import { perspective } from './lessons/perspective.js';
import { scanline } from './lessons/scanline.js';
import { sharedEdges } from './lessons/shared-edges.js';

const LESSONS = [lines, circle, scanline, flood, edgeFunctions, sharedEdges, msaa, perspective, filtering, maps];

export function mount(root: HTMLElement): View {
  const links = LESSONS.map((lesson, i) => linkTo(lesson, h('b', {}, `${i + 1}`), lesson.name));
  const list = h('nav', { class: 'lessons', 'aria-label': 'Lessons' }, ...links);
  const article = h('article', { class: 'lesson' });
  const lead = 'From a line to a lit planet in ten lessons, run by rastra’s own code.';
  root.append(intro('How it works', lead), list, article);
  let shown: { index: number; close(): void } | undefined;

  /** Shows the lesson that the address names. One that is open already stays as the visitor left it. */
  function route(): HTMLElement {
    const id = location.hash.split('/')[2];
    const asked = LESSONS.findIndex((lesson) => lesson.id === id);
    const index = Math.max(asked, 0);
    setTitle(`${LESSONS[index].name} · How it works`);
    for (const link of links) link.ariaCurrent = link === links[index] ? 'step' : null;
    list.scrollLeft = links[index].offsetLeft - (list.clientWidth - links[index].offsetWidth) / 2;
    if (index !== shown?.index) {
      shown?.close();
      shown = { index, close: open(article, LESSONS[index], LESSONS[index + 1]) };
    }
    return links[index];
  }

  /** However the visitor came to another lesson, they read it from the top. */
  function turnPage(): void {
    route().focus({ preventScroll: true });
    list.scrollIntoView({ block: 'nearest' });
  }

  return {
    resume() {
      addEventListener('hashchange', turnPage);
      route();
    },
    // A lesson has no workers, and its stepper stops once it is out of the page.
    pause: () => removeEventListener('hashchange', turnPage),
  };
}

/** Shows a lesson, and returns its clean-up. */
function open(article: HTMLElement, lesson: Lesson, next: Lesson | undefined): () => void {
  const rasterizers: Rasterizer[] = [];
  const context: LessonContext = {
    async createRasterizer(options) {
      // The lessons name the TypeScript back end's files, so that is what runs them. None is large enough for threads.
      const rasterizer = await createRasterizer({ backend: 'js', threads: 1, ...options });
      rasterizers.push(rasterizer);
      return rasterizer;
    },
  };
  const exhibit = h('div', { class: 'exhibit panel', 'aria-busy': 'true' });
  article.dataset.lesson = lesson.id;
  article.replaceChildren(h('h2', {}, lesson.title), exhibit, prose(lesson, next));

  const fill = ({ figures, controls, aside }: Exhibit) => {
    exhibit.append(h('div', { class: 'figures' }, ...figures));
    if (controls) exhibit.append(h('div', { class: 'controls' }, ...controls));
    if (aside) exhibit.append(h('div', { class: 'aside' }, aside));
    exhibit.ariaBusy = 'false';
  };
  const built = Promise.resolve(lesson.build(context)).then(fill);
  // The visitor may leave while the lesson is still making its rasterizers.
  return () =>
    built.finally(() => {
      for (const rasterizer of rasterizers) rasterizer.dispose();
    });
}

function prose({ paragraphs, challenge, sources }: Lesson, next: Lesson | undefined): HTMLElement {
  return h(
    'div',
    { class: 'prose' },
    ...paragraphs.map((text) => h('p', {}, text)),
    h('p', { class: 'challenge' }, h('strong', {}, 'Try it. '), challenge),
    h('p', { class: 'note' }, 'Drag the white handles, or reach one with Tab and use the arrow keys.'),
    h('p', { class: 'note sources' }, 'Read the code:', ...sources.map((path) => h('code', {}, path))),
    next ? linkTo(next, `Next: ${next.name} →`) : h('a', { href: '#/playground' }, 'Next: write a shader →'),
  );
}

function linkTo({ id }: Lesson, ...label: (Node | string)[]): HTMLAnchorElement {
  return h('a', { href: `#/explain/${id}` }, ...label);
}
