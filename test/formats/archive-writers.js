import { zipSync } from 'fflate';
import { toBytes } from './helpers.js';

export function zip(files, options) {
  const entries = Object.entries(files).map(([path, contents]) => [path, toBytes(contents)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { mtime: '2020-01-01', ...options }));
}

/** One stored file, with every size and offset in the 64-bit fields. */
export function zip64(path, contents) {
  const wide = (...values) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
  const { length } = toBytes(contents);
  const plain = zip({ [path]: contents }, { level: 0 });
  const first = plain.lastIndexOf('PK\x01\x02');
  const entry = Buffer.concat([plain.subarray(first, -22), Buffer.of(1, 0, 24, 0), wide(length, length, 0)]);
  entry.fill(255, 20, 28).fill(255, 42, 46).writeUInt16LE(28, 30);
  const end = [toBytes('PK\x06\x06'), wide(44), Buffer.alloc(12), wide(1, 1, entry.length, first)];
  const locator = [toBytes('PK\x06\x07\0\0\0\0'), wide(first + entry.length), Buffer.of(1, 0, 0, 0)];
  return Buffer.concat([plain.subarray(0, first), entry, ...end, ...locator, plain.subarray(-22).fill(255, 4, 20)]);
}

const SCHEMAS = 'http://schemas.microsoft.com/3dmanufacturing';

export const modelPart = (resources, build = '<item objectid="1"/>', attributes = '') => `<?xml version="1.0"?>
<model xmlns="${SCHEMAS}/core/2015/02" xmlns:m="${SCHEMAS}/material/2015/02"
 xmlns:p="${SCHEMAS}/production/2015/06" ${attributes}>
<resources>${resources}</resources>
<build>${build}</build>
</model>`;

/** A unit square in the xy plane. Each argument is further attributes of one of its triangles. */
export const squareMesh = (first = '', second = '') => `<mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="1" y="1" z="0"/><vertex x="0" y="1" z="0"/>
</vertices><triangles>
<triangle v1="0" v2="1" v3="2" ${first}/><triangle v1="0" v2="2" v3="3" ${second}/>
</triangles></mesh>`;

export const threeMf = (model, files = {}) =>
  zip({
    '_rels/.rels': `<Relationships><Relationship Target="/3D/main.model" Type="${SCHEMAS}/2013/01/3dmodel"/></Relationships>`,
    '3D/main.model': model,
    ...files,
  });

/** A group of each kind, with the ids 2 to 9. */
export const PROPERTIES = `
  <basematerials id="2"><base name="red" displaycolor="#FF000000"/><base name="glass" displaycolor="#0000FF33"/></basematerials>
  <m:colorgroup id="3"><m:color color="#00FF00"/><m:color color="#808080"/><m:color color="#0000FF33"/></m:colorgroup>
  <m:texture2d id="4" path="/3D/a.png" tilestyleu="mirror" tilestylev="clamp" filter="nearest"/>
  <m:texture2dgroup id="5" texid="4">
    <m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/><m:tex2coord u="1" v="1"/><m:tex2coord u="0" v="1"/>
  </m:texture2dgroup>
  <m:compositematerials id="6" matid="2" matindices="0 1"><m:composite values="3 1"/></m:compositematerials>
  <m:multiproperties id="7" pids="2 3"><m:multi pindices="0 2"/></m:multiproperties>
  <m:multiproperties id="8" pids="3 3" blendmethods="multiply"><m:multi pindices="1"/></m:multiproperties>
  <m:multiproperties id="9" pids="3 5">${[0, 1, 2, 3].map((at) => `<m:multi pindices="0 ${at}"/>`).join('')}</m:multiproperties>`;
