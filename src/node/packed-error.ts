// A message between threads keeps neither an error's class nor its fields, so they travel as plain data.

import { ArgumentError, LimitError, ModelError, RastraError, ShaderError } from '../core/errors.js';

const CLASSES = { ArgumentError, LimitError, ModelError, ShaderError, RastraError, TypeError, RangeError };

export interface PackedError {
  name: string;
  message: string;
  stack?: string;
  /** Such as `code`. */
  fields: object;
  cause?: PackedError;
}

export function packError(thrown: unknown): PackedError {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const { name, message, stack, cause } = error;
  const fields = Object.entries(error).filter(([, value]) => Object(value) !== value);
  return { name, message, stack, fields: Object.fromEntries(fields), cause: cause ? packError(cause) : undefined };
}

export function unpackError({ name, message, stack, fields, cause }: PackedError): Error {
  // Each class's constructor takes other arguments, and sets only fields.
  const Class = CLASSES[name as keyof typeof CLASSES] ?? Error;
  const error = Reflect.construct(Error, [message, cause && { cause: unpackError(cause) }], Class);
  return Object.assign(error, fields, { stack });
}
