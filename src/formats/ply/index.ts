import { ModelError } from '../../core/errors.js';
import { quote } from '../../core/quote.js';
import { generateNormals } from '../mesh/normals.js';
import { plainMaterial } from '../mesh/plain-material.js';
import { AUTO_SMOOTH, type ElementRun, NONE, normalize, type Polygons } from '../mesh/polygons.js';
import { PrimitiveBuilder } from '../mesh/primitive-builder.js';
import { recentre } from '../mesh/recentre.js';
import { leaveOutStrays } from '../mesh/strays.js';
import type { Model, ModelImage, ModelPrimitive } from '../model.js';
import type { SideFiles } from '../side-files.js';
import { toUtf8 } from '../text-scanner.js';
import { COMPRESSED_SPLATS, unsupported } from '../unsupported.js';
import type { Warnings } from '../warnings.js';
import { hideFaintSplats, isOneColor, readColors } from './colors.js';
import { type Elements, edgesOf, facesOf, pointsOf, stripsOf } from './elements.js';
import { type PlyHeader, readHeader } from './header.js';
import { type Column, interleave, readTable, type Table } from './table.js';
import { valueReader } from './values.js';

const NO_INDICES = new Int32Array(0);

type Vertices = Pick<Polygons, 'positions' | 'normals' | 'uvs' | 'colors'>;

/** Gives one node, with a primitive for each kind of element and each texture. Vertices alone are a point cloud. */
export async function parsePly(bytes: Uint8Array, _name: string, files: SideFiles, warnings: Warnings): Promise<Model> {
  const file = toUtf8(bytes);
  const header = readHeader(file);
  const { textures, elements } = header;
  if (elements.some(({ properties }) => properties.some(({ name }) => name === 'packed_position'))) {
    throw new ModelError(unsupported(COMPRESSED_SPLATS));
  }
  const { vertices, parts } = readElements(file, header, warnings);
  const origin = recentre(vertices.positions, parts.length === 1 ? parts[0].corners.view() : undefined);
  const primitives: ModelPrimitive[] = [];
  for (const part of parts) {
    const mesh = polygonsOf(part, vertices);
    const builder = new PrimitiveBuilder(mesh);
    for (const [path, runs] of runsByTexture(part, mesh.cornerUvs.length > 0 ? textures : [])) {
      const primitive = builder.build(runs);
      if (primitive) primitives.push(withMaterial(primitive, path ? await files.image(path, [path]) : undefined));
    }
  }
  if (primitives.length === 0) {
    throw new ModelError('the model is empty: every element has no area, or a vertex that is not a finite number');
  }
  if (!primitives.some(({ uvs }) => uvs)) {
    for (const path of textures)
      warnings.add(`texture ${quote(path)} is left out: the model has no texture coordinates`);
  }
  return { nodes: [{ name: '', mesh: { name: '', primitives }, children: [] }], origin, warnings: warnings.list };
}

function readElements(
  bytes: Uint8Array,
  header: PlyHeader,
  warnings: Warnings,
): { vertices: Vertices; parts: Elements[] } {
  const reader = valueReader(bytes, header, warnings);
  const tables = header.elements.map((element) => ({ name: element.name, table: readTable(element, reader) }));
  if (reader.hasMore()) warnings.add('the file holds more than its header declares; the rest is not read');
  const vertexTable = tables.find(({ name }) => name === 'vertex')?.table;
  if (!vertexTable?.count) throw new ModelError('the model is empty: it has no vertices');
  const { count } = vertexTable;
  const parts: Elements[] = [];
  for (const { name, table } of tables) {
    if (table.count === 0) continue;
    if (name === 'face') parts.push(facesOf(table, count, warnings));
    else if (name === 'tristrips') parts.push(stripsOf(table, count));
    else if (name === 'edge') parts.push(edgesOf(table, count));
    // Each part costs as much as the vertices do.
    if (parts.length > 3) throw new ModelError(`the header declares the element "${name}" more than once`);
  }
  const drawn = parts.filter(({ corners }) => corners.length > 0);
  const vertices = verticesOf(vertexTable, warnings);
  if (drawn.length > 0) return { vertices, parts: drawn };
  hideFaintSplats(vertexTable, vertices.positions);
  leaveOutStrays(vertices.positions, warnings);
  return { vertices, parts: [pointsOf(count)] };
}

