import { FINISHED, type FragmentIo, type JsStage, type QuadLane } from '../../core/js-shader.js';

/** Quads are laid out from the picture's top left, so in a frame of odd height the last has its lower row at -1. */
export const lowerRowOfQuad = (y: number, frameHeight: number): number => y - ((frameHeight - y) & 1);

/**
 * Runs the four fragments of a 2×2 quad in step, so that `dFdx` and `dFdy` can be differences between neighbours. Each
 * is a coroutine that pauses at a derivative. Those furthest behind go on first, so lanes that part meet again.
 */
export class QuadShader implements JsStage {
  readonly #stages: JsStage<QuadLane>[];
  readonly #fragments: FragmentIo[];
  #lanes: QuadLane[] = [];
  readonly #pausedAt = new Int32Array(4);

  constructor(stages: JsStage<QuadLane>[], fragments: FragmentIo[]) {
    this.#stages = stages;
    this.#fragments = fragments;
  }

  prepare(): void {
    for (const stage of this.#stages) stage.prepare();
    this.#lanes = this.#stages.map((stage) => stage.run());
  }

  run(): void {
    const lanes = this.#lanes;
    const pausedAt = this.#pausedAt;
    for (let running = 0b1111; ; ) {
      for (let lane = 0; lane < 4; lane++) if (running & (1 << lane)) pausedAt[lane] = lanes[lane].next().value;

      const earliest = Math.min(pausedAt[0], pausedAt[1], pausedAt[2], pausedAt[3]);
      if (earliest === FINISHED) return;
      running = 0;
      for (let lane = 0; lane < 4; lane++) if (pausedAt[lane] === earliest) running |= 1 << lane;
      this.#differentiate(running);
    }
  }

  /** Gives each lane the differences along its row and its column. */
  #differentiate(running: number): void {
    const fragments = this.#fragments;
    const a = fragments[0];
    const b = fragments[1];
    const c = fragments[2];
    const d = fragments[3];
    const { operandCount } = fragments[31 - Math.clz32(running)];
    const hasFirstRow = (running & 0b0011) === 0b0011;
    const hasSecondRow = (running & 0b1100) === 0b1100;
    const hasLeft = (running & 0b0101) === 0b0101;
    const hasRight = (running & 0b1010) === 0b1010;
    for (let n = 0; n < operandCount; n++) {
      const firstRow = b.operands[n] - a.operands[n];
      const secondRow = d.operands[n] - c.operands[n];
      const left = a.operands[n] - c.operands[n];
      const right = b.operands[n] - d.operands[n];
      // GLSL leaves a derivative undefined where a neighbour took another branch. The other row or column may serve.
      a.dFdx[n] = b.dFdx[n] = hasFirstRow ? firstRow : hasSecondRow ? secondRow : 0;
      c.dFdx[n] = d.dFdx[n] = hasSecondRow ? secondRow : hasFirstRow ? firstRow : 0;
      a.dFdy[n] = c.dFdy[n] = hasLeft ? left : hasRight ? right : 0;
      b.dFdy[n] = d.dFdy[n] = hasRight ? right : hasLeft ? left : 0;
    }
  }
}
