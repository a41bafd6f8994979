import { describe, expect, test } from 'vitest';
import { ShaderError } from '../../src/core/errors.js';
import { checkShader } from '../../src/glsl/check/index.js';
import { INVALID, shaderFrom, VALID } from './language-rules.js';

function errorOf(source, stage = 'fragment') {
  try {
    checkShader(stage, source);
  } catch (error) {
    expect(error).toBeInstanceOf(ShaderError);
    return error;
  }
  throw new Error('the shader was accepted');
}

describe.each(['vertex', 'fragment'])('a %s shader', (stage) => {
  test.each(VALID[stage])('may hold %j', (text) => {
    expect(checkShader(stage, shaderFrom(text)).main.name).toBe('main');
  });

  test.each(INVALID[stage])('may not hold %j', (text, reason) => {
    expect(errorOf(shaderFrom(text), stage).reason).toContain(reason);
  });
});

describe('an error', () => {
  test.each(['\n', '\r\n', '\r'])('gives its place, with %j between lines', (lineBreak) => {
    const lines = ['\ufeff', '  #version 300 es', '/*', '*/ void ma\\', 'in() {', '  int a = oops;', '}'];
    expect(errorOf(lines.join(lineBreak), 'vertex')).toMatchObject({
      stage: 'vertex',
      line: 6,
      column: 11,
      sourceLine: lines[5],
    });
  });

  test('in a macro points at its use', () => {
    expect(errorOf(shaderFrom('#define BAD oops @1 + BAD;'))).toMatchObject({ line: 5, column: 5 });
  });

  test('follows #line, and still shows the right text', () => {
    expect(errorOf(shaderFrom('#line 100\n\noops;'))).toMatchObject({ line: 101, sourceLine: 'oops;' });
  });

  test('puts a missing semicolon on the line that lacks it', () => {
    expect(errorOf(shaderFrom('int a = 1\n\nint b;'))).toMatchObject({ line: 5, reason: 'expected ";" after "1"' });
  });

  test.each([
    ['', 'void main()'],
    ['layout(location = 0) out vec4 a;', 'add "#version 300 es"'],
    ['in vec4 a;', 'add "#version 300 es"'],
    ['#version 330 core\nvoid main() {}', 'write "#version 300 es"'],
    ['#version 300 es\nout vec4 color;', 'add "precision highp float;"'],
    ['#version 300 es\n', 'void main()'],
    ['#version 300 es\n#extension GL_X_y : require', 'GL_X_y is not supported'],
  ])('says what %j lacks', (source, advice) => {
    expect(errorOf(source).reason).toContain(advice);
  });
});

describe('the tree', () => {
  const globalsOf = (stage, text) =>
    Object.fromEntries(checkShader(stage, shaderFrom(text)).globals.map((variable) => [variable.name, variable]));

  test('records qualifiers and static use', () => {
    const text = 'layout(location = 2) in lowp vec2 a; flat centroid out int b; invariant b; @ if (false) a;';
    expect(globalsOf('vertex', text)).toMatchObject({
      a: { storage: 'in', location: 2, precision: 'lowp', used: true },
      b: { storage: 'out', interpolation: 'flat', centroid: true, invariant: true, precision: 'highp', used: false },
    });
  });

  test('applies default layouts to the members of a block', () => {
    const text = 'layout(std140, row_major) uniform; uniform B { mat2 a; layout(column_major) mat2 b; }; @';
    expect(globalsOf('vertex', text).a.block).toMatchObject({
      packing: 'std140',
      type: { fields: [{ matrixOrder: 'row_major' }, { matrixOrder: 'column_major' }] },
    });
  });

  test.each([
    ['10 - 4 - 3', 3],
    ['2 + 3 * 4 << 1', 28],
    ['1 | 6 ^ 3 & 2', 5],
    ['false ? 1 : true ? 2 : 3', 2],
    ['true || false && false ? 1 : 0', 1],
    ['0xffffffff + 010', 7],
    ['int[](4, 5, 6).length()', 3],
  ])('groups %s as the grammar does', (expression, value) => {
    expect(globalsOf('vertex', `const int c = ${expression}; @`).c.value).toEqual([value]);
  });

  test('keeps the side effects of an array whose length is taken', () => {
    const { body } = checkShader('vertex', shaderFrom('int a[2], b[2]; (a = b).length();')).main;
    expect(body[2].expression).toMatchObject({ kind: 'sequence', left: { kind: 'assign' }, right: { value: 2 } });
  });
});
