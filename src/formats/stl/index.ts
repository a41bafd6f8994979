import { ModelError } from '../../core/errors.js';
import { recentre } from '../mesh/recentre.js';
import type { Model } from '../model.js';
import type { SideFiles } from '../side-files.js';
import { toUtf8 } from '../text-scanner.js';
import type { Warnings } from '../warnings.js';
import { readAsciiStl } from './ascii.js';
import { fitsBinaryStl, readBinaryStl, type StlPart } from './binary.js';

/**
 * Gives separate triangles, shaded flat. The file's normals are not read: they add nothing when right,
 * and are often zero or wrong.
 */
export async function parseStl(
  bytes: Uint8Array,
  _name: string,
  _files: SideFiles,
  warnings: Warnings,
): Promise<Model> {
  const text = asAscii(bytes);
  const { positions, parts } = text ? inOnePart(readAsciiStl(text, warnings)) : readBinaryStl(bytes, warnings);
  if (positions.length === 0) throw new ModelError('the model is empty: it has no triangles');
  collapseUnusable(positions, warnings);
  const origin = recentre(positions);
  const rounded = positions instanceof Float32Array ? positions : new Float32Array(positions);
  let end = 0;
  const primitives = parts.map(({ count, ...paint }) => {
    const start = end;
    end += 9 * count;
    return { mode: 'triangles' as const, positions: rounded.subarray(start, end), ...paint };
  });
  return {
    nodes: [{ name: '', mesh: { name: '', primitives }, children: [] }],
    origin,
    up: 'z',
    warnings: warnings.list,
  };
}

function inOnePart(positions: Float64Array): { positions: Float64Array; parts: StlPart[] } {
  return { positions, parts: [{ count: positions.length / 9 }] };
}

/** The word `solid` tells nothing, as many binary files start with it too. */
function asAscii(bytes: Uint8Array): Uint8Array | undefined {
  if (fitsBinaryStl(bytes)) return undefined;
  const text = toUtf8(bytes);
  const start = new TextDecoder().decode(text.slice(0, 1024));
  return !start.includes('\0') || /\bloop\s+vertex\s/i.test(start) ? text : undefined;
}

/** Shrinks each triangle that has a coordinate that is not finite to a point of the model. */
function collapseUnusable(positions: Float32Array | Float64Array, warnings: Warnings): void {
  const isUsable = (start: number) => {
    let zero = 0;
    for (let i = start; i < start + 9; i++) zero += 0 * Math.fround(positions[i]);
    return zero === 0;
  };
  let usable = 0;
  while (usable < positions.length && !isUsable(usable)) usable += 9;
  if (usable === positions.length) {
    throw new ModelError('the model is empty: every triangle has a vertex that is not a finite number');
  }
  let count = 0;
  for (let start = 0; start < positions.length; start += 9) {
    if (isUsable(start)) continue;
    for (let i = 0; i < 9; i++) positions[start + i] = positions[usable + (i % 3)];
    count++;
  }
  if (count > 0) warnings.add(`triangles with a vertex that is not a finite number are not drawn: ${count} in all`);
}
