// Samplers, outputs, blocks and GLSL ES 1.00, drawn beside Chromium's WebGL.

import { expect, test } from 'vitest';
import { describeInChromium } from '../support/browser.js';
import { BACKENDS, HEADER } from './support/run.js';
import { DEPTH_RANGE, drawInWebgl, drawOnDevice } from './support/scene.js';

const SIZE = 8;
const NEAREST = { magnify: 'nearest', minify: 'nearest', mipmap: 'nearest' };
const TEXELS = {
  byte4: (i, level) => (i * 37 + (i >> 2) * (i >> 5) + level * 70) % 256,
  word4: (i, level) => Math.imul(i + 1000 * level, 0x9e3779b1),
  float1: (i, level) => ((i * 7 + level * 3) % 11) / 10.3 + 0.013,
};

function texture(kind, layout, sampler, levelCount = 4) {
  const layers = { '2d': 1, cube: 6, array: 3, '3d': 4 }[kind];
  const levels = Array.from({ length: levelCount }, (_, level) => {
    const texels = (SIZE >> level) ** 2 * (kind === '3d' ? Math.max(layers >> level, 1) : layers);
    return Array.from({ length: layout === 'float1' ? texels : 4 * texels }, (_, i) => TEXELS[layout](i, level));
  });
  return { kind, layout, size: SIZE, layers, levels, sampler };
}

/** `p` runs over the frame, and never lands between two texels. */
const VERTEX = `${HEADER}in vec2 position; out vec2 p;
  void main() { gl_Position = vec4(position, 0, 1); p = position * 0.5 + 0.5013; }`;
const OLDER_VERTEX = VERTEX.replace(HEADER, '').replace('in vec2', 'attribute vec2').replace('out ', 'varying ');

/** Each of the `bodies` is that of a fragment shader's `main`. */
const scene = (declarations, bodies, details) => ({ frame: 32, outputs: ['float'], declarations, bodies, ...details });
const colors = (calls) => calls.map((call) => `color = ${call};`);

