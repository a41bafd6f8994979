const { floor } = Math;

/** A mesh of `count` vertices; vertexAt(i) returns { attributeName: number[] }. */
export function vertices(count, vertexAt) {
  const attributes = {};
  for (let i = 0; i < count; i++) {
    const vertex = vertexAt(i);
    for (const name in vertex) {
      const size = vertex[name].length;
      attributes[name] ??= { data: new Float32Array(count * size), size };
      attributes[name].data.set(vertex[name], i * size);
    }
  }
  return attributes;
}

/** An indexed surface of columns x rows quads; vertexAt(u, v) takes both in 0..1. */
export function grid(columns, rows, vertexAt) {
  const stride = columns + 1;
  const indices = new Uint32Array(columns * rows * 6);
  for (let quad = 0; quad < columns * rows; quad++) {
    const i = quad + floor(quad / columns);
    indices.set([i, i + 1, i + stride + 1, i, i + stride + 1, i + stride], quad * 6);
  }
  return {
    indices,
    attributes: vertices(stride * (rows + 1), (i) => vertexAt((i % stride) / columns, floor(i / stride) / rows)),
  };
}

/** Indexed separate quads; cornerAt(item, x, y) takes x and y as -1 or 1. */
export function quads(items, cornerAt) {
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ];
  return {
    indices: Uint32Array.from(items.flatMap((_, quad) => [0, 1, 2, 0, 2, 3].map((i) => quad * 4 + i))),
    attributes: vertices(items.length * 4, (i) => cornerAt(items[i >> 2], ...corners[i & 3])),
  };
}
