import { expect, test } from 'vitest';
import { PIPELINE_RULES } from '../../src/glsl/index.js';
import { preprocess } from '../../src/glsl/preprocess/index.js';

test.each([
  ['#define A A + B\n#define B A\nA', 'A + A'],
  ['#define F(x) x + F(x)\nF(F(1))', '1 + F ( 1 ) + F ( 1 + F ( 1 ) )'],
  ['#define F(a) a * G\n#define G(a) F(a)\nF(2)(9)', '2 * 9 * G'],
  ['#define F(a, b) b a\nF((1, 2),\n3) F', '3 ( 1 , 2 ) F'],
  ['#define F (a)\n#define G() 1\nF G()', '( a ) 1'],
  ['#define J(a, b, c) x a ## b ## c\nJ(1, 2, 3) J(, 4, 5) J(6, , 7) J(, , )', 'x 123 x 45 x 67 x'],
  ['#define J(a, b) a ## b\n#define K(a, b) J(a, b)\n#define N 1\nJ(v, N) K(v, N)', 'vN v1'],
  ['#define F(a) a\nF(\n#ifdef GL_ES\n1\n#else\n2\n#endif\n)', '1'],
  ['#if 1 + 2 * 3 == 7 && -7 / 2 == -3 && !defined X\na\n#elif 1 / 0\nb\n#endif', 'a'],
  ['#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 0\nc\n#else\nd\n#endif', 'd'],
  ['__LINE__ \\\n__LINE__ /*\n*/ __LINE__\n#line 20 3\n__LINE__ __FILE__ __VERSION__', '2 3 4 20 3 300'],
  ['#if 0\na\nb /*\n#else\n*/ c # else\nd // /*\r\ne\r  # else\n__LINE__\n#endif', '10'],
  ['a+++b<<=1.e-3f/**/c', 'a ++ + b <<= 1.e-3f c'],
])('%j becomes %j', (text, expected) => {
  const tokens = preprocess({ stage: 'vertex', source: `#version 300 es\n${text}` }, PIPELINE_RULES).rest();
  expect(tokens.map((token) => token.text).join(' ')).toBe(expected);
});