const SCENES = {
  'volumes and arrays': scene(
    'uniform highp sampler3D volume; uniform highp sampler2DArray layers; out vec4 color;',
    colors([
      'texture(volume, p.xyx)',
      'texture(volume, vec3(p.x, 0.3, p.y * 16.0))',
      'textureProj(volume, vec4(p, p.y, 0.25), 1.0)',
      'textureLod(volume, p.yxy, 3.0 * p.x)',
      'textureGrad(volume, p.xyx, vec3(0, 0, 0.5), vec3(0.1, 0, 0))',
      'textureOffset(volume, p.xyy, ivec3(1, -2, 3))',
      'textureProjLodOffset(volume, vec4(p, p.x, 2), 1.0, ivec3(-1, 2, 1))',
      'textureProjGradOffset(volume, vec4(p, p.x, 2), vec3(0.25, 0, 0), vec3(0), ivec3(1, 2, -1))',
      'texelFetchOffset(volume, ivec3(p.xyx * vec3(2, 3, 1)), 1, ivec3(1, 0, 1))',
      'texture(layers, vec3(p * 8.0, p.x * 5.0 - 1.0))',
      'textureOffset(layers, vec3(p, 1.6), ivec2(3, -2), -1.0)',
      'textureLodOffset(layers, vec3(p, 0.6), 1.0, ivec2(1, 2))',
      'textureGrad(layers, vec3(p, 2), vec2(0.5, 0), vec2(0))',
      'texelFetchOffset(layers, ivec3(p.xyx * 2.9), 1, ivec2(1, 0))',
      'vec4(textureSize(volume, 1).xz, textureSize(layers, 2).yz)',
    ]),
    { textures: { volume: texture('3d', 'byte4'), layers: texture('array', 'byte4') } },
  ),
  'shadows with levels': scene(
    `uniform highp sampler2DShadow map; uniform highp sampler2DArrayShadow layers;
    uniform highp samplerCubeShadow cube; out vec4 color;`,
    colors([
      'vec4(texture(map, vec3(p * 8.0, 0.5)), texture(map, vec3(p * 8.0 + 0.3, 0.4), 1.0), 0, 1)',
      'vec4(textureProj(map, vec4(p, 0.03, 0.0625)), textureLod(map, vec3(p, 0.5), 3.0 * p.x), 0, 1)',
      'vec4(textureOffset(map, vec3(p * 8.0, 0.5), ivec2(1, -1)), textureGrad(map, p.xyx, vec2(0.5, 0), vec2(0)), 0, 1)',
      'vec4(texture(layers, vec4(p * 8.0, 3.0 * p.y, 0.5)), textureSize(layers, 1))',
      'vec4(textureGradOffset(layers, vec4(p, 1, 0.5), vec2(0.25, 0), vec2(0), ivec2(1, 2)))',
      'vec4(texture(cube, vec4(p * 1.6 - 0.8, 1, 0.5), 3.0))',
    ]),
    {
      textures: {
        map: texture('2d', 'float1'),
        layers: texture('array', 'float1'),
        cube: texture('cube', 'float1', NEAREST),
      },
    },
  ),
  'offsets under clamped levels': scene(
    'uniform sampler2D map, nearestLevel; out vec4 color;',
    colors([
      'textureOffset(map, p, ivec2(1, -1))',
      'textureLodOffset(map, p, floor(4.0 * p.x), ivec2(1, 2))',
      'textureLodOffset(nearestLevel, p, 4.0 * p.x, ivec2(1, 2))',
    ]),
    {
      textures: {
        map: texture('2d', 'byte4', { minLod: 1, maxLod: 2 }),
        nearestLevel: texture('2d', 'byte4', { mipmap: 'nearest', minLod: 0.7, maxLod: 1.8 }),
      },
    },
  ),
  'integer samplers': scene(
    `uniform highp isampler2D map; uniform highp usampler3D volume; uniform highp isampler2DArray layers;
    uniform highp isamplerCube cube; out ivec4 color;`,
    colors([
      'texture(map, p * 8.0)',
      'textureProjOffset(map, vec3(p, 0.5), ivec2(2, -1))',
      'texelFetch(map, ivec2(p * 3.9), 1)',
      'ivec4(textureLodOffset(volume, p.xyx, 1.0, ivec3(1)) >> 3)',
      'textureGrad(layers, vec3(p, 3.0 * p.x), vec2(0.5, 0), vec2(0))',
      'textureLod(cube, vec3(p - 0.5, -0.6), 0.0)',
    ]),
    {
      outputs: ['int'],
      textures: {
        map: texture('2d', 'word4', NEAREST),
        volume: texture('3d', 'word4', { ...NEAREST, unsigned: true }),
        layers: texture('array', 'word4', NEAREST),
        cube: texture('cube', 'word4', NEAREST),
      },
    },
  ),
  'several outputs': scene(
    'layout(location = 2) out vec4 pair[2]; layout(location = 0) out vec4 first; layout(location = 1) out ivec4 whole;',
    [
      `first = p.xyxy * 9.0 - 4.0; whole = ivec4(gl_FragCoord.xyxy) * -123456789; pair[1] = -p.yyxx;
      pair[0] = vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, gl_FragCoord.z);`,
    ],
    { outputs: ['float', 'int', 'float', 'float'] },
  ),
  blocks: scene(
    `struct S { vec3 v; bool on; float list[2]; mat3x2 m; }; out vec4 color;
    layout(std140) uniform A { float x; S s[3]; layout(row_major) mat2x3 rows[2]; mat3 columns; uvec2 u; };
    layout(std140, row_major) uniform B { vec2 pad; S s[2]; } b[2];`,
    [
      'color = vec4(x, s[2].v.y, s[1].list[1], rows[1][0].z);',
      'int i = int(p.x * 2.9), j = int(p.y * 1.9); color = vec4(s[i].v[i], s[i].list[j], s[i].m[i][j], s[i].on);',
      'int i = int(p.x * 2.9), j = int(p.y * 1.9); color = vec4(rows[j][1 - j][i], columns[i].zx[j], u[j] >> 20, 1);',
      'int i = int(p.x * 2.9), j = int(p.y * 1.9); color = vec4(b[1].s[j].m[i], b[0].s[1].m[2]);',
    ],
    { block: [...new Int32Array(Float32Array.from({ length: 160 }, (_, i) => (i === 31 ? 0 : i + 1)).buffer)] },
  ),
  'GLSL ES 1.00': scene(
    `#extension GL_OES_standard_derivatives : enable
    #extension GL_EXT_shader_texture_lod : require
    #extension GL_EXT_draw_buffers : enable
    uniform sampler2D map, maps[2]; uniform samplerCube cube; uniform float zero;
    float round(float x) { return x + 7.0; } vec2 abs(vec2 x, float y) { return abs(x) * y; }
    float early = zero + 2.0;`,
    [
      'gl_FragColor = texture2D(map, p * 8.0) + texture2DProj(map, vec3(p, 0.5), 2.0);',
      'gl_FragData[1] = texture2DLodEXT(map, p, 3.0 * p.x); gl_FragData[0] = textureCubeLodEXT(cube, vec3(p - 0.5, 1), 0.0);',
      'gl_FragColor = texture2DProjGradEXT(map, vec4(p, 9, 2), vec2(0.5, 0), vec2(0));',
      'gl_FragColor = vec4(fwidth(p.x) * 32.0, round(early), abs(-p, float(__VERSION__)));',
      `gl_FragData[0] = vec4(0); for (int i = 0; i < 40; i++) gl_FragData[0] += texture2D(maps[i / 30], p) / 40.0;
      for (int i = 1; i < 2; i++) gl_FragData[i] = p.xyyx;`,
    ],
    {
      webgl: 1,
      outputs: ['float', 'float'],
      textures: {
        map: texture('2d', 'byte4'),
        'maps[0]': texture('2d', 'byte4'),
        'maps[1]': texture('2d', 'byte4', NEAREST),
        cube: texture('cube', 'byte4'),
      },
    },
  ),
};

describeInChromium(
  'a scene',
  ({ openPage }) => {
    const cases = Object.keys(SCENES).flatMap((name) => BACKENDS.map((backend) => [name, backend]));
    test.each(cases)('with %s matches WebGL on %s', async (name, backend) => {
      const { declarations, bodies, ...details } = SCENES[name];
      const [vertex, header] =
        details.webgl === 1 ? [OLDER_VERTEX, 'precision highp float; varying'] : [VERTEX, `${HEADER}in`];
      const programs = bodies.map((body) => ({
        vertex,
        fragment: `${header} vec2 p;\n${declarations} void main() { ${body} }`,
      }));
      const { page } = await openPage();
      const wanted = await page.evaluate(drawInWebgl, { ...details, programs, depthRange: DEPTH_RANGE });
      const drawn = drawOnDevice(backend, { ...details, programs });
      for (const [i, body] of bodies.entries()) {
        const [want, got] = [wanted[i].flat(), drawn[i].flat()];
        const meanError = want.reduce((sum, channel, j) => sum + Math.abs(channel - got[j]), 0) / want.length;
        expect.soft(meanError, body).toBeLessThan(1 / 255);
      }
    });
  },
  { webgl: true },
);
