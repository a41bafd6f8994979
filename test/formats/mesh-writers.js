// STL and PLY files, written from their descriptions.

export function asciiStl(facets) {
  const vertices = (values) => values.map((value, i) => `${i % 3 ? '' : 'vertex'} ${value}${i % 3 === 2 ? '\n' : ''}`);
  const facet = (values) => `facet normal 0 0 1\nouter loop\n${vertices(values).join('')}endloop\nendfacet\n`;
  return `solid part\n${facets.map(facet).join('')}endsolid part\n`;
}

export function binaryStl(triangles, { header = '', count = triangles.length, attributes = [] } = {}) {
  const file = Buffer.alloc(84 + 50 * triangles.length);
  file.write(header, 'latin1');
  file.writeUInt32LE(count, 80);
  for (const [triangle, values] of triangles.entries()) {
    for (const [i, value] of values.entries()) file.writeFloatLE(value, 96 + 50 * triangle + 4 * i);
    file.writeUInt16LE(attributes[triangle] ?? 0, 132 + 50 * triangle);
  }
  return file;
}

const TYPES = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  float: Float32Array,
  double: Float64Array,
};

/** `elements` maps a name to its properties, as in `float x, list uchar int vertex_indices`, and then its rows. */
export function ply(elements, { format = 'ascii', lineEnd = '\n', comments = [] } = {}) {
  const header = ['ply', `format ${format} 1.0`, ...comments];
  const data = [];
  const write = (type, value) => {
    const bytes = Buffer.from(format === 'ascii' ? `${value} ` : TYPES[type].of(value).buffer);
    data.push(format === 'binary_big_endian' ? bytes.reverse() : bytes);
  };
  for (const [name, [declarations, ...rows]] of Object.entries(elements)) {
    const properties = declarations.split(', ');
    header.push(`element ${name} ${rows.length}`, ...properties.map((property) => `property ${property}`));
    for (const row of rows) {
      for (const [i, value] of row.entries()) {
        const [type, lengthType, itemType] = properties[i].split(' ');
        if (type === 'list') write(lengthType, value.length);
        for (const item of [value].flat()) write(itemType ?? type, item);
      }
      if (format === 'ascii') data.push(Buffer.from(lineEnd));
    }
  }
  return Buffer.concat([Buffer.from([...header, 'end_header', ''].join(lineEnd)), ...data]);
}
