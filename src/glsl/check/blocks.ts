// Uniform blocks and their layout qualifiers.

import { SHADER_LIMITS } from '../limits.js';
import type * as syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/lexer.js';
import { fail } from '../source.js';
import type { CheckContext } from './context.js';
import { allowQualifiers, checkFields, rejectQualifier, withDimension } from './specifiers.js';
import { containsSampler, makeStruct } from './structs.js';
import type { UniformBlock } from './tree.js';

type Layout = CheckContext['blockLayout'];

/** `layout(…) uniform;` */
export function checkDefaultLayout(context: CheckContext, qualifiers: syntax.Qualifiers, token: Token): void {
  context.blockLayout = checkBlockQualifiers(context, qualifiers, token);
}

export function checkUniformBlock(
  context: CheckContext,
  { token, qualifiers, members, instance }: syntax.BlockDeclaration,
): void {
  const layout = checkBlockQualifiers(context, qualifiers, token);
  const fields = checkFields(context, members, (member) => checkMemberQualifiers(layout, member.qualifiers));
  const type = makeStruct(token.text, fields, token, SHADER_LIMITS.structNesting);
  if (containsSampler(type)) fail(token, 'a uniform block cannot hold a sampler');
  const block: UniformBlock = { name: token.text, packing: layout.packing, type, position: token };
  context.scopes.declare(token, { kind: 'uniform block' });
  context.blocks.push(block);
  if (instance) {
    block.instance = context.declareVariable(instance.name, withDimension(context, type, instance.array), 'uniform', {
      block,
    });
    return;
  }
  for (const [i, { name }] of members.flatMap((member) => member.declarators).entries()) {
    context.declareVariable(name, fields[i].type, 'uniform', { block, precision: fields[i].precision });
  }
}

function checkBlockQualifiers(context: CheckContext, qualifiers: syntax.Qualifiers, token: Token): Layout {
  if (qualifiers.storage?.text !== 'uniform') fail(token, 'expected "uniform": GLSL ES 3.00 has no other blocks');
  allowQualifiers(qualifiers, ['layout', 'storage'], 'a uniform block');
  if (qualifiers.precision) rejectQualifier(qualifiers.precision, 'a uniform block');
  const layout = applyLayout(context.blockLayout, qualifiers, false);
  if (context.rules.webgl && layout.packing !== 'std140')
    fail(token, `WebGL has only the std140 layout, not "${layout.packing}"`);
  return layout;
}

function checkMemberQualifiers(layout: Layout, qualifiers: syntax.Qualifiers): Pick<Layout, 'matrixOrder'> {
  allowQualifiers(
    qualifiers,
    qualifiers.storage?.text === 'uniform' ? ['layout', 'storage'] : ['layout'],
    'a member of a uniform block',
  );
  return { matrixOrder: applyLayout(layout, qualifiers, true).matrixOrder };
}

/** Later items override earlier ones. */
function applyLayout(inherited: Layout, { layoutItems }: syntax.Qualifiers, isMember: boolean): Layout {
  const layout = { ...inherited };
  for (const { name, value } of layoutItems) {
    const { text } = name;
    if (text === 'row_major' || text === 'column_major') layout.matrixOrder = text;
    else if (!isMember && (text === 'shared' || text === 'packed' || text === 'std140')) layout.packing = text;
    else rejectQualifier(name, `${isMember ? 'a member of ' : ''}a uniform block`);
    if (value !== undefined) fail(name, `"${text}" takes no value`);
  }
  return layout;
}
