// Turns the editor's text into a whole fragment shader, and an error's place back into a place in that text.

import type { ShaderError } from 'rastra';
import type { Problem } from './messages.js';

/** Added lines are numbered from here, so that they cannot be taken for the user's. */
export const FIRST_ADDED_LINE = 1_000_000;

const HEADER = `#version 300 es
#line ${FIRST_ADDED_LINE}
precision highp float;
precision highp int;`;

/** It stands before the user's text, where their macros and unclosed braces cannot reach it. */
const SHADERTOY = `
uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform int iFrame;
uniform vec4 iMouse;
uniform sampler2D iChannel0;
uniform vec3 iChannelResolution[1];
out vec4 playgroundColor;
void mainImage(out vec4 fragColor, in vec2 fragCoord);
void main() { mainImage(playgroundColor, gl_FragCoord.xy); }`;

const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const VERSION = /^[ \t]*#[ \t]*version\b.*/m;

export function fragmentShader(text: string): string {
  const code = text.replace(COMMENT, ' ');
  const isShadertoy = /\bmainImage\b/.test(code) && !/\bvoid\s+main\s*\(/.test(code);
  if (isShadertoy) return `${HEADER}${SHADERTOY}\n#line 1\n${text.replace(VERSION, '')}`;
  return VERSION.test(code) ? text : `${HEADER}\n#line 1\n${text}`;
}

export function locate({ stage, line, column, sourceLine, reason }: ShaderError, text: string): Problem {
  if (stage !== 'fragment') return { message: reason };
  const lines = text.split('\n');
  if (lines[line - 1] === sourceLine) return { message: reason, line, column };
  // A #line of the user's own has changed the numbering, or the fault is in the added call of mainImage.
  const moved = lines.indexOf(sourceLine);
  if (moved >= 0) return { message: reason, line: moved + 1, column };
  const entry = lines.findIndex((candidate) => /\bvoid\s+mainImage\b/.test(candidate));
  return { message: reason, line: Math.max(entry, 0) + 1, column: 1 };
}
