import { EXTENSIONS } from '../extensions/index.js';
import type { Extension, Feature } from '../feature.js';
import { defineMethods } from '../idl/methods.js';
import { defineConstants, defineInterface, type Interface, unwrapThis, wrap } from '../idl/wrappers.js';
import type { Context } from '../rendering-context.js';

interface Enabled {
  context: Context;
  era: object;
}

const interfaces = new Map<Extension, Interface>();

function interfaceOf(extension: Extension): Interface {
  const known = interfaces.get(extension);
  if (known) return known;
  const type = defineInterface(extension.name);
  const enabled = (self: unknown) => unwrapThis<Enabled>(type, self);
  const isCurrent = (self: unknown) => enabled(self).era === enabled(self).context.era;
  defineConstants(type.prototype, extension.constants ?? {});
  defineMethods(type.prototype, [extension.calls], (self) => enabled(self).context, isCurrent);
  interfaces.set(extension, type);
  return type;
}

const supported = (context: Context) =>
  EXTENSIONS.filter(({ version = context.version }) => version === context.version);

function enable(context: Context, name: string): object | null {
  const extension = supported(context).find((extension) => extension.name.toLowerCase() === name.toLowerCase());
  if (!extension) return null;
  const known = context.extensions.get(extension.name);
  if (known) return known.wrapper;
  const wrapper = wrap(interfaceOf(extension), { context, era: context.era });
  context.extensions.set(extension.name, { extension, wrapper });
  extension.onEnable?.(context);
  for (const implied of extension.implies ?? []) enable(context, implied);
  return wrapper;
}

export const extensionAccess: Feature = {
  calls: {
    'getSupportedExtensions()': (context) => supported(context).map(({ name }) => name),
    'getExtension(DOMString name)': enable,
  },
};
