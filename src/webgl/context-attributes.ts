export interface ContextAttributes {
  alpha: boolean;
  antialias: boolean;
  depth: boolean;
  desynchronized: boolean;
  failIfMajorPerformanceCaveat: boolean;
  powerPreference: string;
  premultipliedAlpha: boolean;
  preserveDrawingBuffer: boolean;
  stencil: boolean;
}

/** In the order in which WebIDL reads them. */
const DEFAULTS: ContextAttributes = {
  alpha: true,
  antialias: true,
  depth: true,
  desynchronized: false,
  failIfMajorPerformanceCaveat: false,
  powerPreference: 'default',
  premultipliedAlpha: true,
  preserveDrawingBuffer: false,
  stencil: false,
};
const POWER_PREFERENCES = ['default', 'low-power', 'high-performance'];

/** As in a canvas's `getContext`, anything but an object stands for the defaults. */
export function convertAttributes(given: unknown): ContextAttributes {
  const entries = Object.entries(DEFAULTS).map(([name, fallback]) => {
    const value = Object(given) === given ? (given as Record<string, unknown>)[name] : undefined;
    if (value === undefined) return [name, fallback];
    return [name, typeof fallback === 'boolean' ? Boolean(value) : `${value}`];
  });
  const attributes: ContextAttributes = Object.fromEntries(entries);
  if (!POWER_PREFERENCES.includes(attributes.powerPreference)) {
    throw new TypeError(`powerPreference must be one of ${POWER_PREFERENCES.join(', ')}`);
  }
  return attributes;
}
