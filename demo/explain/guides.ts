// What is drawn over a grid to explain it, in the grid's own pixels. A `kind` is a class in grid.css.
import type { Point, Span } from 'rastra/2d';

export function svg(tag: string, attributes: Record<string, string | number> = {}, ...children: Node[]): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function gridLines(width: number, height: number): SVGElement {
  const columns = Array.from({ length: width - 1 }, (_, x) => `M${x + 1} 0V${height}`);
  const rows = Array.from({ length: height - 1 }, (_, y) => `M0 ${y + 1}H${width}`);
  return svg('path', { class: 'ruling', d: [...columns, ...rows].join('') });
}

/** A closed shape; of two points, a line. */
export function outline(points: readonly Point[], kind = ''): SVGElement {
  return svg(points.length > 2 ? 'polygon' : 'polyline', { class: kind, points: points.join(' ') });
}

export function ring([cx, cy]: Point, r: number, kind = ''): SVGElement {
  return svg('circle', { class: kind, cx, cy, r });
}

export function dot(at: Point, radius: number, kind = ''): SVGElement {
  return ring(at, radius, `dot ${kind}`);
}

export function spanBox({ y, left, right }: Span, kind = ''): SVGElement {
  return svg('rect', { class: kind, x: left, y, width: right - left, height: 1 });
}

export function pixelBox([x, y]: Point, kind = ''): SVGElement {
  return spanBox({ y, left: x, right: x + 1 }, kind);
}
