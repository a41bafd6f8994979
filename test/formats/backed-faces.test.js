import { describe, expect, it } from 'vitest';
import { findBackedFaces } from '../../src/formats/mesh/backed-faces.js';
import { readObjGeometry } from '../../src/formats/obj/geometry.js';

/** Each face has vertices of its own, on a tilted plane, rounded as exporters do. A third number lifts a corner. */
function backed(...faces) {
  const vertex = ([x, y, lift = 0]) =>
    `v ${[x, y, 0.31 * x - 0.17 * y + lift].map((each) => each.toFixed(6)).join(' ')}\n`;
  const text = faces.map(
    (face) => `${face.map(vertex).join('')}f ${face.map((_, at) => at - face.length).join(' ')}\n`,
  );
  return [...findBackedFaces(readObjGeometry(new TextEncoder().encode(text.join('')), new Set(), new Set()).mesh)];
}

const cell = (x, y, size = 1) => [0, 1, 2, 3].map((at) => [x + size * (((at + 1) >> 1) & 1), y + size * (at >> 1)]);
const grid = (count) =>
  Array.from({ length: count * count }, (_, at) =>
    cell((at % count) / count, Math.floor(at / count) / count, 1 / count),
  );
const reversed = (face) => face.toReversed();
const fan = (hub, rim) => rim.map((corner, at) => [hub, corner, rim[(at + 1) % rim.length]]);
const halves = ([a, b, c, d]) => [
  [a, b, c],
  [a, c, d],
];
const QUAD = cell(0, 0);
const BENT = QUAD.with(2, [1, 1, 0.1]);
const DISC = Array.from({ length: 200 }, (_, at) => [Math.cos((at * Math.PI) / 100), Math.sin((at * Math.PI) / 100)]);
const ELL = [0, 1, 2, 3, 4, 5].map((at) => [[0, 2, 2, 1, 1, 0][at], [0, 0, 1, 1, 2, 2][at]]);

describe('faces with a back', () => {
  it.each([
    ['a reversed copy', [QUAD], [QUAD]],
    ['a polygon and triangles', [QUAD], halves(QUAD)],
    ['a fan around a new vertex', halves(QUAD), fan([0.4, 0.5], QUAD)],
    ['a finer grid', [QUAD], grid(7)],
    ['two grids', grid(3), grid(5)],
    ['a concave polygon and its parts', [ELL], [cell(0, 0), cell(1, 0), cell(0, 1)]],
    ['two fans of many faces', fan([0, 0], DISC), fan([0.2, 0.1], DISC)],
    ['the two diagonals of a bent quad', halves(BENT), halves([...BENT.slice(1), BENT[0]])],
  ])('are found in %s', (_, fronts, backs) => {
    expect(new Set(backed(...fronts, ...backs.map(reversed)))).toEqual(new Set([1]));
  });

  it.each([
    ['neighbours that are wound either way', grid(5).map((face, at) => (at % 2 ? reversed(face) : face))],
    ['copies that face the same way', [QUAD, QUAD]],
    ['the sides of a thin plate', [QUAD, reversed(QUAD.map(([x, y]) => [x, y, -0.01]))]],
  ])('are not found in %s', (_, faces) => {
    expect(new Set(backed(...faces))).toEqual(new Set([0]));
  });

  it('leave out a neighbour that has none, and a face that is only partly covered', () => {
    expect(backed(QUAD, cell(1, 0), ...halves(QUAD).map(reversed))).toEqual([1, 0, 1, 1]);
    expect(backed(QUAD, reversed(cell(0, 0, 0.5)))).toEqual([0, 1]);
  });
});
