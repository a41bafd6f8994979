/** A box 1 wide, 2 deep and 4 long in z, off the origin. */
export const TOWER = `${[0, 4].map((z) => `v 3 0 ${z}\nv 4 0 ${z}\nv 4 2 ${z}\nv 3 2 ${z}\n`).join('')}
f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n`;

const corners = [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0];
const data = Buffer.from(Float32Array.of(...corners, ...[0, 2], ...[0, 0, 0, 4, 0, 0]).buffer);
const floats = (byteOffset, type, count) => ({ bufferView: 0, byteOffset, componentType: 5126, type, count });

/** An unlit white square from -1 to 1 that slides 4 along x in 2 s, and a camera that sees from -2 to 2. */
export const SLIDING_SQUARE = Buffer.from(
  JSON.stringify({
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_unlit'],
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0 }, { name: 'Close', camera: 0, translation: [0, 0, 2] }],
    cameras: [{ name: 'Close', type: 'perspective', perspective: { yfov: Math.PI / 2, znear: 0.1 } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 5, material: 0 }] }],
    materials: [{ doubleSided: true, extensions: { KHR_materials_unlit: {} } }],
    animations: [
      {
        name: 'Slide',
        samplers: [{ input: 1, output: 2 }],
        channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
      },
    ],
    accessors: [floats(0, 'VEC3', 4), floats(48, 'SCALAR', 2), floats(56, 'VEC3', 2)],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length, uri: `data:application/octet-stream;base64,${data.toString('base64')}` }],
  }),
);
