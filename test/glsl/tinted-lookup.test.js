import { expect, it } from 'vitest';
import { compileProgram } from '../../src/glsl/index.js';

const HEADER = '#version 300 es\nprecision highp float;\n';
const VERTEX = `${HEADER}in vec4 p; out vec2 uv; out vec4 tint; out float id;
void main() { gl_Position = p; uv = p.xy; tint = p; id = p.z; }`;

function recognise(body) {
  const fragment = `${HEADER}in vec2 uv; in vec4 tint; in float id; out vec4 color;
    uniform sampler2D maps[3]; uniform float fade;
    void main() { ${body} }`;
  return compileProgram({ vertex: VERTEX, fragment }).interface.tintedLookup;
}

it('finds a lookup by itself', () => {
  expect(recognise('color = texture(maps[1], uv);')).toEqual({
    choices: [{ sampler: 1, below: Infinity }],
    selector: -1,
    tints: Array(4).fill({ constant: 1, uniforms: [], varying: -1 }),
  });
});

it('finds factors in any order', () => {
  const { tints } = recognise('color = tint * .5 * texture(maps[0], uv); color.a *= fade;');
  expect(tints).toEqual([2, 3, 4, 5].map((varying) => ({ constant: 0.5, uniforms: varying < 5 ? [] : [0], varying })));
});

it('follows a chain that picks the map', () => {
  const found = recognise(`vec4 texel;
    if (id < .5) texel = texture(maps[2], uv);
    else if (id < 1.5) texel = texture(maps[0], uv);
    else texel = texture(maps[1], uv);
    color = texel * tint;`);
  expect(found.selector).toBe(6);
  expect(found.choices).toEqual([
    { sampler: 2, below: 0.5 },
    { sampler: 0, below: 1.5 },
    { sampler: 1, below: Infinity },
  ]);
});

it.each([
  'color = tint;',
  'color = texture(maps[0], uv) + tint;',
  'color = texture(maps[0], uv).bgra;',
  'color = texture(maps[0], uv.yx);',
  'color = texture(maps[0], uv * 2.);',
  'color = texture(maps[0], uv, 1.);',
  'color = texture(maps[0], uv) * tint * id;',
  'color = texture(maps[0], uv); color *= color;',
  'color = vec4(texture(maps[0], uv).rgb, 1);',
  'color = vec4(texture(maps[0], uv).rgb, texture(maps[1], uv).a);',
  'color = texture(maps[0], uv); if (id < .5) discard;',
  'color = texture(maps[0], uv); gl_FragDepth = id;',
  'if (id < .5) color = texture(maps[0], uv);',
  'if (id < fade) color = texture(maps[0], uv); else color = texture(maps[1], uv);',
  'if (id < .5) color = texture(maps[0], uv) * tint; else color = texture(maps[1], uv);',
  'if (id < .5) color = texture(maps[0], uv); else if (tint.r < .5) color = texture(maps[1], uv); else color = texture(maps[2], uv);',
])('leaves %s alone', (body) => {
  expect(recognise(body)).toBeUndefined();
});
