import { GL } from './constants.js';

/** Thrown inside a call, which then has no effect. It never reaches the user, so it is no `Error` and takes no stack. */
export class GLError {
  readonly code: number;
  readonly message: string;

  constructor(code: number, message: string) {
    this.code = code;
    this.message = message;
  }
}

export const ERROR_NAMES: Record<number, string> = {
  [GL.INVALID_ENUM]: 'INVALID_ENUM',
  [GL.INVALID_VALUE]: 'INVALID_VALUE',
  [GL.INVALID_OPERATION]: 'INVALID_OPERATION',
  [GL.INVALID_FRAMEBUFFER_OPERATION]: 'INVALID_FRAMEBUFFER_OPERATION',
  [GL.OUT_OF_MEMORY]: 'OUT_OF_MEMORY',
};

export const hex = (value: number): string => `0x${value.toString(16).toUpperCase().padStart(4, '0')}`;

/** `what` names the argument. */
export const invalidEnum = (what: string, value: number): GLError =>
  new GLError(GL.INVALID_ENUM, `${hex(value)} is not a valid ${what}`);
export const invalidValue = (message: string): GLError => new GLError(GL.INVALID_VALUE, message);
export const invalidOperation = (message: string): GLError => new GLError(GL.INVALID_OPERATION, message);
export const invalidFramebuffer = (message: string): GLError => new GLError(GL.INVALID_FRAMEBUFFER_OPERATION, message);
export const outOfMemory = (message: string): GLError => new GLError(GL.OUT_OF_MEMORY, message);

/** The entry of a table for an enum, or else INVALID_ENUM. */
export function lookUp<T>(what: string, table: Readonly<Record<number, T>>, value: number): T {
  const entry = table[value];
  if (entry === undefined) throw invalidEnum(what, value);
  return entry;
}

export function notNegative(what: string, value: number): void {
  if (value < 0) throw invalidValue(`${what} is ${value}, and must not be negative`);
}

export function below(what: string, value: number, limit: number): void {
  if (value >= limit) throw invalidValue(`${what} is ${value}, and must be less than ${limit}`);
}
