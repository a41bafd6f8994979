import { invalidOperation } from '../errors.js';
import type { Extension } from '../feature.js';

export const loseContext: Extension = {
  name: 'WEBGL_lose_context',
  survivesLoss: true,
  calls: {
    '[WhileLost] loseContext()'(context) {
      if (context.lost) throw invalidOperation('the context is already lost');
      context.lose('loseContext was called');
    },
    '[WhileLost] restoreContext()': (context) => context.restore(),
  },
};
