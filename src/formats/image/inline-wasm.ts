/**
 * Compiles a module that the build has inlined as a base64 data URL, once, when it is first asked for.
 */
export function inlineWasm(dataUrl: string): () => Promise<WebAssembly.Module> {
  let module: Promise<WebAssembly.Module> | undefined;
  return () => {
    module ??= WebAssembly.compile(fromBase64(dataUrl.slice(dataUrl.indexOf(',') + 1)));
    return module;
  };
}

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
