// The uniforms, samplers and blocks of both stages, which share one space of names. Which of them are used is known only
// once dead code is gone.

import type { BlockInfo, SamplerInfo, UniformInfo } from '../../core/program.js';
import type { CheckedShader, UniformBlock, Variable } from '../check/tree.js';
import { BLOCK_WORDS } from '../ir/types.js';
import type { UniformSlot } from '../lower/uniform.js';
import type { ActiveBlock, ActiveUniform } from '../reflection.js';
import type { ResourceLimits } from '../rules.js';
import type { Position } from '../source.js';
import { elementOf, lengthOf, type SamplerType, type Type } from '../types.js';
import { forEachLeaf, reflect, shapeOf } from './describe.js';
import { difference, linkError, mismatch } from './matching.js';
import { std140, wordsOf } from './std140.js';

const IMAGE_KINDS = { '2D': '2d', '3D': '3d', Cube: 'cube', '2DArray': 'array' } as const;
/** Used or not. Every draw goes through the list. */
const MOST_DECLARED_SAMPLERS = 1024;

/** Throws a link error at the declaration being laid out. */
type Refuse = (reason: string) => never;

export class UniformLinker {
  readonly uniforms: UniformInfo[] = [];
  readonly samplers: SamplerInfo[] = [];
  readonly blocks: BlockInfo[] = [];
  uniformWords = 0;
  drawIdWord: number | undefined;
  readonly slots = new Map<Variable, UniformSlot[]>();
  readonly activeUniforms: ActiveUniform[] = [];
  readonly activeBlocks: ActiveBlock[] = [];
  readonly #limits: ResourceLimits;
  #components = 0;
  #stageBlocks = 0;
  readonly #samplerRefusals: Refuse[] = [];
  readonly #variablesByName = new Map<string, Variable>();
  /** What each variable outside a block would add to the active uniforms. */
  readonly #unlisted = new Map<string, ActiveUniform[]>();
  readonly #blocksByName = new Map<string, { block: UniformBlock; first: number; slots: UniformSlot[] }>();

  constructor(vertex: CheckedShader, fragment: CheckedShader) {
    this.#limits = vertex.rules.limits;
    this.#add(vertex);
    this.#add(fragment);
  }

  /** Call it once the used samplers are marked. */
  checkUsedSamplers(): void {
    const limit = this.#limits.combinedSamplers;
    const extra = this.samplers.filter(({ used }) => used)[limit];
    if (!extra) return;
    const refuse = this.#samplerRefusals[this.samplers.indexOf(extra)];
    refuse(`with "${extra.name}" the program passes the limit of ${limit} samplers`);
  }

  #add(shader: CheckedShader): void {
    const refuseAt =
      (declaration: { position: Position }): Refuse =>
      (reason) =>
        linkError(shader, declaration, reason);
    const blockSlots = this.#addBlocks(shader, refuseAt);
    for (const variable of shader.globals) {
      const { name, type, block, active } = variable;
      if (name === 'gl_DrawID' && active) {
        this.drawIdWord = this.uniformWords++;
        this.slots.set(variable, [{ kind: 'uniformAt', index: this.drawIdWord }]);
      }
      if (name === 'gl_DepthRange' && active && !this.activeUniforms.some(({ kind }) => kind === 'builtin')) {
        forEachLeaf(name, type, (name, type) => this.activeUniforms.push({ ...reflect(name, type), kind: 'builtin' }));
      }
      if (variable.storage !== 'uniform' || variable.builtin) continue;
      const earlier = block?.instance ? undefined : this.#variablesByName.get(name);
      const reason = earlier && conflict(earlier, variable);
      if (reason) linkError(shader, variable, reason);
      if (!block?.instance) this.#variablesByName.set(name, variable);

      // Members without an instance come in the block's order, so each takes the next of the block's slots.
      const slots =
        (block && blockSlots.get(block)?.splice(0, type.size)) ??
        (earlier && this.slots.get(earlier)) ??
        this.#allocate(variable, refuseAt(variable));
      this.slots.set(variable, slots);
      if (active && !block)
        for (const leaf of this.#unlisted.get(name)?.splice(0) ?? []) this.activeUniforms.push(leaf);
    }
  }

  /** Gives the slots of each, for all the elements of an array of blocks. */
  #addBlocks(shader: CheckedShader, refuseAt: (block: UniformBlock) => Refuse): Map<UniformBlock, UniformSlot[]> {
    const { blocksPerStage, combinedBlocks } = this.#limits;
    const active = new Set(shader.globals.filter((variable) => variable.active).map(({ block }) => block));
    const slotsByBlock = new Map<UniformBlock, UniformSlot[]>();
    let inStage = 0;
    for (const block of shader.blocks) {
      const refuse = refuseAt(block);
      const count = lengthOf(block.instance?.type ?? block.type);
      inStage += count;
      this.#stageBlocks += count;
      if (inStage > blocksPerStage)
        refuse(`with "${block.name}" the shader passes the limit of ${blocksPerStage} blocks`);
      if (this.#stageBlocks > combinedBlocks)
        refuse(`with "${block.name}" the program passes the limit of ${combinedBlocks} blocks`);

      const linked = this.#blocksByName.get(block.name) ?? this.#allocateBlock(block, refuse);
      const reason = linked.block !== block && blockConflict(linked.block, block, !!shader.rules.webgl);
      if (reason) refuse(reason);
      this.#blocksByName.set(block.name, linked);
      for (let index = linked.first; index < linked.first + count; index++) {
        this.blocks[index].stages.push(shader.stage);
        if (active.has(block)) this.activeBlocks[index].stages.push(shader.stage);
      }
      slotsByBlock.set(block, [...linked.slots]);
    }
    return slotsByBlock;
  }

