// Turns the editor's text into a whole fragment shader, and an error's place back into a place in that text.

import { ShaderError } from 'rastra';
import { INPUTS } from './inputs.js';
import { FIRST_ADDED_LINE, type Problem } from './messages.js';

const ADDED = `\n#line ${FIRST_ADDED_LINE}\n`;
const HEADER = `#version 300 es${ADDED}precision highp float;\nprecision highp int;`;
/** It follows the user's text, so that their mainImage can have whatever qualifiers allow this call. */
const CALL = `\n${ADDED}out vec4 playgroundColor;\nvoid main() { mainImage(playgroundColor, gl_FragCoord.xy); }`;

const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const VERSION = /^[ \t]*#[ \t]*version\b.*/m;
const LINE = /^[ \t]*#[ \t]*line\b[ \t\w]*/gm;
const MAIN = /\bvoid\s+main\s*\(\s*(?:void\s*)?\)/;
const MAIN_IMAGE = /\bmainImage\b/g;
/** Functions that may be meant as one of those two. */
const LIKE_MAIN = /\w+\s*\(\s*(?:void\s*)?\)\s*\{/g;
const LIKE_MAIN_IMAGE = /\w+\s*\(\s*(?:in)?out\s[\w\s]*vec4\s+\w+\s*,[\w\s]*vec2\s+\w+\s*\)/g;

/** Everything else keeps its line and column. */
const withoutComments = (text: string) => text.replace(COMMENT, (comment) => comment.replace(/./g, ' '));

const placeOfMainImage = (code: string) => placeOfLast(code, MAIN_IMAGE) ?? placeOfLast(code, LIKE_MAIN_IMAGE);
const isShadertoy = (code: string) => !MAIN.test(code) && placeOfMainImage(code) !== undefined;

/** Gives `compile` the whole shader. The user's #line directives are left out, so that lines count as in the editor. */
export function compileText<Result>(text: string, compile: (fragment: string) => Result): Result {
  const code = withoutComments(text);
  const own = text.replace(LINE, '');
  if (!isShadertoy(code)) return compile(VERSION.test(code) ? own : `${HEADER}\n#line 1\n${own}`);
  const uncalled = `${HEADER}${INPUTS}\n#line 1\n${own.replace(VERSION, '')}`;
  try {
    return compile(uncalled + CALL);
  } catch (error) {
    if (!(error instanceof ShaderError) || error.line < FIRST_ADDED_LINE) throw error;
    // Without the call, the compiler finds a brace that was left open, or else misses main.
    return compile(uncalled);
  }
}

export function locate({ stage, line, column, reason }: ShaderError, text: string): Problem {
  if (stage !== 'fragment' || line >= FIRST_ADDED_LINE) return { message: reason };
  if (!reason.includes('needs a "void main()')) return { message: reason, line, column };
  const code = withoutComments(text);
  if (!isShadertoy(code)) return { message: reason, ...placeOfLast(code, LIKE_MAIN) };
  const place = placeOfMainImage(code);
  return { message: 'the shader needs a "void mainImage(out vec4 fragColor, in vec2 fragCoord) { … }"', ...place };
}

function placeOfLast(code: string, pattern: RegExp): { line: number; column: number } | undefined {
  const match = [...code.matchAll(pattern)].at(-1);
  if (!match) return undefined;
  const lines = code.slice(0, match.index).split('\n');
  return { line: lines.length, column: lines[lines.length - 1].length + 1 };
}
