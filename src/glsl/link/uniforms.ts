// The uniforms, samplers and blocks of both stages, which share one space of names and words. Which of them are
// used is known only once dead code is gone.

import { LIMITS } from '../../core/limits.js';
import type { BlockInfo, SamplerInfo, SamplerType, UniformInfo } from '../../core/program.js';
import type { CheckedShader, UniformBlock, Variable } from '../check/tree.js';
import type { UniformSlot } from '../lower/uniform.js';
import type { Position } from '../source.js';
import { type BasicType, elementOf, type Type } from '../types.js';
import { difference, linkError, mismatch } from './matching.js';
import { std140 } from './std140.js';

const SUPPORTED_SAMPLERS = ['sampler2D', 'samplerCube', 'sampler2DShadow', 'samplerCubeShadow'];
/** Used or not. Every draw goes through the list. */
const MOST_DECLARED_SAMPLERS = 1024;

/** Throws a link error at the declaration being laid out. */
type Refuse = (reason: string) => never;

export class UniformLinker {
  readonly uniforms: UniformInfo[] = [];
  readonly samplers: SamplerInfo[] = [];
  readonly blocks: BlockInfo[] = [];
  uniformWords = 0;
  readonly slots = new Map<Variable, UniformSlot[]>();
  private readonly samplerRefusals: Refuse[] = [];
  private readonly variablesByName = new Map<string, Variable>();
  private readonly blocksByName = new Map<string, { block: UniformBlock; slots: UniformSlot[] }>();

  /** The vertex shader comes first. */
  add(shader: CheckedShader): void {
    const refuseAt =
      (declaration: { position: Position }): Refuse =>
      (reason) =>
        linkError(shader, declaration, reason);
    const blockSlots = new Map(shader.blocks.map((block) => [block, this.addBlock(block, refuseAt(block))]));
    for (const variable of shader.globals) {
      if (variable.storage !== 'uniform' || variable.builtin) continue;
      const { name, type, block } = variable;
      const earlier = block?.instance ? undefined : this.variablesByName.get(name);
      const reason = earlier && conflict(earlier, variable);
      if (reason) linkError(shader, variable, reason);
      if (!block?.instance) this.variablesByName.set(name, variable);

      // Members without an instance come in the block's order, so each takes the next of the block's slots.
      const slots =
        (block && blockSlots.get(block)?.splice(0, type.size)) ??
        (earlier && this.slots.get(earlier)) ??
        this.allocate(name, type, [], refuseAt(variable));
      this.slots.set(variable, slots);
    }
  }

  /** Call it once the used samplers are marked. */
  checkUsedSamplers(): void {
    const extra = this.samplers.filter(({ used }) => used)[LIMITS.samplers];
    if (!extra) return;
    const refuse = this.samplerRefusals[this.samplers.indexOf(extra)];
    refuse(`with "${extra.name}" the program passes the limit of ${LIMITS.samplers} samplers`);
  }

  private addBlock(block: UniformBlock, refuse: Refuse): UniformSlot[] {
    const earlier = this.blocksByName.get(block.name);
    if (earlier) {
      const reason = blockConflict(earlier.block, block);
      return reason ? refuse(reason) : [...earlier.slots];
    }
    const slots: UniformSlot[] = [];
    const type = block.instance?.type;
    for (let i = 0; i < (type?.kind === 'array' ? type.length : 1); i++) {
      const name = type?.kind === 'array' ? `${block.name}[${i}]` : block.name;
      const first = this.uniforms.length;
      for (const field of block.type.fields)
        this.allocate(type ? `${name}.${field.name}` : field.name, field.type, slots, refuse);
      const { members, byteLength } = std140(block.type);
      this.blocks.push({
        name,
        byteLength,
        members: members.map((member, j) => ({ uniform: this.uniforms[first + j], ...member })),
      });
    }
    this.blocksByName.set(block.name, { block, slots });
    return [...slots];
  }

  /** The checker lets a shader declare the other kinds of sampler but not read them, so they need no index. */
  private addSampler(name: string, type: string, refuse: Refuse): number {
    if (!SUPPORTED_SAMPLERS.includes(type)) return -1;
    if (this.samplers.length === MOST_DECLARED_SAMPLERS)
      refuse(`with "${name}" the program passes the limit of ${MOST_DECLARED_SAMPLERS} declared samplers`);
    this.samplerRefusals.push(refuse);
    return this.samplers.push({ name, type: type as SamplerType, used: false }) - 1;
  }

  /** Appends a slot for each scalar and sampler in a value. */
  private allocate(name: string, type: Type, slots: UniformSlot[], refuse: Refuse): UniformSlot[] {
    const element = elementOf(type);
    if (type.kind === 'struct') {
      for (const field of type.fields) this.allocate(`${name}.${field.name}`, field.type, slots, refuse);
    } else if (type.kind === 'array' && (element.kind === 'struct' || element.kind === 'sampler')) {
      for (let i = 0; i < type.length; i++) this.allocate(`${name}[${i}]`, element, slots, refuse);
    } else if (type.kind === 'sampler') {
      slots.push({ index: this.addSampler(name, type.name, refuse), isSampler: true });
    } else {
      if (this.uniformWords + type.size > LIMITS.uniformComponents) {
        refuse(`with "${name}" the uniforms pass the limit of ${LIMITS.uniformComponents} components`);
      }
      const { scalar, columns, rows, size } = element as BasicType;
      this.uniforms.push({
        name,
        base: scalar,
        columns,
        rows,
        elements: type.size / size,
        firstWord: this.uniformWords,
        used: false,
      });
      for (let i = 0; i < type.size; i++) slots.push({ index: this.uniformWords++, isSampler: false });
    }
    return slots;
  }
}

function conflict(vertex: Variable, fragment: Variable): string | undefined {
  const [home, otherHome] = [vertex, fragment].map(({ block }) => (block ? `in block "${block.name}"` : 'in no block'));
  if (home !== otherHome) return mismatch(`"${vertex.name}"`, home, otherHome);
  // As in browsers: a stage's default precision must not break a uniform that the stage does not use.
  const precisionMatters = vertex.used && fragment.used && elementOf(vertex.type).kind !== 'sampler';
  return vertex.block ? undefined : difference(vertex, fragment, precisionMatters);
}

function blockConflict(vertex: UniformBlock, fragment: UniformBlock): string | undefined {
  const { name } = vertex;
  if (vertex.packing !== fragment.packing) return mismatch(`block "${name}"`, vertex.packing, fragment.packing);
  const [first, second] = [vertex, fragment].map((block) => ({ name, type: block.instance?.type ?? block.type }));
  return difference(first, second, false);
}
