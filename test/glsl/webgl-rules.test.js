// What compiles and links under WebGL's rules, and what is then active, against Chromium's verdict.

import { expect, test } from 'vitest';
import { ShaderError } from '../../src/core/errors.js';
import { checkShader, EXTENSIONS, linkShaders, PIPELINE_RULES } from '../../src/glsl/index.js';
import { PORTABILITY } from '../../src/glsl/portability.js';
import { describeInChromium } from '../support/browser.js';

const nested = (depth) =>
  Array.from({ length: depth }, (_, i) => `struct S${i} { ${i ? `S${i - 1}` : 'int'} a; };`).join('');

/** `@` separates globals from the body of main, and `|||` the vertex from the fragment shader. Without it, both are tried. */
const OLDER = [
  ...[
    'uint',
    'layout',
    'case',
    'mat2x2',
    'centroid',
    'sample',
    'flat',
    'switch',
    'packed',
    'sampler3D',
    'webgl_a',
    '_webgl_a',
  ]
    .concat('a__b', 'a'.repeat(256), 'a'.repeat(257))
    .map((name) => `@ int ${name} = 1;`),
  ...[
    '1 % 2',
    '~1',
    '1 << 2',
    '1u',
    '1.0f',
    '0xf',
    'abs(1)',
    'round(1.0)',
    'mix(1.0, 2.0, true)',
    'dFdx(1.0)',
    'gl_VertexID',
  ]
    .concat(
      'gl_FragDepthEXT',
      'gl_FragData[1]',
      'gl_MaxVaryingVectors',
      'gl_MaxVertexOutputVectors',
      'mat2(mat3(1))',
      '$',
    )
    .map((expression) => `@ ${expression};`),
  ...[
    'a = b',
    'a == b',
    'a.length()',
    'true ? a : b',
    'float c[2] = a',
    'float[2] c',
    'a[int(b[0])]',
    'a[1] = b[0]',
  ].map((statement) => `@ float a[2], b[2]; ${statement};`),
  ...[
    'int i = 0; i < 3; i++',
    'float i = 9.0; i >= 0.0; i -= 2.0',
    'int i = 0, j = 0; i < 3; i++',
    'int i = 0; 3 > i; i++',
  ]
    .concat('int i = 0; i < n; i++', 'int i = n; i < 3; i++', 'int i = 1; i < 3; i *= 2', 'int i = 0; i < 3; ', '; ; ')
    .map((head) => `uniform mediump int n; @ for (${head}) {}`),
  ...['texture2D(s[0], p)', 'texture2D(s[0], p, 1.0)', 'texture2DLod(s[0], p, 1.0)', 'textureCube(s[0], p.xxx)']
    .concat(
      'texture(s[0], p)',
      'texture2D(s[i], p)',

      'list[int(p.x)]',
      'list[1 - i]',
      'i++',
    )
    .map(
      (use) =>
        `uniform sampler2D s[2]; uniform vec4 list[2]; uniform vec2 p; @ for (int i = 0; i < 2; i++) result += vec4(${use});`,
    ),
  '@ ||| uniform sampler2D s[2]; uniform int n; @ texture2D(s[n], vec2(0));',
  '@ while (false) {}',
  '@ const int a = (1, 2);',
  '@ gl_FragColor = vec4(0); gl_FragData[0] = vec4(0);',
  'float sin(int a) { return sin(1.0); } @ sin(1);',
  'float sin(float a) { return a; } @',
  'void f(); void f(); void f() {} @',
  'uniform float u; float a = u, b = sin(a); @ result.x = b;',
  'float f() { return 1.0; } float a = f(); @',
  'varying float v; float a = v; @',
  'attribute vec2 a; @',
  'varying int v; @',
  'in vec2 a; @',
  `${nested(4)} @`,
  `${nested(5)} @`,
  '#define A defined(B)\n#if A\n#endif\n@',
  '#if 0\n"$\u00e9\n#endif\n// \u4f60\n@',
  'int a;\n#extension GL_OES_standard_derivatives : enable\n@ dFdx(1.0);',
  '#extension GL_EXT_frag_depth : require\n@ gl_FragDepthEXT = 0.5;',
  '#extension GL_EXT_draw_buffers : enable\n@ gl_FragData[1] = vec4(0);',
  '#extension GL_EXT_draw_buffers : enable\n#extension all : disable\n@ gl_FragData[1] = vec4(0);',
  '#ifndef GL_EXT_shader_texture_lod\n#error\n#endif\n@',
  '#extension GL_ANGLE_multi_draw : require\nint f() { return gl_DrawID; } @',
  'varying vec2 v; @ ||| varying vec3 v; @',
  'varying vec2 v; @ ||| varying vec3 v; @ result.xyz = v;',
  'varying vec2 v; @ ||| invariant varying vec2 v; @ result.xy = v;',
  '#pragma STDGL invariant(all)\nvarying vec2 v; @ ||| invariant varying vec2 v; @ result.xy = v;',
  '@ ||| invariant gl_FragCoord; @ result = gl_FragCoord;',
  'attribute vec4 a, b, c; vec4 f() { return b; } @ result = a + 0.0 * c; ||| @',
  'struct S { float x[2]; sampler2D t; }; uniform S s[2]; uniform int one[1]; @ result.x = s[1].x[0] + float(one[0]); ||| @',
];

