/**
 * What a view's `mount(root)` returns. A view is mounted once and its elements are kept, so it keeps its state while the
 * visitor is elsewhere.
 */
export interface View {
  /** The view is in the page: just after `mount`, and at each return. */
  resume(): void;
  /** The visitor is leaving. Ends every worker, timer and frame loop. */
  pause(): void;
}

/** The router names the page after the view's link. A view with pages of its own names them in `resume`. */
export function setTitle(name: string): void {
  document.title = `${name} · rastra: 3D rendering with no GPU`;
}
