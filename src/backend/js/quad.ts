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

      for (let lane = 0; lane < 4; lane++) {
        const { dFdx, dFdy, operandCount } = this.#fragments[lane];
        // GLSL leaves a derivative undefined where a neighbour took another branch. The other row or column may serve.
        const left = lane & 2;
        if (!this.#subtract(left + 1, left, running, dFdx, operandCount))
          this.#subtract(3 - left, 2 - left, running, dFdx, operandCount);
        const top = lane & 1;
        if (!this.#subtract(top, top + 2, running, dFdy, operandCount))
          this.#subtract(1 - top, 3 - top, running, dFdy, operandCount);
      }
    }
  }

  /** Takes one lane's operands from another's. Unless both are running, gives zeros and returns false. */
  #subtract(to: number, from: number, running: number, differences: Float64Array, count: number): boolean {
    const both = ((running >> to) & (running >> from) & 1) === 1;
    const ends = this.#fragments[to].operands;
    const starts = this.#fragments[from].operands;
    for (let n = 0; n < count; n++) differences[n] = both ? ends[n] - starts[n] : 0;
    return both;
  }
}
