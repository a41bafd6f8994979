import { closeSync, openSync, writeSync } from 'node:fs';

const TURN = 2 * Math.PI;
const STL = { header: 84, facet: 50, firstCorner: 12 };

/** A point on a thick upright ring, for u and v from 0 to 1. `ripple` roughens it, as a scan would be. */
export function ringPoint(u, v, ripple = 0) {
  const [cos, sin] = [Math.cos(TURN * u), Math.sin(TURN * u)];
  const normal = [cos * Math.cos(TURN * v), sin * Math.cos(TURN * v), Math.sin(TURN * v)];
  const radius = 0.7 + ripple * Math.sin(40 * TURN * u) * Math.sin(20 * TURN * v);
  return { position: [cos + radius * normal[0], sin + radius * normal[1], radius * normal[2]], normal };
}

/** Writes the ring as a binary STL, a row at a time. `triangles` is a multiple of twice `columns`. */
export function writeRingStl(path, triangles, columns) {
  const rows = triangles / (2 * columns);
  const rowAt = (row) =>
    Array.from({ length: columns + 1 }, (_, at) => ringPoint(at / columns, row / rows, 0.01).position);
  const file = openSync(path, 'w');
  const header = Buffer.alloc(STL.header);
  header.writeUInt32LE(triangles, STL.header - 4);
  writeSync(file, header);
  const facets = Buffer.alloc(2 * columns * STL.facet);
  for (let row = 0, low = rowAt(0); row < rows; row++) {
    const high = rowAt(row + 1);
    for (let facet = 0; facet < 2 * columns; facet++) {
      const at = facet >> 1;
      const corners = facet & 1 ? [low[at], high[at + 1], high[at]] : [low[at], low[at + 1], high[at + 1]];
      for (let n = 0; n < 9; n++) {
        facets.writeFloatLE(corners[Math.floor(n / 3)][n % 3], facet * STL.facet + STL.firstCorner + 4 * n);
      }
    }
    writeSync(file, facets);
    low = high;
  }
  closeSync(file);
}
