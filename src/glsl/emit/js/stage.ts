import { FINISHED, type JsSampler, MAX_OPERANDS, VERTEX_OUTPUT, WEIGHTS } from '../../../core/js-shader.js';
import { LIMITS } from '../../../core/limits.js';
import type { ProgramInterface } from '../../../core/program.js';
import { DRAW_DEPTH_NEAR } from '../../../core/shader-abi.js';
import { type ArrayInfo, BLOCK_WORDS, type Op, type StageCode, type Statement, type Value } from '../../ir/types.js';
import type { Loop } from '../../passes/walk.js';
import { ARITHMETIC_PRELUDE, arithmetic, jumps, literal } from './arithmetic.js';
import { element, local, type Place, SharedMemory, word, wordViews } from './places.js';
import { isDerivative, MAIN, PREPARE, type Routine, Routines } from './routines.js';
import { LOOP_BUDGET, Usage } from './usage.js';

/** A value that is used once is written into its user, as long as the expression stays this short. */
const LONGEST_INLINED = 200;
/** What these read can change before their user is reached. */
const READS_STATE = new Set<Op>(['load', 'loadAt', 'channel', 'dFdx', 'dFdy']);
/** A discarded fragment runs on for its quad's sake, but for only so many iterations: its loop may have no other end. */
const ITERATIONS_AFTER_DISCARD = 1024;

const CHANNELS = ['red', 'green', 'blue', 'alpha'];

const TEXTURE_FIELDS: Partial<Record<Op, keyof JsSampler>> = {
  textureWidth: 'width',
  textureHeight: 'height',
  textureLayers: 'layers',
  textureLevels: 'levels',
  textureMipmapNearest: 'mipmapNearest',
  textureNeedsLevel: 'needsLevel',
  textureMinLod: 'minLod',
  textureMaxLod: 'maxLod',
};

const STAGE_PRELUDES = {
  vertex: `${wordViews('io', 'attributes')}\n${wordViews('io', 'outputs')}`,
  fragment: `const { triangle, weights, fragCoord, colors, operands, dFdx, dFdy } = io, { varyings } = triangle;
${wordViews('triangle', 'flats')}`,
};

/** The body of a function of `(environment, io)` that returns a `JsStage`. */
export function emitStage(code: StageCode, program: ProgramInterface, exact: boolean): string {
  return new StageWriter(code, program, exact).write();
}

class StageWriter {
  readonly #code: StageCode;
  readonly #program: ProgramInterface;
  readonly #alwaysExact: boolean;
  readonly #coroutine: boolean;
  readonly #routines: Routines;
  readonly #usage: Usage;
  readonly #memory = new SharedMemory();
  readonly #variables = new Map<number, Place>();
  readonly #expressions = new Map<Value, string>();
  readonly #lines = new Map<Routine, string[]>();
  #routine = MAIN;
  #pauses = 0;

  constructor(code: StageCode, program: ProgramInterface, exact: boolean) {
    this.#alwaysExact = exact;
    this.#code = code;
    this.#program = program;
    this.#coroutine = code.stage === 'fragment' && program.features.needsQuads;
    this.#routines = new Routines(code.body, this.#coroutine);
    this.#usage = new Usage(code.body, this.#routines);
    for (const routine of [PREPARE, MAIN, ...this.#routines.subroutines.values()]) this.#lines.set(routine, []);
  }

  write(): string {
    const { stage, arrays, body } = this.#code;
    this.#within(PREPARE, () => {
      for (const value of this.#routines.hoisted) this.#value(value);
    });
    this.#initialise();
    this.#list(body);

    const functions = [...this.#lines].map(([routine, lines]) =>
      routine === MAIN && this.#coroutine
        ? `function* run() { for (;;) {\n${lines.join('\n')}\nyield ${FINISHED};\n} }`
        : `const ${routine.name} = () => {\n${lines.join('\n')}\n};`,
    );
    return [
      "'use strict';",
      ARITHMETIC_PRELUDE,
      'const { samplers, blocks, depthRange, loopBudgetPassed } = environment;',
      wordViews('environment', 'uniforms'),
      STAGE_PRELUDES[stage],
      this.#memory.declaration(),
      ...arrays.map(declareArray),
      ...functions,
      'return { prepare, run };',
    ].join('\n');
  }

  #line(text: string): void {
    this.#lines.get(this.#routine)?.push(text);
  }

