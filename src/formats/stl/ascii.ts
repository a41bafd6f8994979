import { LimitError, ModelError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/quote.js';
import { Triangulator } from '../mesh/triangulate.js';
import { NumberList } from '../number-list.js';
import { TextScanner } from '../text-scanner.js';
import type { Warnings } from '../warnings.js';

/** Gives nine coordinates a triangle, of all the file's solids. */
export function readAsciiStl(bytes: Uint8Array, warnings: Warnings): Float64Array {
  const text = new TextScanner(bytes);
  const positions = new NumberList(Float64Array);
  const triangulator = new Triangulator();
  let facetStart = 0;
  let last = '';
  let inSolid = false;

  const endFacet = () => {
    const corners = (positions.length - facetStart) / 3;
    if (corners === 1 || corners === 2) {
      throw new ModelError(`line ${text.line}: a facet needs 3 vertices, but has ${corners}`);
    }
    if (corners > LIMITS.polygonCorners) {
      throw new LimitError(`line ${text.line}: a facet has ${corners} corners; the limit is ${LIMITS.polygonCorners}`);
    }
    if (corners > 3) replaceByTriangles(positions, facetStart, triangulator);
    facetStart = positions.length;
  };

  while (text.seekField()) {
    const word = text.keyword();
    if (word === 'vertex') readVertex(text, positions);
    else if (word === 'endloop' || word === 'endfacet' || word === 'facet') endFacet();
    else if (word === 'normal') for (let axis = 0; axis < 3 && text.hasField(); axis++) text.number();
    last = word;
    if (word === 'vertex' || word === 'facet') inSolid = true;
    // "end solid" is written too.
    else if (word === 'solid' || word === 'endsolid') inSolid = skipName(text);
  }
  if (last === 'endfacet') warnings.add('the file has no "endsolid", so it may be truncated');
  else if (inSolid) {
    throw new ModelError(`line ${text.line}: the file is truncated: it ends at ${quote(last)}, not at "endsolid"`);
  }
  endFacet();
  return positions.view();
}

/** A name may hold any word. In a file without line ends, the first facet follows it: tells whether one does. */
function skipName(text: TextScanner): boolean {
  for (let previous = '', word = ''; text.hasField(); previous = word) {
    word = text.keyword();
    if (previous === 'facet' && word === 'normal') return true;
  }
  return false;
}

function readVertex(text: TextScanner, positions: NumberList<Float64Array>): void {
  for (let axis = 0; axis < 3; axis++) {
    if (text.hasField()) positions.push(text.number());
    else if (text.atEnd) throw new ModelError(`line ${text.line}: the file is truncated: it ends within a vertex`);
    else throw new ModelError(`line ${text.line}: a vertex needs 3 coordinates, but has ${axis}`);
  }
}

/** The grammar allows a loop of any length, though few programs write one. */
function replaceByTriangles(positions: NumberList<Float64Array>, start: number, triangulator: Triangulator): void {
  const outline = positions.values.slice(start, positions.length);
  const cornerPositions = new Int32Array(outline.length / 3).map((_, corner) => corner);
  positions.length = start;
  const polygon = { positions: outline, cornerPositions, starts: Int32Array.of(0, cornerPositions.length) };
  triangulator.triangulate(polygon, 0, (...corners) => {
    for (const corner of corners) for (let axis = 0; axis < 3; axis++) positions.push(outline[3 * corner + axis]);
  });
}
