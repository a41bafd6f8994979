import type { ProgramInterface } from '../../core/program.js';
import { Program } from './layout.generated.js';
import type { ShaderTable } from './shader-table.js';
import { type Context, Stored } from './stored.js';

export class WasmProgram extends Stored {
  readonly info: ProgramInterface;
  readonly #table: ShaderTable;
  readonly #slot: number;

  constructor(context: Context, table: ShaderTable, info: ProgramInterface, code: Uint8Array) {
    super(context, Program.BYTES, 'a program');
    this.info = info;
    this.#table = table;
    this.#slot = table.add(code);
    const { gradients, ...varyings } = info.varyings;
    const { writesColor, gradientsOnlyPickLevels, ...features } = info.features;
    this.setFields(Program, {
      vertexShader: this.#slot,
      fragmentShader: this.#slot + 1,
      attributeSlots: info.attributeSlots,
      ...varyings,
      ...features,
    });
  }

  override dispose(): void {
    super.dispose();
    this.#table.remove(this.#slot);
  }
}
