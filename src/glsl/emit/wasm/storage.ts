// Uniforms, blocks and arrays: the memory that a shader indexes. Every index is clamped here once more, in every lane, so that
// staying in bounds rests on nothing but this file.

import type { ProgramInterface } from '../../../core/program.js';
import {
  TEXTURE_HEIGHT,
  TEXTURE_LAYERS,
  TEXTURE_LEVELS,
  TEXTURE_MAX_LOD,
  TEXTURE_MIN_LOD,
  TEXTURE_MIPMAP_NEAREST,
  TEXTURE_NEEDS_LEVEL,
  TEXTURE_WIDTH,
} from '../../../core/shader-abi.js';
import { type ArrayInfo, BLOCK_WORDS, type Statement, type Value } from '../../ir/types.js';
import { laneBits, pushLane, type Site, writeArithmetic } from './arithmetic.js';
import { type Code, LANES, VECTOR_BYTES } from './code.js';
import { ROWS, type StackFrame, UNIFORMS } from './stack-frame.js';

const TEXTURE_FIELDS: Partial<Record<Value['op'], number>> = {
  textureWidth: TEXTURE_WIDTH,
  textureHeight: TEXTURE_HEIGHT,
  textureLayers: TEXTURE_LAYERS,
  textureNeedsLevel: TEXTURE_NEEDS_LEVEL,
  textureMinLod: TEXTURE_MIN_LOD,
  textureMaxLod: TEXTURE_MAX_LOD,
  textureLevels: TEXTURE_LEVELS,
  textureMipmapNearest: TEXTURE_MIPMAP_NEAREST,
};

const WORD_SOURCES = new Set<Value['op']>(['uniform', 'uniformAt', 'blockWord', 'blockWordAt', 'drawWord']);

/** Elements `stride` bytes apart, from `offset` bytes after the address that `pushBase` gives. */
interface Table {
  pushBase(code: Code): Code;
  offset: number;
  length: number;
  /** 4 where all lanes share a word, and 16 where each has its own. */
  stride: number;
}

/** An array holds a vector for each element and copy. A constant one holds a word for each element. */
function arrayBytes({ length, constants }: ArrayInfo, copies: number): number {
  return length * (constants ? 4 : VECTOR_BYTES * copies);
}

export class Storage {
  readonly #frame: StackFrame;
  readonly #program: ProgramInterface;
  readonly #offsets: number[];
  readonly #address: number;

  constructor(frame: StackFrame, program: ProgramInterface) {
    this.#frame = frame;
    this.#program = program;
    this.#offsets = frame.code.arrays.map((array) => frame.allocate(arrayBytes(array, frame.copies.length)));
    this.#address = frame.scalar();
  }