  #allocateBlock(block: UniformBlock, refuse: Refuse) {
    const { name, instance } = block;
    const type = instance?.type ?? block.type;
    this.#count(name, type, refuse);
    const { members, types, byteLength } = std140(block.type);
    const limit = this.#limits.blockBytes;
    if (byteLength > limit) refuse(`block "${name}" has ${byteLength} bytes; the limit is ${limit}`);

    const first = this.blocks.length;
    const uniforms = members.map((member, i) => {
      const described = reflect(instance ? `${name}.${member.name}` : member.name, types[i]);
      return this.activeUniforms.push({ ...described, kind: 'member', block: first, member }) - 1;
    });
    const slots: UniformSlot[] = [];
    for (let i = 0; i < lengthOf(type); i++) {
      const element = type.kind === 'array' ? `${name}[${i}]` : name;
      this.blocks.push({ name: element, hasInstanceName: !!instance, byteLength, members, stages: [], used: false });
      this.activeBlocks.push({ stages: [], uniforms });
      for (const member of members) {
        for (const word of wordsOf(member))
          slots.push({ kind: 'blockWordAt', index: (first + i) * BLOCK_WORDS + word });
      }
    }
    return { block, first, slots };
  }

  /** Gives a slot for each scalar and sampler in a variable. */
  #allocate(variable: Variable, refuse: Refuse): UniformSlot[] {
    const slots: UniformSlot[] = [];
    const leaves: ActiveUniform[] = [];
    forEachLeaf(variable.name, variable.type, (name, type) => {
      const [element, elements, isArray] = [elementOf(type), lengthOf(type), type.kind === 'array'];
      if (element.kind === 'sampler') {
        leaves.push({ ...reflect(name, type), kind: 'sampler', firstSampler: this.samplers.length });
        for (let i = 0; i < elements; i++)
          slots.push({ kind: 'sampler', index: this.#addSampler(isArray ? `${name}[${i}]` : name, element, refuse) });
        return;
      }
      this.#count(name, type, refuse);
      const uniform = { name, ...shapeOf(type), elements, isArray, firstWord: this.uniformWords, used: false };
      this.uniforms.push(uniform);
      leaves.push({ ...reflect(name, type), kind: 'value', uniform });
      for (let i = 0; i < type.size; i++) slots.push({ kind: 'uniformAt', index: this.uniformWords++ });
    });
    this.#unlisted.set(variable.name, leaves);
    return slots;
  }

  #addSampler(name: string, { name: type, shape, scalar, shadow }: SamplerType, refuse: Refuse): number {
    if (this.samplers.length === MOST_DECLARED_SAMPLERS)
      refuse(`with "${name}" the program passes the limit of ${MOST_DECLARED_SAMPLERS} declared samplers`);
    this.#samplerRefusals.push(refuse);
    const base = scalar as SamplerInfo['base'];
    return this.samplers.push({ name, type, kind: IMAGE_KINDS[shape], base, shadow, used: false }) - 1;
  }

  #count(name: string, type: Type, refuse: Refuse): void {
    const limit = this.#limits.uniformComponents;
    this.#components += type.size;
    if (this.#components > limit) refuse(`with "${name}" the uniforms pass the limit of ${limit} components`);
  }
}

function conflict(vertex: Variable, fragment: Variable): string | undefined {
  const [home, otherHome] = [vertex, fragment].map(({ block }) => (block ? `in block "${block.name}"` : 'in no block'));
  if (home !== otherHome) return mismatch(`"${vertex.name}"`, home, otherHome);
  // As in browsers: a stage's default precision must not break a uniform that the stage does not use.
  const precisionMatters = vertex.used && fragment.used && elementOf(vertex.type).kind !== 'sampler';
  return vertex.block ? undefined : difference(vertex, fragment, precisionMatters);
}

function blockConflict(vertex: UniformBlock, fragment: UniformBlock, comparePrecision: boolean): string | undefined {
  const { name } = vertex;
  if (vertex.packing !== fragment.packing) return mismatch(`block "${name}"`, vertex.packing, fragment.packing);
  const [first, second] = [vertex, fragment].map((block) => ({ name, type: block.instance?.type ?? block.type }));
  return difference(first, second, comparePrecision);
}
