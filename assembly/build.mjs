// Compiles the kernel to build/kernel.wasm, and writes what the host needs to know of it as TypeScript.
// With --names the functions keep their names, for profiling.
import { readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';
import { rotateLoops } from './rotate-loops.mjs';

const SHARED_FILES = ['assembly/state.ts', 'assembly/surface.ts', 'assembly/texture/texture.ts'];
const HEADER = '// Written by assembly/build.mjs.\n';

/** The field offsets of a class, the members of an enum or the value of a constant. */
function describe(element, program, module) {
  if (element.instanceMembers) {
    const struct = program.resolver.resolveClass(element, null);
    const fields = [...struct.members].filter(([, member]) => member.instance?.isField);
    const words = fields.map(([name, { instance }]) => [name, instance.memoryOffset / 4]);
    return { ...Object.fromEntries(words), BYTES: struct.nextMemoryOffset };
  }
  if (element.members) {
    return Object.fromEntries([...element.members].map(([name, member]) => [name, describe(member, program, module)]));
  }
  return binaryen.getExpressionInfo(binaryen.getGlobalInfo(module.getGlobal(element.internalName)).init).value;
}

/** The bundler replaces an enum's members by their numbers, so their names are not shipped. */
function declare(name, description) {
  if (typeof description === 'number') return `export const ${name} = ${description};\n`;
  const members = Object.entries(description).map(([member, value]) => `${member} = ${value}`);
  return `export const enum ${name} { ${members.join(', ')} }\n`;
}

/** The inverse of `kernelBytes` in src/backend/wasm/kernel.ts. */
function kernelText(bytes) {
  const texts = ['', ''];
  let isLocal = false;
  for (const byte of bytes) {
    const number = (byte + 3) % 256;
    texts[Number(isLocal)] += ['', '}', '~'][Math.floor(number / 90)] + String.fromCharCode(35 + (number % 90));
    isLocal = !isLocal && byte >= 0x20 && byte <= 0x22;
  }
  return texts.join(' ');
}

class KernelTransform {
  afterCompile(module) {
    // A call spills every vector register, so inline all helpers that have no loop.
    binaryen.setOptimizeLevel(3);
    binaryen.setShrinkLevel(0);
    binaryen.setFlexibleInlineMaxSize(120);
    binaryen.setOneCallerInlineMaxSize(0);
    binaryen.setAllowInliningFunctionsWithLoops(false);
    module.runPasses(['inlining-optimizing']);

    const files = [...this.program.filesByName.values()];
    const shared = files.filter((file) => SHARED_FILES.includes(file.source.normalizedPath));
    const lines = shared
      .flatMap((file) => [...file.exports])
      .map(([name, element]) => declare(name, describe(element, this.program, module)));
    const note = '// Fields are given as offsets in 32-bit words.\n';
    writeFileSync('src/backend/wasm/layout.generated.ts', HEADER + note + lines.join(''));
  }
}

const keepNames = process.argv.includes('--names');
// The functions are sorted by name before those are dropped.
const flags = ['--debug', ...(keepNames ? ['--textFile', 'build/kernel.wat'] : [])];
const { error } = await asc.main(flags, { stderr: process.stderr, transforms: [KernelTransform] });
if (error) process.exit(1);
const kernel = Buffer.from(rotateLoops(readFileSync('build/kernel.wasm'), { keepNames }));
writeFileSync('build/kernel.wasm', kernel);
const text = JSON.stringify(kernelText(kernel));
writeFileSync('src/backend/wasm/kernel.generated.ts', `${HEADER}export const KERNEL_TEXT: string = ${text};\n`);
