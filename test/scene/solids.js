// Shapes for the tests of edges and sections, and measures of them.

/** A generator of numbers from 0 to 1. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Separate triangles, as STL has them, from convex polygons. */
export function soup(polygons) {
  const corners = polygons.flatMap((polygon) =>
    polygon.slice(2).flatMap((last, at) => [polygon[0], polygon[at + 1], last]),
  );
  return { positions: Float32Array.from(corners.flat()) };
}

/** The faces that a counter-clockwise profile of radii and heights sweeps around the z axis. */
export function revolve(profile, sides, { isClosed = true } = {}) {
  const at = ([radius, z], side) => {
    const angle = (2 * Math.PI * side) / sides;
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  };
  return profile.slice(0, isClosed ? undefined : -1).flatMap((from, index) => {
    const to = profile[(index + 1) % profile.length];
    return Array.from({ length: sides }, (_, side) => [
      at(from, side),
      at(from, side + 1),
      at(to, side + 1),
      at(to, side),
    ]);
  });
}

// biome-ignore format: a profile reads best on one line
export const tube = (inner, outer, sides = 48) => revolve([[inner, -1], [outer, -1], [outer, 1], [inner, 1]], sides);

export function box(min, max) {
  const faces = ['0462', '1375', '0154', '2673', '0231', '4576'];
  return faces.map((face) =>
    [...face].map((corner) => min.map((low, axis) => (corner & (1 << axis) ? max[axis] : low))),
  );
}

export const cube = (half) => box([-half, -half, -half], [half, half, half]);
export const insideOut = (polygons) => polygons.map((polygon) => polygon.toReversed());

/** Splits a quadrilateral in `count` strips, which leaves T-junctions with its neighbours. */
export function strips([a, b, c, d], count) {
  const between = (from, to, step) => from.map((value, axis) => value + ((to[axis] - value) * step) / count);
  return Array.from({ length: count }, (_, step) => [
    between(a, b, step),
    between(a, b, step + 1),
    between(d, c, step + 1),
    between(d, c, step),
  ]);
}
