// Compiling code at run time, which a host may lack or forbid. The errors say which it is.

import { ArgumentError } from './errors.js';

/** How V8 words a ban by the host itself, as in Cloudflare's workerd. Browsers name the page's policy. */
const BANNED_BY_HOST = /disallowed (by embedder|for this context)/;

function whyForbidden({ message }: Error, permission: string): string {
  return BANNED_BY_HOST.test(message)
    ? `this host forbids all code generation at run time (${message})`
    : `compiling is forbidden here (${message}): a Content Security Policy must allow '${permission}' in script-src`;
}

/** `user` names what needs the module. */
export function compileWasm(user: string, bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  const refusal = (cause: string) => new ArgumentError(`${user} cannot run: ${cause}`);
  if (typeof WebAssembly === 'undefined') throw refusal('this host has no WebAssembly, or it is turned off');
  try {
    return new WebAssembly.Module(bytes);
  } catch (error) {
    if (WebAssembly.validate(bytes)) throw refusal(whyForbidden(error as Error, 'wasm-unsafe-eval'));
    throw refusal(`this host's WebAssembly lacks a feature, such as SIMD (${(error as Error).message})`);
  }
}

/** `user` names what needs the function. */
export function compileJs(user: string, parameters: string[], body: string): unknown {
  try {
    return new Function(...parameters, body);
  } catch (error) {
    if (!(error instanceof EvalError)) throw error;
    throw new ArgumentError(`${user} cannot run: ${whyForbidden(error, 'unsafe-eval')}`);
  }
}
