import { RastraError } from '../core/errors.js';
import { quote } from '../core/quote.js';
import { fileModules, reasonOf } from './node.js';

/** Writes a whole file or nothing, making its folder if need be. Refuses to write over one of `inputs`. Node only. */
export async function writeOutput(path: string, bytes: Uint8Array, inputs: Iterable<string> = []): Promise<void> {
  const { fs, paths } = fileModules();
  const statsOf = (file: string) => fs.stat(file, { bigint: true }).catch(() => undefined);
  try {
    await fs.mkdir(paths.dirname(path), { recursive: true });
    const existing = await statsOf(path);
    if (!existing) return await replace(path, bytes);
    if (existing.isDirectory()) throw new Error('it is a folder');
    for (const input of inputs) {
      // Links and letter case give one file many names.
      const stats = await statsOf(input);
      if (stats?.dev === existing.dev && stats.ino === existing.ino) throw new Error('it is one of the input files');
    }
    // A pipe or a device, such as /dev/stdout, must be written to and not replaced.
    if (existing.isFile()) await replace(await fs.realpath(path), bytes, Number(existing.mode) & 0o777);
    else await fs.writeFile(path, bytes);
  } catch (cause) {
    throw new RastraError('FILE_ACCESS', `cannot write ${quote(String(path))}: ${reasonOf(cause)}`, { cause });
  }
}

async function replace(path: string, bytes: Uint8Array, mode?: number): Promise<void> {
  const { fs, paths } = fileModules();
  const temporary = paths.join(
    paths.dirname(path),
    `.rastra-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`,
  );
  try {
    await fs.writeFile(temporary, bytes, { flag: 'wx', mode });
    await fs.rename(temporary, path);
  } catch (error) {
    await fs.rm(temporary, { force: true });
    throw error;
  }
}
