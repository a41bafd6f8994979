import { LIMITS } from './limits.js';

export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'LIMIT_EXCEEDED'
  | 'DISPOSED'
  | 'OUT_OF_MEMORY'
  | 'SHADER_INVALID'
  | 'SHADER_LOOP_BUDGET'
  | 'TIME_LIMIT'
  | 'QUEUE_FULL'
  | 'WORKER_FAILED'
  | 'MODEL_INVALID'
  | 'FILE_ACCESS';

/** The base of every error that rastra throws. The rasterizer that threw it still works. */
export class RastraError extends Error {
  override name = 'RastraError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A call was given a value that it cannot use. */
export class ArgumentError extends RastraError {
  override name = 'ArgumentError';

  constructor(message: string, code: 'INVALID_ARGUMENT' | 'DISPOSED' = 'INVALID_ARGUMENT') {
    super(code, message);
  }
}

/** Valid input that asks for more than a stated limit, or than there is memory for. */
export class LimitError extends RastraError {
  override name = 'LimitError';
  /** With `SHADER_LOOP_BUDGET`, the loop's line in its shader. */
  declare readonly line?: number;

  constructor(
    message: string,
    code: 'LIMIT_EXCEEDED' | 'OUT_OF_MEMORY' | 'SHADER_LOOP_BUDGET' | 'TIME_LIMIT' | 'QUEUE_FULL' = 'LIMIT_EXCEEDED',
  ) {
    super(code, message);
  }
}

export function loopBudgetError(stage: string, line: number): LimitError {
  const message = `${stage} shader, line ${line}: passed its budget of ${LIMITS.loopIterations} loop iterations; the frame is incomplete`;
  return Object.assign(new LimitError(message, 'SHADER_LOOP_BUDGET'), { line });
}

/** A model or one of its side files cannot be read. */
export class ModelError extends RastraError {
  override name = 'ModelError';

  constructor(message: string, code: 'MODEL_INVALID' | 'FILE_ACCESS' = 'MODEL_INVALID', options?: ErrorOptions) {
    super(code, message, options);
  }
}

export type ShaderStage = 'vertex' | 'fragment';

/** Line and column count from 1. */
export interface ShaderLocation {
  stage: ShaderStage;
  line: number;
  column: number;
  sourceLine: string;
}

/** A shader does not compile, or the two stages do not link. */
export class ShaderError extends RastraError implements ShaderLocation {
  override name = 'ShaderError';
  readonly stage: ShaderStage;
  readonly line: number;
  readonly column: number;
  readonly sourceLine: string;
  /** The message without the location and the source line. */
  readonly reason: string;

  constructor(reason: string, { stage, line, column, sourceLine }: ShaderLocation) {
    super('SHADER_INVALID', `${stage} shader, line ${line}, column ${column}: ${reason}${excerpt(sourceLine, column)}`);
    this.stage = stage;
    this.line = line;
    this.column = column;
    this.sourceLine = sourceLine;
    this.reason = reason;
  }
}

const EXCERPT_WIDTH = 120;

/** The part of a line around a column, with a caret under it and nothing that a terminal would obey. */
function excerpt(sourceLine: string, column: number): string {
  const start = Math.max(0, column - EXCERPT_WIDTH + 20);
  const shown = sourceLine.slice(start, start + EXCERPT_WIDTH).replace(/\p{Cc}/gu, ' ');
  return shown.trim() ? `\n  ${shown}\n  ${'^'.padStart(column - start)}` : '';
}
