// Turns a table of calls into the methods that users call: the one place where arguments are converted and errors caught.

import type { Calls } from '../feature.js';
import { GLObject } from '../objects/object.js';
import type { Context } from '../rendering-context.js';
import { type IdlType, idlType, MISMATCH } from './conversions.js';

interface Argument extends IdlType {
  /** As the signature has it. */
  text: string;
  fallback: number | undefined;
}

interface Overload {
  takes: Argument[];
  required: number;
  run(context: Context, ...values: unknown[]): unknown;
  whileLost: boolean;
  failure: unknown;
}

const SIGNATURE = /^(\[WhileLost] )?(\w+)\((.*)\)(?: else (\S+))?$/;

function parseArgument(text: string): Argument {
  const [type, , , fallback] = text.split(' ');
  const { convert, claims } = idlType(type);
  return { convert, claims, text, fallback: fallback === undefined ? undefined : Number(fallback) };
}

function failureOf(name: string, text: string | undefined): unknown {
  if (text) return text === 'null' ? null : text === 'undefined' ? undefined : Number(text);
  if (name.startsWith('is')) return false;
  return /^(get|create)/.test(name) ? null : undefined;
}

function overloadsByName(tables: readonly (Calls | undefined)[]): Map<string, Overload[]> {
  const methods = new Map<string, Overload[]>();
  for (const [signature, run] of tables.flatMap((calls) => Object.entries(calls ?? {}))) {
    const [, marked, name, list, failure] = SIGNATURE.exec(signature) as string[];
    const takes = list ? list.split(', ').map(parseArgument) : [];
    const overload = {
      takes,
      required: takes.filter(({ fallback }) => fallback === undefined).length,
      run: run as Overload['run'],
      whileLost: Boolean(marked) || name.startsWith('create'),
      failure: failureOf(name, failure),
    };
    methods.set(name, [...(methods.get(name) ?? []), overload]);
  }
  return methods;
}

/** For each count of arguments up to the greatest, what picks among the overloads that take so many. */
function choosers(overloads: Overload[]): ((values: unknown[], context: Context) => Overload | undefined)[] {
  const most = Math.max(...overloads.map(({ takes }) => takes.length));
  return Array.from({ length: most + 1 }, (_, count) => {
    const fitting = overloads.filter(({ required, takes }) => required <= count && count <= takes.length);
    if (fitting.length < 2) return () => fitting[0];
    const differs = (at: number) => new Set(fitting.map(({ takes }) => takes[at].text.split(' ')[0])).size > 1;
    const telling = [...Array(count).keys()].filter(differs);
    // Numbers of different widths do not tell overloads apart.
    const at = telling.find((at) => fitting.some(({ takes }) => takes[at].claims)) ?? telling[0];
    const otherwise = fitting.find(({ takes }) => !takes[at].claims) ?? fitting[0];
    return (values, context) => fitting.find(({ takes }) => takes[at].claims?.(values[at], context)) ?? otherwise;
  });
}

/** `contextOf` finds the context of a method's `this`. `isCurrent` is false for an extension from before a loss. */
export function defineMethods(
  prototype: object,
  tables: readonly (Calls | undefined)[],
  contextOf: (self: unknown) => Context,
  isCurrent?: (self: unknown) => boolean,
): void {
  for (const [name, overloads] of overloadsByName(tables)) {
    const byCount = choosers(overloads);
    const { [name]: method } = {
      [name](...values: unknown[]): unknown {
        const context = contextOf(this);
        const overload = byCount[Math.min(values.length, byCount.length - 1)](values, context);
        if (!overload) throw new TypeError(`${name} cannot be called with ${values.length} arguments`);
        const { takes } = overload;
        for (let at = 0; at < takes.length; at++) {
          const { convert, fallback, text } = takes[at];
          const value = values[at];
          values[at] = value === undefined && fallback !== undefined ? fallback : convert(value, context);
          if (values[at] === MISMATCH) throw new TypeError(`${name}: argument ${at + 1} is not of its type: ${text}`);
        }
        if (values.length > takes.length) values.length = takes.length;
        if ((context.lost || (isCurrent && !isCurrent(this))) && !overload.whileLost) return overload.failure;
        try {
          const result = overload.run(context, ...values);
          return result instanceof GLObject ? result.wrapper : result;
        } catch (error) {
          context.report(name, error);
          return overload.failure;
        }
      },
    };
    Object.defineProperty(method, 'length', { value: Math.min(...overloads.map(({ required }) => required)) });
    Object.defineProperty(prototype, name, { value: method, writable: true, enumerable: true, configurable: true });
  }
}
