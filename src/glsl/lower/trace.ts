// In a traced build, every assignment also reports its value.

import type { Expression } from '../check/tree.js';
import type { Value } from '../ir/types.js';
import type { Position } from '../source.js';
import type { StructType, Type } from '../types.js';
import type { LoweringContext } from './context.js';
import { scalarsOf } from './scalars.js';

/** Of a longer array or struct, only the first so many are reported. */
const MAX_TRACED_SCALARS = 128;

export function trace(
  context: LoweringContext,
  position: Position | undefined,
  target: Expression | { name: string; type: Type },
  values: Value[],
): void {
  const { traceSites, build } = context;
  if (!traceSites || target.type.kind === 'sampler') return;
  const scalars = scalarsOf(target.type).slice(0, MAX_TRACED_SCALARS);
  const name = 'kind' in target ? spell(target) : target.name;
  const site = traceSites.push({ line: position?.line, name, type: target.type.name, scalars }) - 1;
  for (const value of values.slice(0, scalars.length)) build.append({ kind: 'trace', site, value });
}

function spell(node: Expression): string {
  switch (node.kind) {
    case 'variable':
      return node.variable.name;
    case 'literal':
      return String(node.value);
    case 'field':
      return `${spell(node.base)}.${(node.base.type as StructType).fields[node.field].name}`;
    case 'swizzle':
      return `${spell(node.base)}.${node.components.map((component) => 'xyzw'[component]).join('')}`;
    case 'index':
      return `${spell(node.base)}[${spell(node.index)}]`;
    default:
      return '…';
  }
}
