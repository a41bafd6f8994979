import { expect, it, vi } from 'vitest';
import { ArgumentError, createRasterizer } from '../../../src/index.js';

it('names the policy that forbids WebAssembly, and works once it is allowed', async () => {
  vi.spyOn(WebAssembly, 'Module').mockImplementationOnce(
    class {
      constructor() {
        throw new WebAssembly.CompileError('forbidden by the page');
      }
    },
  );
  const error = await createRasterizer({ width: 1, height: 1 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ArgumentError);
  expect(error.message).toMatch(/forbidden by the page.*'wasm-unsafe-eval'/);

  vi.restoreAllMocks();
  expect((await createRasterizer({ width: 1, height: 1 })).backend).toBe('wasm');
});
