import type { Span } from 'rastra/2d';

export interface StackState {
  /** The span that was last taken off, beside which the fill is looking. The seed's span has none. */
  taken?: Span;
  /** From the bottom up. */
  stack: Span[];
}

/**
 * A flood fill's stack after each span that it painted. A span that is taken off has all its open neighbours painted
 * at once, so the fill must have taken spans off until it came to one that touches the new one.
 */
export function stacksOf(painted: Span[], connectivity: 4 | 8): StackState[] {
  const reach = connectivity === 8 ? 1 : 0;
  const touch = (a: Span, b: Span) => Math.abs(a.y - b.y) === 1 && a.left < b.right + reach && b.left < a.right + reach;
  const stack: Span[] = [];
  let taken: Span | undefined;
  return painted.map((span) => {
    while (stack.length > 0 && !(taken && touch(taken, span))) taken = stack.pop();
    stack.push(span);
    return { taken, stack: [...stack] };
  });
}
