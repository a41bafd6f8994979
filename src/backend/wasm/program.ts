import type { BaseType, ProgramInterface } from '../../core/program.js';
import { DRAW_WORDS } from '../../core/shader-abi.js';
import { Program } from './layout.generated.js';
import type { ShaderTable } from './shader-table.js';
import { type Engine, Stored } from './stored.js';

/** A scalar, a vector or one column of a matrix that the vertex shader reads. */
export interface InputColumn {
  location: number;
  slots: number;
  base: BaseType;
}

export class WasmProgram extends Stored {
  readonly info: ProgramInterface;
  /** In the order of their slots. */
  readonly columns: InputColumn[];
  /** What its shaders' `uniforms` point to. */
  readonly shaderWords: number;
  /** Four bits for each location that it has an output for. */
  readonly colorMasks: number;
  readonly #table: ShaderTable;
  readonly #slot: number;

  constructor(engine: Engine, table: ShaderTable, info: ProgramInterface, code: Uint8Array) {
    super(engine, Program.BYTES, 'a program');
    this.info = info;
    this.columns = info.attributes
      .toSorted((a, b) => a.firstSlot - b.firstSlot)
      .flatMap(({ location, columns, rows, base }) =>
        Array.from({ length: columns }, (_, column) => ({ location: location + column, slots: rows, base })),
      );
    this.shaderWords = info.uniformWords + info.samplers.length + info.blocks.length + DRAW_WORDS;
    this.colorMasks = info.outputs.reduce(
      (masks, output, location) => (output ? masks | (15 << (4 * location)) : masks),
      0,
    );
    this.#table = table;
    this.#slot = table.add(code);
    const { varyings, features } = info;
    this.setFields({
      [Program.vertexShader]: this.#slot,
      [Program.fragmentShader]: this.#slot + 1,
      [Program.smooth]: varyings.smooth,
      [Program.centroidStart]: varyings.centroidStart,
      [Program.centroid]: varyings.centroid,
      [Program.flatStart]: varyings.flatStart,
      [Program.flat]: varyings.flat,
      [Program.slots]: varyings.slots,
      [Program.pointCoord]: varyings.pointCoord,
      [Program.readsVertexId]: features.readsVertexId,
      [Program.readsInstanceId]: features.readsInstanceId,
      [Program.writesPointSize]: features.writesPointSize,
      [Program.loops]: features.loops,
      [Program.readsFragCoordXy]: features.readsFragCoordXy,
      [Program.readsFragCoordZw]: features.readsFragCoordZw,
      [Program.readsFrontFacing]: features.readsFrontFacing,
      [Program.writesDepth]: features.writesDepth,
      [Program.discards]: features.discards,
      [Program.needsQuads]: features.needsQuads,
    });
  }

  override dispose(): void {
    this.settle();
    super.dispose();
    this.#table.remove(this.#slot);
  }
}