  /** The module has no memory of its own to keep them in, so every call writes them to its #rows. */
  writeConstantArrays(code: Code): void {
    this.#frame.code.arrays.forEach(({ type, constants = [] }, array) => {
      for (let i = 0; i < constants.length; i += 4) {
        const words = LANES.map((lane) => laneBits(type, constants[i + lane] ?? 0));
        code
          .get(ROWS)
          .plus(this.#offsets[array] + 4 * i)
          .lanes(words)
          .memory('store');
      }
    });
  }

  clearArray(code: Code, array: number): void {
    const address = this.#address;
    const info = this.#frame.code.arrays[array];
    if (info.constants) return;
    code.int(arrayBytes(info, this.#frame.copies.length)).set(address);
    code.nest('loop', (next) => {
      code.get(address).int(VECTOR_BYTES).scalar('sub').tee(address);
      code.get(ROWS).scalar('add').plus(this.#offsets[array]).splat(0).memory('store');
      code.get(address).branch('brIf', next);
    });
  }

  pushTexture(code: Code, sampler: number): Code {
    return code.get(UNIFORMS).loadWord(4 * (this.#program.uniformWords + sampler));
  }

  pushDrawWord(code: Code, word: number): Code {
    const { uniformWords, samplers, blocks } = this.#program;
    return code.get(UNIFORMS).loadWord(4 * (uniformWords + samplers.length + blocks.length + word));
  }

  /** Leaves on the stack any value that is not a row, a variable or the result of a texture call. */
  writeValue(site: Site, value: Value): void {
    const { code } = site;
    const { op, type, args, immediate } = value;
    if (op === 'constant') {
      code.splat(laneBits(type, immediate));
    } else if (WORD_SOURCES.has(op)) {
      const table = this.#wordsOf(value);
      if (args.length === 0) table.pushBase(code).plus(table.offset).memory('loadSplat');
      else this.#gather(site, table, args[0]);
      if (type === 'bool') code.splat(0).vector('ine');
    } else if (op === 'loadAt') {
      this.#gather(site, this.#tableOf(immediate, site.copy), args[0]);
    } else if (TEXTURE_FIELDS[op] !== undefined) {
      this.pushTexture(code, immediate).plus(TEXTURE_FIELDS[op]).memory('loadSplat');
      if (type === 'bool') code.splat(0).vector('ine');
    } else {
      writeArithmetic(site, value);
    }
  }

  /** `active` is the local with the lanes that store. */
  writeStore(site: Site, { array, index, value }: Extract<Statement, { kind: 'storeAt' }>, active: number): void {
    const { code, frame } = site;
    const table = this.#tableOf(array, site.copy);
    const merged = frame.vector();
    site.push(value);
    this.#gather(site, table, index);
    code.get(active).vector('bitselect').set(merged);
    if (site.isUniform(index)) {
      this.#pushAddress(site, table, index, 0).get(merged).memory('store');
    } else {
      for (const lane of LANES) {
        this.#pushAddress(site, table, index, lane).get(merged);
        code.memory('storeLane').unsigned(lane);
      }
    }
    frame.release([merged]);
  }

  /** From the word that the value names to the end of the uniforms or of its block. */
  #wordsOf({ op, immediate }: Value): Table {
    const { uniformWords, samplers, blocks } = this.#program;
    const firstBlock = uniformWords + samplers.length;
    if (op === 'blockWord' || op === 'blockWordAt') {
      const [block, word] = [Math.floor(immediate / BLOCK_WORDS), immediate % BLOCK_WORDS];
      const pushBase = (code: Code) => code.get(UNIFORMS).loadWord(4 * (firstBlock + block));
      return { pushBase, offset: 4 * word, length: blocks[block].byteLength / 4 - word, stride: 4 };
    }
    const [word, length] =
      op === 'drawWord' ? [firstBlock + blocks.length + immediate, 1] : [immediate, uniformWords - immediate];
    return { pushBase: (code) => code.get(UNIFORMS), offset: 4 * word, length, stride: 4 };
  }

  #tableOf(array: number, copy: number): Table {
    const { length, constants } = this.#frame.code.arrays[array];
    const offset = this.#offsets[array] + (constants ? 0 : copy * length * VECTOR_BYTES);
    return { pushBase: (code) => code.get(ROWS), offset, length, stride: constants ? 4 : VECTOR_BYTES };
  }

  #gather(site: Site, table: Table, index: Value): void {
    if (site.isUniform(index)) {
      this.#pushAddress(site, table, index, 0).memory(table.stride === 4 ? 'loadSplat' : 'load');
      return;
    }
    for (const lane of LANES.toReversed()) this.#pushAddress(site, table, index, lane);
    site.code.memory('loadSplat');
    for (const lane of LANES.slice(1)) site.code.memory('loadLane').unsigned(lane);
  }

  /** The address of the lane's word of its element. */
  #pushAddress(site: Site, { pushBase, offset, length, stride }: Table, index: Value, lane: number): Code {
    const address = this.#address;
    const code = pushLane(site, index, lane).tee(address);
    code
      .int(length - 1)
      .get(address)
      .int(length)
      .scalar('ltU')
      .scalar('select');
    return pushBase(code.int(Math.log2(stride)).scalar('shl'))
      .scalar('add')
      .plus(offset + ((4 * lane) % stride));
  }
}
