import type { Comparison } from '../../core/backend/index.js';
import { Ordering } from './layout.generated.js';

const { Less, Equal, Greater, Any } = Ordering;

/** The kernel's form of each comparison. */
export const ORDERINGS: Record<Comparison, number> = {
  never: 0,
  less: Less,
  equal: Equal,
  'less-equal': Less | Equal,
  greater: Greater,
  'not-equal': Less | Greater,
  'greater-equal': Greater | Equal,
  always: Any,
};
