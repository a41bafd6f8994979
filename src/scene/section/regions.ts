// Sorts loops in a plane into outlines and their holes, by the nonzero rule: a loop is a hole in what runs the other way
// round it. So a cavity stays open, and solids that overlap or lie in each other are all filled.

export interface Loop {
  /** x and y of each corner. */
  points: number[];
  /** False if its direction means nothing. It is then a hole in whatever is around it. */
  isOriented: boolean;
}

export interface Region {
  outline: Polygon;
  holes: Polygon[];
}

/** The most points of a loop that are tested for being inside a region. */
const PROBES = 16;
/** A probe is inside its loop by this share of the loop's size, so that it is on no other. */
const INSET = 1e-4;

export function regionsOf(loops: Loop[]): Region[] {
  const polygons = loops.map((loop) => new Polygon(loop)).filter(({ area }) => area > 0);
  const regions: Region[] = [];
  for (const polygon of polygons.sort((a, b) => b.area - a.area)) {
    const host = hostOf(polygon, regions);
    if (host) host.holes.push(polygon);
    else regions.push({ outline: polygon, holes: [] });
  }
  return regions;
}

/** The region that has most of a loop in it, and of those the smallest. A pin that just fits a hole is not its host. */
function hostOf(polygon: Polygon, regions: Region[]): Region | undefined {
  const probes = polygon.probes();
  let host: Region | undefined;
  let most = (probes.length + 1) / 2;
  for (const region of regions) {
    const { outline } = region;
    if (outline.direction * polygon.direction > 0 || !outline.mayOverlap(polygon)) continue;
    if (outline.area < polygon.area * (1 + INSET)) continue;
    const holes = region.holes.filter((hole) => hole.mayOverlap(polygon));
    const inside = probes.filter(([x, y]) => outline.contains(x, y) && !holes.some((hole) => hole.contains(x, y)));
    if (inside.length >= most) [host, most] = [region, inside.length];
  }
  return host;
}

class Polygon {
  readonly points: number[];
  readonly area: number;
  /** 1 for counter-clockwise, -1 for clockwise, and 0 if it means nothing. */
  readonly direction: number;
  readonly #turn: number;
  readonly #min = [Infinity, Infinity];
  readonly #max = [-Infinity, -Infinity];

  constructor({ points, isOriented }: Loop) {
    let sum = 0;
    for (let at = 0, before = points.length - 2; at < points.length; before = at, at += 2) {
      sum += (points[before] - points[at]) * (points[before + 1] + points[at + 1]);
      for (let axis = 0; axis < 2; axis++) {
        this.#min[axis] = Math.min(this.#min[axis], points[at + axis]);
        this.#max[axis] = Math.max(this.#max[axis], points[at + axis]);
      }
    }
    this.points = points;
    this.area = Math.abs(sum) / 2;
    this.#turn = Math.sign(sum);
    this.direction = isOriented ? this.#turn : 0;
  }

  mayOverlap(other: Polygon): boolean {
    const overlapsInX = this.#min[0] < other.#max[0] && other.#min[0] < this.#max[0];
    return overlapsInX && this.#min[1] < other.#max[1] && other.#min[1] < this.#max[1];
  }

  contains(x: number, y: number): boolean {
    const { points } = this;
    let isInside = false;
    for (let at = 0, before = points.length - 2; at < points.length; before = at, at += 2) {
      if (points[at + 1] > y === points[before + 1] > y) continue;
      const share = (y - points[at + 1]) / (points[before + 1] - points[at + 1]);
      if (points[at] + share * (points[before] - points[at]) > x) isInside = !isInside;
    }
    return isInside;
  }

  /** Points just inside the middles of some sides. */
  probes(): [number, number][] {
    const { points } = this;
    const sides = points.length / 2;
    const count = Math.min(sides, PROBES);
    return Array.from({ length: count }, (_, probe) => {
      const from = 2 * Math.floor((probe * sides) / count);
      const to = (from + 2) % points.length;
      const [x, y] = [points[to] - points[from], points[to + 1] - points[from + 1]];
      const inset = (this.#turn * INSET * Math.sqrt(this.area)) / Math.hypot(x, y);
      return [points[from] + x / 2 - y * inset, points[from + 1] + y / 2 + x * inset];
    });
  }
}
