import { JsProgram } from '../backend/js/program.js';
import type { LinkOptions, ProgramInterface, ShaderSources } from '../core/program.js';
import { emitJs } from '../glsl/emit/js/index.js';
import type { TraceSite } from '../glsl/ir/program.js';
import { lowerProgram } from '../glsl/link/index.js';
import { expandMath } from '../glsl/passes/expand-math.js';
import { optimiseProgram } from '../glsl/passes/index.js';
import { linkFunctions } from '../pipeline/functions/link.js';
import { areFunctions, type ShaderFunctions } from '../pipeline/functions/types.js';
import type { Program } from '../pipeline/program.js';
import type { Assignment, LastAssignment } from './types.js';

/** It has the uniform words and sampler indices of the real program, but may use more attributes, samplers and blocks. */
export interface TracedProgram {
  layout: ProgramInterface;
  code: JsProgram;
  sites: TraceSite[];
}

const builds = new WeakMap<Program, TracedProgram>();

/** `likeKernel` makes it do the kernel's 32-bit arithmetic, without which a hash would give other numbers. */
export function tracedBuild(program: Program, likeKernel: boolean): TracedProgram {
  const { sources } = program;
  const build =
    builds.get(program) ?? (areFunctions(sources) ? traceFunctions(sources) : traceGlsl(sources, likeKernel));
  builds.set(program, build);
  return build;
}

function traceGlsl(sources: ShaderSources & LinkOptions, likeKernel: boolean): TracedProgram {
  const sites: TraceSite[] = [];
  const compiled = optimiseProgram(lowerProgram(sources, sites, sources));
  if (likeKernel) compiled.fragment = expandMath(compiled.fragment);
  const layout = compiled.interface;
  return { layout, code: new JsProgram(layout, emitJs(compiled, { exactFragments: likeKernel })), sites };
}

function traceFunctions(functions: ShaderFunctions): TracedProgram {
  const { layout, code, varyings } = linkFunctions(functions);
  const sites = varyings.map(({ name, type, rows }) => ({
    line: undefined,
    name,
    type,
    scalars: Array(rows).fill('float'),
  }));
  return { layout, code: new JsProgram(layout, code), sites };
}

/** Collects what one run of a traced fragment shader reports. */
export class Trace {
  readonly varyings: Record<string, number[]> = {};
  readonly assignments: Assignment[] = [];
  truncated = false;
  readonly #sites: TraceSite[];
  readonly #limit: number;
  /** By line and name. A function or loop that the compiler copies has several sites for each. */
  readonly #last = new Map<string, LastAssignment>();
  readonly #lastOfSite: LastAssignment[] = [];
  #pending: Assignment['values'] = [];

  constructor(sites: TraceSite[], limit: number) {
    this.#sites = sites;
    this.#limit = limit;
  }

  get lastAssignments(): LastAssignment[] {
    return [...this.#last.values()];
  }

  readonly report = (site: number, scalar: number): void => {
    const { line, name, type, scalars } = this.#sites[site];
    const values = this.#pending;
    const base = scalars[values.length];
    values.push(base === 'bool' ? scalar !== 0 : base === 'uint' ? scalar >>> 0 : scalar);
    if (values.length < scalars.length) return;
    if (line === undefined) this.varyings[name] = values as number[];
    else this.#record(site, { line, name, type, values });
    this.#pending = [];
  };

  #record(site: number, assignment: Assignment): void {
    if (this.assignments.length < this.#limit) this.assignments.push(assignment);
    else this.truncated = true;
    this.#lastOfSite[site] ??= this.#findLast(assignment);
    const last = this.#lastOfSite[site];
    last.type = assignment.type;
    last.values = assignment.values;
    last.count++;
  }

  #findLast(assignment: Assignment): LastAssignment {
    const key = `${assignment.line} ${assignment.name}`;
    const last = this.#last.get(key) ?? { ...assignment, count: 0 };
    this.#last.set(key, last);
    return last;
  }
}
