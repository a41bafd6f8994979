import { describe, expect, it } from 'vitest';
import { parseModel } from '../../src/formats/index.js';
import { loadModel, renderModel } from '../../src/scene/index.js';
import { modelPart, PROPERTIES, squareMesh, threeMf, zip } from './archive-writers.js';
import { cornersOf, expectSound, pixelAt, primitivesOf, rgbaPng } from './helpers.js';

const SQUARE = `<object id="1" name="a &amp; b">${squareMesh()}</object>`;
const group = (id, ...components) =>
  `<object id="${id}"><components>${components.map((each) => `<component ${each}/>`).join('')}</components></object>`;
const parse = (model, files) => parseModel(threeMf(model, files));

/** The third corner of each mesh, which is (1, 1, 0) in the square, as 3MF's row vectors place it. */
function farCorners(nodes) {
  return nodes.flatMap(({ mesh, matrix, children }) =>
    [...(mesh ? [cornersOf(mesh.primitives[0])[2]] : []), ...farCorners(children)].map(([x, y, z]) =>
      matrix ? [0, 1, 2].map((i) => x * matrix[i] + y * matrix[4 + i] + z * matrix[8 + i] + matrix[12 + i]) : [x, y, z],
    ),
  );
}

describe('3MF geometry', () => {
  it('applies a component’s transform and then the item’s, and draws only what is built', async () => {
    const turned = group(2, 'objectid="1" transform="0 2 0 -1 0 0 0 0 1 0 0 5"', 'objectid="1"');
    const unused = `<object id="3">${squareMesh()}</object>`;
    const model = await parse(
      modelPart(turned + SQUARE + unused, '<item objectid="2" transform="3 0 0 0 1 0 0 0 1 10 0 0"/>'),
    );
    expect(farCorners(model.nodes)).toEqual([
      [7, 2, 5],
      [13, 1, 0],
    ]);
    expect([model.up, model.nodes[0].children[0].name, model.warnings]).toEqual(['z', 'a & b', []]);
  });

  it.each([
    ['micron', 0.001],
    ['centimeter', 10],
    ['inch', 25.4],
    ['foot', 304.8],
    ['meter', 1000],
  ])('gives a %s in millimetres', async (unit, size) => {
    const model = await parse(
      modelPart(SQUARE, '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 1"/>', `unit="${unit}"`),
    );
    expect(farCorners(model.nodes)).toEqual([[size, size, size]]);
  });

  it('reads objects from other parts, which have their own ids, and only the parts in use', async () => {
    const root = modelPart(
      group(1, 'objectid="1" p:path="/3D/Objects/a%20b.model"'),
      undefined,
      'requiredextensions="p"',
    );
    const model = await parse(root, { '3D/Objects/a b.model': modelPart(SQUARE, ''), '3D/unused.model': '<cut' });
    expect(farCorners(model.nodes)).toEqual([[1, 1, 0]]);
  });

  const clean = modelPart(SQUARE);
  it.each([
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['a byte order mark, CRLF and single quotes', `\ufeff${clean.replaceAll('\n', '\r\n').replaceAll('"', "'")}`],
    ['decimal commas and exponents', clean.replaceAll('x="1"', 'x="0,1e+001"')],
    ['a prefix on every element', clean.replace(/<(\/?)(?=\w)/g, '<$1c:').replace('xmlns=', 'xmlns:c=')],
    [
      'comments and foreign elements',
      clean.replace('<vertices>', '<vertices><!-- <vertex/> --><q:vertex xmlns:q="urn:q"/>'),
    ],
  ])('reads a part with %s', async (_, text) => {
    expect(farCorners((await parse(text)).nodes)).toEqual([[1, 1, 0]]);
  });

  it('is found in a zip, and without its relationships', async () => {
    const model = await parseModel(zip({ 'files/a.3mf': zip({ '3D/3dmodel.model': clean }), 'a.pdf': '' }));
    expect([farCorners(model.nodes), model.entries]).toEqual([[[1, 1, 0]], ['files/a.3mf']]);
  });

  const chain = (length, copies) =>
    modelPart(
      SQUARE + Array.from({ length }, (_, i) => group(i + 2, ...Array(copies).fill(`objectid="${i + 1}"`))).join(''),
      `<item objectid="${length + 1}"/>`,
    );
  it.each([
    ['a cycle', modelPart(group(1, 'objectid="2"') + group(2, 'objectid="1"')), /cycle/],
    ['2⁶⁰ copies', chain(60, 2), /more than \d+ copies of objects/],
    ['a long chain', chain(300, 1), /256 deep/],
    ['a flood of items', modelPart(SQUARE, '<item objectid="1"/>'.repeat(1e5)), /more than \d+ objects/],
    ['deep XML', '<a>'.repeat(1e5), /64 deep/],
    ['cut XML', clean.slice(0, clean.indexOf('</tri')), /main.model.*truncated/],
    ['a missing object', modelPart(''), /no object 1/],
    ['a missing part', modelPart(group(1, 'objectid="1" p:path="/../x.model"')), /x.model" is missing/],
    ['a wrong index', clean.replace('v3="3"', 'v3="4"'), /index 4.*4 vertices/],
    ['a wrong number', clean.replace('x="1"', 'x="one"'), /"x" is "one"/],
    ['a declared entity', `<!DOCTYPE model [<!ENTITY a "1">]>${clean.replace('x="1"', 'x="&a;"')}`, /"&a;"/],
    ['a short transform', modelPart(SQUARE, '<item objectid="1" transform="1 0 0"/>'), /3 numbers/],
    ['an unknown extension', modelPart(SQUARE, undefined, 'xmlns:b="urn:beams" requiredextensions="b"'), /urn:beams/],
    ['an empty build', modelPart(SQUARE, ''), /empty/],
  ])('refuses %s', (_, text, message) => expect(parse(text)).rejects.toThrow(message));
});

describe('3MF properties', () => {
  // Red above, and clear blue below.
  const FILES = { '3D/a.png': rgbaPng(1, 2, (_, y) => (y === 0 ? [255, 0, 0, 255] : [0, 0, 255, 0])) };
  const painted = (own, ...triangles) =>
    threeMf(modelPart(`${PROPERTIES}<object id="1" ${own}>${squareMesh(...triangles)}</object>`), FILES);
  async function primitives(...attributes) {
    const model = await parseModel(painted(...attributes));
    expectSound(model);
    return primitivesOf(model);
  }

  it.each([
    ['a base material whose alpha is 0', 2, 0, [1, 0, 0, 1]],
    ['a translucent base material', 2, 1, [0, 0, 1, 0.2]],
    ['a colour, in sRGB', 3, 1, [0.216, 0.216, 0.216, 1]],
    ['a colour, without its alpha', 3, 2, [0, 0, 1, 1]],
    ['a composite', 6, 0, [0.75, 0, 0.25, 0.05]],
    ['mixed layers', 7, 0, [0.8, 0, 0.2, 1]],
    ['multiplied layers', 8, 0, [0, 0.216, 0, 1]],
  ])('gives an object %s', async (_, id, index, rgba) => {
    const [{ material, colors }] = await primitives(`pid="${id}" pindex="${index}"`);
    expect([...material.color, material.opacity]).toEqual(rgba.map((value) => expect.closeTo(value, 3)));
    expect(colors).toBeUndefined();
  });

  it('colours triangles and corners, and leaves the rest to the object', async () => {
    const [R, G, B] = [
      [1, 0, 0, 1],
      [0, 1, 0, 1],
      [0, 0, 1, 1],
    ];
    const colorsOf = async (...attributes) => cornersOf((await primitives(...attributes))[0], 'colors');
    expect(await colorsOf('pid="2" pindex="0"', 'pid="3" p1="0" p2="2" p3="0"')).toEqual([G, B, G, R, R, R]);
    expect(await colorsOf('pid="3" pindex="0"', '', 'p1="2"')).toEqual([G, G, G, B, B, B]);
    expect((await primitives('', 'pid="3" p1="0"')).map(({ material }) => Boolean(material))).toEqual([true, false]);
  });

  it.each([
    ['alone, as opaque', 5, 2],
    ['over a colour', 9, 1],
  ])('draws a texture upright, %s', async (_, id, lowerChannel) => {
    const file = painted('', `pid="${id}" p1="0" p2="1" p3="2"`, `pid="${id}" p1="0" p2="2" p3="3"`);
    const picture = await renderModel(file, { width: 16, height: 16, view: 'top' });
    const strongest = (y) => {
      const rgb = pixelAt(picture, 8, y).slice(0, 3);
      return rgb.indexOf(Math.max(...rgb));
    };
    expect([strongest(4), strongest(11), picture.warnings]).toEqual([0, lowerChannel, []]);
    const { colorMap } = primitivesOf(await parseModel(file))[0].material;
    expect(colorMap).toMatchObject({ wrapS: 'mirror', wrapT: 'clamp', magFilter: 'nearest' });
  });

  it.each([
    ['of one colour', rgbaPng(4, 4, () => [0, 255, 0, 255]), 0],
    ['damaged', rgbaPng(4, 4, () => [0, 255, 0, 255]).slice(0, -20), 1],
  ])('keeps the detail of a texture over a larger one that is %s', async (_, below, warnings) => {
    const layers = `<m:texture2d id="10" path="/3D/b.png"/>
      <m:texture2dgroup id="11" texid="10"><m:tex2coord u="0" v="0"/></m:texture2dgroup>
      <m:multiproperties id="12" pids="11 5"><m:multi pindices="0 0"/></m:multiproperties>`;
    const square = `<object id="1" pid="12" pindex="0">${squareMesh()}</object>`;
    const model = await loadModel(threeMf(modelPart(PROPERTIES + layers + square), { ...FILES, '3D/b.png': below }));
    const { image } = [...model.root.traverse()].find(({ material }) => material).material.colorMap;
    expect([image.height, pixelAt(image, 0, 0), model.warnings.length]).toEqual([2, [255, 0, 0, 255], warnings]);
  });

  it('gives the colour of an assembly to its meshes that have none, as SolidWorks means it', async () => {
    const colored = (id, index, ...parts) => group(id, ...parts).replace('>', ` pid="3" pindex="${index}">`);
    const own = `<object id="10" pid="2" pindex="0">${squareMesh()}</object>`;
    const assemblies =
      colored(11, 0, 'objectid="1"') + colored(12, 2, 'objectid="1"', 'objectid="10"', 'objectid="11"');
    const build = '<item objectid="12"/><item objectid="1"/>';
    const model = await parse(modelPart(PROPERTIES + SQUARE + own + assemblies, build));
    expect(primitivesOf(model).map(({ material }) => material?.color)).toEqual([
      [0, 0, 1],
      [1, 0, 0],
      [0, 1, 0],
      undefined,
    ]);
  });

  it('warns of a property that is not there', async () => {
    const { warnings } = await parseModel(painted('', 'pid="3" p1="9"'));
    expect(warnings).toEqual([expect.stringContaining('group 3')]);
  });
});

describe('a slicer’s 3MF', () => {
  const load = (model, files) => loadModel(threeMf(model, files));
  const assembly = modelPart(
    `${SQUARE}<object id="2">${squareMesh()}</object>${group(3, 'objectid="1"', 'objectid="2"')}`,
    '<item objectid="3"/>',
  );
  const warningsFor = (type) => (/negative/i.test(type) ? [expect.stringContaining('negative parts')] : []);

  it.each(['ModelPart', 'ParameterModifier', 'NegativeVolume', 'SupportBlocker', 'SupportEnforcer'])(
    'from PrusaSlicer draws only solids: %s',
    async (type) => {
      const config = `<config><object id="1"><volume firstid="0" lastid="0"/>
      <volume firstid="1" lastid="1"><metadata type="volume" key="volume_type" value="${type}"/></volume></object></config>`;
      const solid = type === 'ModelPart';
      const older = await load(modelPart(SQUARE), { 'Metadata/Slic3r_PE_model.config': config });
      expect(older).toMatchObject({ triangles: solid ? 2 : 1, warnings: warningsFor(type) });
      const project = JSON.stringify({
        objects: [
          {
            id: 3,
            volumes: [
              { id: 1, type: 'ModelPart' },
              { id: 2, type },
            ],
          },
        ],
      });
      const newer = await load(assembly, { 'Metadata/PrusaSlicer3_project.json': project });
      expect(newer).toMatchObject({ triangles: solid ? 4 : 2, warnings: warningsFor(type) });
    },
  );

  it.each(['normal_part', 'modifier_part', 'negative_part', 'support_blocker', 'support_enforcer'])(
    'from Bambu Studio draws only solids: %s',
    async (type) => {
      const config = `<config><object id="3"><part id="1" subtype="normal_part"/><part id="2" subtype="${type}"/></object></config>`;
      const model = await load(assembly, { 'Metadata/model_settings.config': config });
      expect(model).toMatchObject({ triangles: type === 'normal_part' ? 4 : 2, warnings: warningsFor(type) });
    },
  );

  it.each([
    ['anti_overhang_mesh', 'True', 2],
    ['cutting_mesh', 'True', 2],
    ['infill_mesh', 'True', 2],
    ['infill_mesh', 'False', 4],
    ['drop_to_buildplate', 'True', 4],
  ])('from Cura draws only solids: %s %s', async (key, value, triangles) => {
    const setting = `<metadatagroup><metadata name="cura:${key}">${value}</metadata></metadatagroup>`;
    expect((await load(assembly.replace('<object id="2">', `$&${setting}`))).triangles).toBe(triangles);
  });

  it('is named as sliced if it holds only G-code', () =>
    expect(load(modelPart('', ''), { 'Metadata/plate_1.gcode': 'G1' })).rejects.toThrow(/only G-code/));
});