  #within(routine: Routine, write: () => void): void {
    const outer = this.#routine;
    this.#routine = routine;
    write();
    this.#routine = outer;
  }

  #initialise(): void {
    for (const [variable, users] of this.#usage.variables) {
      const isBudget = variable === LOOP_BUDGET;
      const type = isBudget ? 'int' : this.#code.variables[variable];
      const initial = literal(type, isBudget ? LIMITS.loopIterations : 0);
      const [user] = users;
      const isLocal = users.size === 1 && !user.repeats;
      const place = isLocal ? local(isBudget ? 'budget' : `x${variable}`) : this.#memory.reserve(type);
      this.#variables.set(variable, place);
      if (isLocal) this.#within(user, () => this.#line(`let ${place.write(initial)}`));
      else this.#line(place.write(initial));
    }
    this.#code.arrays.forEach(({ constants }, index) => {
      if (!constants) this.#line(`array${index}.fill(0);`);
    });
    if (this.#code.stage === 'fragment' && this.#program.features.discards) this.#line('io.discarded = false;');
  }

  #list(list: Statement[]): void {
    for (let index = 0; index < list.length; ) {
      const subroutine = this.#routines.subroutines.get(list[index]);
      if (subroutine && subroutine !== this.#routine) {
        this.#line(`${subroutine.name}();`);
        this.#within(subroutine, () => this.#list(subroutine.body));
        index += subroutine.body.length;
      } else if (isDerivative(list[index])) {
        index += this.#derivatives(list, index);
      } else {
        this.#statement(list[index++]);
      }
    }
  }

  #statement(statement: Statement): void {
    switch (statement.kind) {
      case 'value':
        if (!this.#routines.hoisted.has(statement)) this.#value(statement);
        break;
      case 'store':
        this.#line(this.#variable(statement.variable).write(this.#read(statement.value)));
        break;
      case 'storeAt':
        this.#line(this.#arrayElement(statement.array, statement.index).write(this.#read(statement.value)));
        break;
      case 'if':
        this.#line(`if (${this.#read(statement.condition)}) {`);
        this.#list(statement.whenTrue);
        if (statement.whenFalse.length > 0) this.#line('} else {');
        this.#list(statement.whenFalse);
        this.#line('}');
        break;
      case 'block':
        this.#line(`label${statement.label}: {`);
        this.#list(statement.body);
        this.#line('}');
        break;
      case 'loop':
        this.#line(`label${statement.label}: for (;;) {`);
        this.#list(statement.body);
        this.#endIteration(statement);
        this.#line('}');
        break;
      case 'exit':
        this.#line(`break label${statement.label};`);
        break;
      case 'discard':
        this.#discard();
        break;
      case 'trace':
        this.#line(`if (!io.discarded) io.trace?.(${statement.site}, +${this.#read(statement.value)});`);
        break;
      case 'output':
        this.#line(this.#output(statement).write(this.#read(statement.value)));
    }
  }

  #endIteration(loop: Loop): void {
    const fail = `loopBudgetPassed('${this.#code.stage}', ${loop.line});`;
    const overrun = this.#coroutine ? `{ if (io.discarded) break; ${fail} }` : fail;
    this.#line(`if (--${this.#variable(LOOP_BUDGET).read} < 0) ${overrun}`);
    // No lane of a quad may start the next iteration while another is still in this one.
    if (this.#routines.pauses(loop)) this.#pause(0);
  }

  #discard(): void {
    const budget = this.#variable(LOOP_BUDGET);
    this.#line('io.discarded = true;');
    this.#line(this.#coroutine ? budget.write(`min(${budget.read}, ${ITERATIONS_AFTER_DISCARD})`) : 'return;');
  }

  /** Writes the derivatives that stand together from `start`, with one pause for all. Returns their number. */
  #derivatives(list: Statement[], start: number): number {
    const group: Value[] = [];
    for (const next of list.slice(start, start + MAX_OPERANDS)) {
      if (!isDerivative(next) || group.includes(next.args[0])) break;
      this.#line(`operands[${group.length}] = ${this.#read(next.args[0])};`);
      group.push(next);
    }
    this.#pause(group.length);
    for (const [index, value] of group.entries()) this.#define(value, `${value.op}[${index}]`);
    return group.length;
  }

  #pause(operandCount: number): void {
    this.#line(`io.operandCount = ${operandCount}; yield ${this.#pauses++};`);
  }

  #output({ name, index, value }: Extract<Statement, { kind: 'output' }>): Place {
    if (name === 'color') return element('colors', index, value.type);
    if (name === 'depth') return local('io.depth');
    return word('outputs', VERTEX_OUTPUT[name as keyof typeof VERTEX_OUTPUT] + index, value.type);
  }

  #value(value: Value): void {
    if (value.op === 'channel' || value.op === 'constant') return;
    if (value.type === 'texel') this.#sample(value);
    else this.#define(value, this.#expression(value));
  }

  #sample(value: Value): void {
    const sampler = `t${value.id}`;
    const args = value.args.map((arg) => this.#read(arg));
    this.#line(`const ${sampler} = samplers[${value.immediate}];`);
    if (value.op === 'fetchTexel') {
      this.#line(`${sampler}.fetchTexel(${args.join(', ')});`);
    } else {
      const { shadow } = this.#program.samplers[value.immediate];
      const set = (fields: (keyof JsSampler)[], first: number): string =>
        fields.map((field, i) => `${sampler}.${field} = ${args[first + i]};`).join(' ');
      this.#line(set(shadow ? ['u', 'v', 'layer', 'reference'] : ['u', 'v', 'layer'], 0));
      if (value.op === 'sampleLevel') this.#line(set(['level'], 4));
      else this.#line(`if (${sampler}.needsLevel) { ${set(['dudx', 'dvdx', 'dudy', 'dvdy', 'bias'], 4)} }`);
      this.#line(`${sampler}.${value.op}(${shadow});`);
    }
    for (const channel of this.#usage.of(value).channels) {
      const result = `${sampler}.${CHANNELS[channel.immediate]}`;
      this.#define(channel, channel.type === 'float' ? this.#rounded(result) : `(${result} | 0)`);
    }
  }

  #expression({ op, type, args, immediate }: Value): string {
    const sampler = `samplers[${immediate}]`;
    if (TEXTURE_FIELDS[op]) return `${sampler}.${TEXTURE_FIELDS[op]}`;
    switch (op) {
      case 'uniform':
        return word('uniforms', immediate, type).read;
      case 'uniformAt':
        return word('uniforms', `${immediate} + ${this.#read(args[0])}`, type).read;
      case 'blockWord':
      case 'blockWordAt': {
        const words = `blocks[${Math.floor(immediate / BLOCK_WORDS)}].${type === 'float' ? 'floats' : 'ints'}`;
        return element(words, [immediate % BLOCK_WORDS, ...args.map((arg) => this.#read(arg))].join(' + '), type).read;
      }
      case 'drawWord':
        return `depthRange[${immediate - DRAW_DEPTH_NEAR}]`;
      case 'attribute':
        return word('attributes', immediate, type).read;
      case 'varying': {
        const { smooth, flatStart } = this.#program.varyings;
        if (immediate >= flatStart) return word('flats', immediate, type).read;
        return this.#rounded(
          `(varyings[${3 * immediate}] + ${weighted(immediate, immediate < smooth ? 'centre' : 'centroid')})`,
        );
      }
      case 'gradientX':
        return weighted(immediate, 'rightwards');
      case 'gradientY':
        return weighted(immediate, 'upwards');
      case 'fragCoord':
        return `fragCoord[${immediate}]`;
      case 'frontFacing':
        return 'triangle.frontFacing';
      case 'vertexId':
      case 'instanceId':
        return `io.${op}`;
      case 'load':
        return this.#variable(immediate).read;
      case 'loadAt':
        return this.#arrayElement(immediate, args[0]).read;
      case 'textureLevel': {
        const steps = args.map((arg) => this.#read(arg));
        const sides =
          this.#program.samplers[immediate].kind === '3d' ? ['width', 'height', 'layers'] : ['width', 'height'];
        const squared = (first: number) =>
          sides.map((side, i) => `(${steps[first + i]} * ${sampler}.${side}) ** 2`).join(' + ');
        const level = `0.5 * roughLog2(max(${squared(0)}, ${squared(3)})) + ${steps[6]}`;
        return this.#rounded(`(${sampler}.needsLevel ? ${level} : 0)`);
      }
      default: {
        const roundsFirst = (at: number) =>
          !this.#exact && (jumps(op) || (op === 'sub' && at === 0 && isWholePart(args[1])));
        const operands = args.map((arg, at) =>
          roundsFirst(at) && arg.op !== 'constant' ? `fround(${this.#read(arg)})` : this.#read(arg),
        );
        return arithmetic(op, operands, this.#exact);
      }
    }
  }

  /** Vertices must land exactly where the kernel puts them. Fragments are left in doubles, which is twice as fast. */
  get #exact(): boolean {
    return this.#alwaysExact || this.#routine === PREPARE;
  }

  #rounded(expression: string): string {
    return this.#exact ? `fround(${expression})` : expression;
  }

  #define(value: Value, expression: string): void {
    const { uses, travels, escapes } = this.#usage.of(value);
    if (uses === 1 && !travels && !escapes && !READS_STATE.has(value.op) && expression.length <= LONGEST_INLINED) {
      this.#expressions.set(value, expression);
      return;
    }
    const place = escapes ? this.#memory.reserve(value.type) : local(`v${value.id}`);
    this.#line(`${escapes ? '' : 'const '}${place.write(expression)}`);
    this.#expressions.set(value, place.read);
  }

  #read(value: Value): string {
    return value.op === 'constant' ? literal(value.type, value.immediate) : (this.#expressions.get(value) as string);
  }

  #variable(index: number): Place {
    return this.#variables.get(index) as Place;
  }

  #arrayElement(array: number, index: Value): Place {
    return element(`array${array}`, this.#read(index), this.#code.arrays[array].type);
  }
}

/** What `fract`, `mod` and `modf` subtract. It comes from a rounded number, and could exceed the unrounded one. */
function isWholePart({ op, args }: Value): boolean {
  return op === 'floor' || op === 'trunc' || (op === 'mul' && args.some((arg) => arg.op === 'floor'));
}

/** A varying's changes along two edges of the triangle, times a pair of weights. */
function weighted(slot: number, pair: keyof typeof WEIGHTS): string {
  const term = (edge: number) => `weights[${WEIGHTS[pair] + edge}] * varyings[${3 * slot + 1 + edge}]`;
  return `(${term(0)} + ${term(1)})`;
}

function declareArray({ type, length, constants }: ArrayInfo, index: number): string {
  const contents = constants ? `[${constants.map((constant) => literal('float', constant)).join(', ')}]` : length;
  return `const array${index} = new ${type === 'float' ? 'Float64Array' : 'Int32Array'}(${contents});`;
}
