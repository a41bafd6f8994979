import { expect, onTestFinished, test, vi } from 'vitest';
import { compileWasm } from '../../src/core/compile.js';
import { runInNode } from '../support/process.js';

const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
const printError = (call) => `try { ${call} } catch ({ code, message }) { console.log(code, message); }`;

test('a host with no WebAssembly is named, and still has the js back end', async () => {
  const body = `${printError('await rastra.createRasterizer({ width: 1, height: 1 })')}
    console.log((await rastra.createRasterizer({ width: 1, height: 1, backend: 'js' })).backend);`;
  expect(await runInNode(body, ['--jitless'])).toMatch(/^INVALID_ARGUMENT .*has no WebAssembly[^\n]*\njs$/);
});

test('a host that forbids generating JavaScript is not taken for a page with a policy', async () => {
  const source = JSON.stringify('#version 300 es\nvoid main() {}');
  const body = `const r = await rastra.createRasterizer({ width: 1, height: 1, backend: 'js' });
    ${printError(`r.createProgram({ vertex: ${source}, fragment: ${source} })`)}`;
  const output = await runInNode(body, ['--disallow-code-generation-from-strings']);
  expect(output).toMatch(/host forbids all code generation/);
  expect(output).not.toMatch(/Policy|memory/);
});

test('a host that forbids compiling WebAssembly is not taken for a page with a policy', () => {
  vi.spyOn(WebAssembly, 'Module').mockImplementation(
    class {
      constructor() {
        throw new WebAssembly.CompileError('WebAssembly.Module(): Wasm code generation disallowed by embedder');
      }
    },
  );
  onTestFinished(() => vi.restoreAllMocks());
  expect(() => compileWasm('a codec', EMPTY_MODULE)).toThrow(/^a codec cannot run: this host forbids all[^:]*:[^:]*$/);
});

test('a module that the host cannot read is put down to a missing feature', () => {
  expect(() => compileWasm('a codec', Uint8Array.of(...EMPTY_MODULE, 99))).toThrow(/lacks a feature/);
});
