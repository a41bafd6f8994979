// Gathers what the visitor drops or picks, as files by their paths.

export type Files = Map<string, File>;

/** Best first: a folder often holds one model in several formats. */
const MODEL_NAMES = ['glb', 'gltf', 'vrm', '3mf', 'obj', 'ply', 'stl', 'zip'].map(
  (extension) => new RegExp(`\\.${extension}(\\.gz)?$`, 'i'),
);
export const FORMATS = 'glTF, OBJ, STL, PLY or 3MF, loose or in a zip';

export const baseName = (path: string) => path.slice(path.lastIndexOf('/') + 1);

export function pickedFiles(list: Iterable<File>): Files {
  return new Map([...list].map((file) => [file.webkitRelativePath || file.name, file]));
}

/** Must be called during the drop event, after which the browser empties `transfer`. */
export async function droppedFiles(transfer: DataTransfer): Promise<Files> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return pickedFiles(transfer.files);
  const files: Files = new Map();
  await Promise.all(entries.map((entry) => collect(entry, files)));
  return files;
}

async function collect(entry: FileSystemEntry, files: Files): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A reader hands out a folder's entries in batches, and ends with an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    await Promise.all(batch.map((child) => collect(child, files)));
  }
}

/** The paths of the models among `files`, best first. */
export function modelsAmong(files: Files): string[] {
  // Archives made on macOS have a "._name" of metadata beside each file.
  const paths = [...files.keys()].filter((path) => !/(^|\/)\._/.test(path)).sort();
  return MODEL_NAMES.flatMap((name) => paths.filter((path) => name.test(path)));
}
