// A program is `{ title, variable, names }`: what to call it, the environment variable that may name it, and its commands.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of the program that its variable names, or else of the one on PATH. Undefined if there is none. */
export function findProgram({ variable, names }) {
  const { [variable]: chosen, PATH = '' } = process.env;
  const onPath = (name) => PATH.split(delimiter).map((folder) => join(folder, name));
  return (chosen ? [chosen, ...onPath(chosen)] : names.flatMap(onPath)).find(existsSync);
}

/** Why the program cannot be used, or undefined if it can. */
export function whyNoProgram(program) {
  if (findProgram(program)) return undefined;
  const { title, variable } = program;
  const chosen = process.env[variable];
  return chosen ? `$${variable} is ${chosen}, which does not exist` : `${title} is not on PATH or in $${variable}`;
}
