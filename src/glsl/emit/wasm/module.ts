import { MEMORY_MAX_PAGES, MEMORY_MIN_PAGES } from '../../../core/shader-abi.js';
import { Code } from './code.js';
import { I32, type WasmType } from './opcodes.js';

const MAGIC_AND_VERSION = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { type: 1, import: 2, function: 3, export: 7, code: 10 };
const FUNCTION_TYPE = 0x60;
const FUNCTION_KIND = 0;
const MEMORY_KIND = 2;
const SHARED_WITH_MAXIMUM = 3;

/** A function of `env` that takes so many i32 and gives nothing. */
export interface ImportedFunction {
  name: string;
  parameters: number;
}

/** A function that takes so many i32 and gives one. */
export interface ExportedFunction extends ImportedFunction {
  locals: WasmType[];
  body: Code;
}

/** Functions are numbered from 0, imports first. Each has a type of its own, with the same number. */
export function encodeModule(imports: ImportedFunction[], exports: ExportedFunction[]): Uint8Array {
  const module = new Code().append(MAGIC_AND_VERSION);
  const sized = (code: Code, bytes: number[]): Code => code.unsigned(bytes.length).append(bytes);
  const name = (code: Code, text: string): Code => sized(code, [...new TextEncoder().encode(text)]);
  function section<Entry>(id: number, entries: Entry[], write: (code: Code, entry: Entry, index: number) => void) {
    const code = new Code().unsigned(entries.length);
    for (const [index, entry] of entries.entries()) write(code, entry, index);
    sized(module.unsigned(id), code.bytes);
  }

  section(SECTION.type, [...imports, ...exports], (code, { parameters }, index) => {
    sized(code.unsigned(FUNCTION_TYPE), new Array(parameters).fill(I32));
    sized(code, index < imports.length ? [] : [I32]);
  });
  section(SECTION.import, [...imports.map((imported) => imported.name), 'memory'], (code, field, index) => {
    name(name(code, 'env'), field);
    if (index < imports.length) code.unsigned(FUNCTION_KIND).unsigned(index);
    else code.append([MEMORY_KIND, SHARED_WITH_MAXIMUM]).unsigned(MEMORY_MIN_PAGES).unsigned(MEMORY_MAX_PAGES);
  });
  section(SECTION.function, exports, (code, _, index) => code.unsigned(imports.length + index));
  section(SECTION.export, exports, (code, exported, index) => {
    name(code, exported.name)
      .unsigned(FUNCTION_KIND)
      .unsigned(imports.length + index);
  });
  section(SECTION.code, exports, (code, { locals, body }) => {
    const declared = new Code().unsigned(locals.length);
    for (const type of locals) declared.unsigned(1).unsigned(type);
    sized(code, declared.append(body.bytes).scalar('end').bytes);
  });
  return new Uint8Array(module.bytes);
}
