// Places in a shader's text, and the errors that point at them.

import { ShaderError, type ShaderStage } from '../core/errors.js';

export interface ShaderSource {
  stage: ShaderStage;
  source: string;
}

/** What a macro expands to stands where the macro was used. */
export interface Position {
  /** Counts from 1, and follows `#line`. */
  line: number;
  /** The index into the source. */
  offset: number;
}

export const START: Position = { line: 1, offset: 0 };

export function shaderError({ stage, source }: ShaderSource, { line, offset }: Position, reason: string): ShaderError {
  const before = source.slice(0, offset);
  const start = Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1;
  const [sourceLine] = source.slice(start).split(/[\r\n]/, 1);
  return new ShaderError(reason, { stage, line, column: offset - start + 1, sourceLine });
}

/** What `fail` throws. `checkShader` turns it into a ShaderError, so that its parts need not carry the source around. */
export class Rejection extends Error {
  readonly position: Position;

  constructor(position: Position, reason: string) {
    super(reason);
    this.position = position;
  }
}

export function fail(position: Position, reason: string): never {
  throw new Rejection(position, reason);
}