function verticesOf(table: Table, warnings: Warnings): Vertices {
  const { x, y, z, nx, ny, nz, u, v } = table;
  if (!x || !y) throw new ModelError(`the vertices have no property ${x ? '"y"' : '"x"'}`);
  const positions = interleave(Float64Array, [x, y, z ?? { ...x, values: new Float32Array(table.count) }]);
  let unusable = 0;
  for (let at = 0; at < positions.length; at += 3) {
    const largest = Math.max(Math.abs(positions[at]), Math.abs(positions[at + 1]), Math.abs(positions[at + 2]));
    if (Number.isFinite(Math.fround(largest))) continue;
    positions[at] = Number.NaN;
    unusable++;
  }
  if (unusable > 0) warnings.add(`vertices that are not finite numbers are not drawn: ${unusable} in all`);
  const normals = interleave(Float32Array, [nx, ny, nz]);
  for (let at = 0; at < normals.length; at += 3) if (!normalize(normals, at)) normals[at] = Number.NaN;
  return { positions, normals, uvs: toModelUvs(interleave(Float32Array, [u, v])), colors: readColors(table) };
}

/** PLY's v runs up the image, and the model's down. */
function toModelUvs(uvs: Column['values']): Float32Array {
  return new Float32Array(uvs).map((value, i) => (!Number.isFinite(value) ? 0 : i % 2 ? 1 - value : value));
}

function polygonsOf(part: Elements, vertices: Vertices): Polygons {
  const { normals, uvs, colors } = vertices;
  const corners = part.corners.view();
  const mesh: Polygons = {
    ...vertices,
    starts: part.starts.view(),
    cornerPositions: corners,
    cornerNormals: normals.length > 0 ? corners.map((at) => (Number.isNaN(normals[3 * at]) ? NONE : at)) : NO_INDICES,
    cornerUvs: uvs.length > 0 ? corners : NO_INDICES,
    cornerColors: colors.length > 0 ? corners : NO_INDICES,
    smoothing: new Int32Array(part.rows.length).fill(AUTO_SMOOTH),
  };
  // MeshLab writes colours for both faces and vertices, and fills those that it lacks with one colour.
  const rowColors = readColors(part.table);
  if (rowColors.length > 0 && (isOneColor(colors) || !isOneColor(rowColors))) {
    mesh.colors = rowColors;
    mesh.cornerColors = forEachCorner(part, (row) => row);
  }
  const lists = part.table.cornerUvs;
  if (lists && lists.values.length > 0) {
    // One pair more, for the faces whose list is short.
    const pairs = Math.ceil(lists.values.length / 2);
    mesh.uvs = new Float32Array(2 * pairs + 2);
    mesh.uvs.set(toModelUvs(lists.values));
    mesh.cornerUvs = forEachCorner(part, (row, place) => {
      const at = lists.starts[row] + 2 * place;
      return at + 1 < lists.starts[row + 1] ? at >> 1 : pairs;
    });
  }
  if (part.mode === 'triangles') generateNormals(mesh);
  return mesh;
}

/** `place` counts the corners of one element. */
function forEachCorner({ rows, starts, corners }: Elements, pick: (row: number, place: number) => number): Int32Array {
  const picks = new Int32Array(corners.length);
  for (let element = 0; element < rows.length; element++) {
    const [first, end] = [starts.values[element], starts.values[element + 1]];
    for (let corner = first; corner < end; corner++) picks[corner] = pick(rows.values[element], corner - first);
  }
  return picks;
}

/** By the texture's path, which is empty for none. */
function runsByTexture({ mode, rows, table }: Elements, textures: string[]): Map<string, ElementRun[]> {
  const groups = new Map<string, ElementRun[]>();
  const pathOf = (element: number) => textures[table.texture?.values[rows.values[element]] ?? 0] ?? '';
  for (let first = 0, end = 0; first < rows.length; first = end) {
    const path = pathOf(first);
    while (end < rows.length && pathOf(end) === path) end++;
    if (!groups.has(path)) groups.set(path, []);
    groups.get(path)?.push({ mode, first, end });
  }
  return groups;
}

function withMaterial(primitive: ModelPrimitive, image: ModelImage | undefined): ModelPrimitive {
  if (image) {
    // Colours beside a texture are a coarse copy of it, not a tint.
    const colorMap = { image, wrapS: 'repeat', wrapT: 'repeat' } as const;
    return { ...primitive, colors: undefined, material: plainMaterial({ colorMap, alphaMode: 'auto', roughness: 1 }) };
  }
  const translucent = primitive.colors?.some((value, i) => i % 4 === 3 && value < 1);
  return translucent ? { ...primitive, material: plainMaterial({ alphaMode: 'blend' }) } : primitive;
}