const NEWER = [
  '@ int a__b;',
  `@ int ${'a'.repeat(1024)};`,
  'uniform B { int a; }; @',
  'layout(packed) uniform B { int a; }; @',
  'uniform B { int a; } b; @ b;',
  '@ float a[2], b[2]; true ? a : b;',
  'void f() {} @ f(), 1;',
  '@ int i = 0; while (i < 3) i++;',
  'int a;\n#extension all : warn\n@',
  '#extension GL_OES_standard_derivatives : require\n@',
  '@ ||| out vec4 second; @',
  '@ ||| layout(location = 1) out ivec2 second[2]; @',
  '@ ||| layout(location = 7) out vec4 second[2]; @',
  'layout(location = 1) in vec4 a; layout(location = 0) in mat2 b; @ ||| @',
  'layout(location = 15) in mat2 a; @ result.xy = a[0]; ||| @',
  'in mat3 a; @ result.x = a[0].x + float(gl_VertexID); ||| @',
  'struct S { vec2 v[2]; }; uniform B { S s[2]; } b[2]; uniform C { mat2 m; }; @ result.x = m[0].x; ||| @',
  'uniform B { lowp float a; }; @ ||| uniform B { float a; }; @',
];

function sourcesOf(text, version) {
  const header = version === 300 ? '#version 300 es\n' : '';
  const source = (part, stage) => {
    const [globals, body] = part.split('@');
    const [, directives, rest] = /^((?:#.*\n)*)([\s\S]*)/.exec(globals.trimStart());
    const output = stage === 'vertex' ? 'gl_Position' : version === 300 ? 'color' : 'gl_FragColor';
    const declared = output === 'color' ? 'layout(location = 0) out vec4 color;' : '';
    const write = body.includes('result') ? `${output} = result;` : '';
    return `${header}${directives}precision highp float; ${declared}\n${rest}\nvoid main() { vec4 result; ${body} ${write} }`;
  };
  const pairs = text.includes('|||')
    ? [text.split('|||')]
    : [
        [text, '@'],
        ['@', text],
      ];
  return pairs.map(([vertex, fragment]) => ({
    vertex: source(vertex, 'vertex'),
    fragment: source(fragment, 'fragment'),
  }));
}

/** Runs in the page. */
function judgeInWebgl({ webgl, programs }) {
  const gl = new OffscreenCanvas(1, 1).getContext(webgl === 2 ? 'webgl2' : 'webgl');
  for (const name of gl.getSupportedExtensions()) gl.getExtension(name);
  return programs.map((sources) => {
    const program = gl.createProgram();
    for (const [stage, source] of Object.entries(sources)) {
      const shader = gl.createShader(gl[`${stage.toUpperCase()}_SHADER`]);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return 'refused';
    const list = (count, get) =>
      Array.from({ length: gl.getProgramParameter(program, count) }, (_, i) => gl[get](program, i));
    const active = [...list(gl.ACTIVE_ATTRIBUTES, 'getActiveAttrib'), ...list(gl.ACTIVE_UNIFORMS, 'getActiveUniform')];
    return active.map(({ name, size }) => `${name} ${size}`).sort();
  });
}

function judge(webgl, sources) {
  const rules = {
    webgl,
    portability: PORTABILITY,
    highestVersion: webgl === 2 ? 300 : 100,
    extensions: webgl === 2 ? ['GL_ANGLE_multi_draw'] : EXTENSIONS,
    limits: { ...PIPELINE_RULES.limits, attributeLocations: 16 },
  };
  try {
    const [vertex, fragment] = Object.entries(sources).map(([stage, source]) => checkShader(stage, source, rules));
    const { attributes, uniforms } = linkShaders(vertex, fragment).reflection;
    return [...attributes, ...uniforms].map(({ name, elements }) => `${name} ${elements}`).sort();
  } catch (error) {
    if (error instanceof ShaderError) return 'refused';
    throw error;
  }
}

describeInChromium(
  "WebGL's rules",
  ({ openPage }) => {
    test.each([
      [1, 100, OLDER],
      [2, 100, OLDER],
      [2, 300, NEWER],
    ])('agree with WebGL %d on version %d', async (webgl, version, texts) => {
      const programs = texts.flatMap((text) => sourcesOf(text, version));
      const { page } = await openPage();
      const verdicts = await page.evaluate(judgeInWebgl, { webgl, programs });
      for (const [i, sources] of programs.entries())
        expect.soft(judge(webgl, sources), JSON.stringify(sources)).toEqual(verdicts[i]);
    });
  },
  { webgl: true },
);
