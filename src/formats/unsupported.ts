// Files that people take for models and that rastra does not read, so that an error can say what each is and what to do.

import { toUtf8 } from './text-scanner.js';

export const SUPPORTED = 'glTF, OBJ, STL, PLY and 3MF';

export interface Kind {
  what: string;
  advice: string;
  /** Alternatives for the end of its name. */
  extensions?: string;
  /** Matches its first bytes, each taken as one character. */
  signature?: RegExp;
}

const CONVERT = 'convert it to glTF (.glb), for example with Blender';
const EXPORT = 'export it as glTF (.glb) or OBJ from the program that made it';
const MESH = 'export it as 3MF, STL or glTF from a CAD program such as FreeCAD';
const REPACK = 'unpack it, or pack its files as a zip archive';
const DOWNLOAD = 'a download may have failed, so check the address and whether it needs a login';
const GIVE_MODEL = 'give the model that uses it';
const HEAD_BYTES = 1024;
const WINDOW_BYTES = 2 ** 16;

export const COMPRESSED_SPLATS: Kind = {
  what: 'a file of compressed Gaussian splats',
  advice: 'convert it to an uncompressed PLY file, for example with SuperSplat',
  extensions: 'spz|splat|ksplat|sog',
  signature: /^NGSP/,
};

const kind = (what: string, advice: string, extensions?: string, signature?: RegExp): Kind => ({
  what,
  advice,
  extensions,
  signature,
});

/** The first that fits counts, so models come before what is packed beside them. */
const KINDS: readonly Kind[] = [
  kind('an FBX model', CONVERT, 'fbx', /^(Kaydara FBX|\s*; FBX \d)/),
  kind('a USD or USDZ scene', CONVERT, 'usd[acz]?', /^(PXR-USDC|#usda )/),
  kind('a COLLADA (DAE) model', CONVERT, 'dae|zae|kmz', /^\s*<.*<COLLADA|^\s*<COLLADA/s),
  kind('a Blender project', 'export it from Blender as glTF (.glb)', 'blend\\d?', /^BLENDER[-_\d]/),
  kind('a STEP or IFC model', MESH, 'step|stp|stpz|ifc', /^\s*ISO-10303-21/),
  kind('an IGES model', MESH, 'iges|igs', /^.{72}S[ 0]{6}1\r?\n/),
  kind('an AutoCAD drawing (DWG or DXF)', MESH, 'dwg|dxf', /^(AC10\d\d\0|\s*0\s+SECTION\s)/),
  kind('a Rhino model', EXPORT, '3dm', /^3D Geometry File Format/),
  kind('a SketchUp model', EXPORT, 'skp'),
  kind('an OpenSCAD script', 'export it from OpenSCAD as 3MF or STL', 'scad'),
  kind(
    "a CAD program's own file",
    MESH,
    'sldprt|sldasm|ipt|iam|f3d|f3z|fcstd|catpart|catproduct|prt|x_[tb]|rvt|brep|jt|3dxml',
  ),
  kind("a modelling program's own file", EXPORT, 'max|ma|mb|c4d|ztl|zpr|lwo|bbmodel'),
  kind('a 3D Studio (3DS) model', CONVERT, '3ds'),
  kind('an Alembic scene', CONVERT, 'abc', /^Ogawa/),
  kind('a VRML or X3D scene', CONVERT, 'wrl|wrz|vrml|x3d[bvz]?', /^#(VRML|X3D) /),
  kind('an AMF model', 'export it as 3MF from a slicer', 'amf', /^\s*<.*<amf[\s>]/s),
  kind('an OFF mesh', 'convert it to PLY, for example with MeshLab', 'off', /^C?N?OFF\s+\d+\s+\d/),
  kind('a MagicaVoxel model', EXPORT, 'vox', /^VOX .\0/s),
  kind('a bare Draco mesh', 'convert it to PLY with draco_decoder', 'drc', /^DRACO[\0-\t]/),
  kind(
    'a 3D Tiles tile',
    'convert it to glTF (.glb), for example with 3d-tiles-tools',
    'b3dm|i3dm|pnts|cmpt',
    /^(b3dm|i3dm|pnts|cmpt).\0/s,
  ),
  COMPRESSED_SPLATS,
  kind(
    'a point cloud (LAS, E57, PCD or XYZ)',
    'convert it to PLY, for example with CloudCompare',
    'la[sz]|e57|pcd|xyz|pts',
    /^(LASF|ASTM-E57|# \.PCD )/,
  ),
  kind('G-code for a printer', 'give the model that was sliced', 'b?gcode', /^GCDE/),
  kind('a RAR archive', REPACK, 'rar', /^Rar!.[\0-\t]/),
  kind('a 7z archive', REPACK, '7z', /^7z\xbc\xaf/),
  kind('a tar archive', REPACK, 'tar|tgz', /^.{257}ustar(\0| {2}\0)/s),
  kind('packed with xz, bzip2 or Zstandard', REPACK, 'xz|bz2|zst', /^(\xfd7zXZ|BZh\d1AY|\(\xb5\/\xfd)/),
  kind('a Git LFS pointer', 'fetch the file itself with "git lfs pull"', undefined, /^version https:\/\/git-lfs/),
  kind('an HTML page', DOWNLOAD, 'html?', /^\s*(<[?!][^>]*>\s*)*<(!doctype html|html|head|body)\b/i),
  kind("a server's error message", DOWNLOAD, undefined, /^\s*(<\?xml[^>]*>\s*)?<Error>/),
  kind('a PDF document', EXPORT, 'pdf', /^%PDF-/),
  kind('a material library (MTL)', GIVE_MODEL, 'mtl'),
  kind(
    'an image',
    GIVE_MODEL,
    'png|jpe?g|gif|webp|bmp|tiff?|tga|avif|heic|psd|svg|ktx2?|dds|hdr|exr',
    /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4}|II\*\0|MM\0\*|.{4}ftyp(avif|heic)|8BPS|\xabKTX|DDS \||#\?R(ADIANCE|GBE)|v\/1.[\0-\t])/s,
  ),
];

const OTHER_JSON = kind('JSON that is no glTF', `${EXPORT}; if it is a server's reply, ${DOWNLOAD}`);

export function unsupported({ what, advice }: Kind, subject = 'the file'): string {
  return `${subject} is ${what}, and rastra reads ${SUPPORTED}: ${advice}`;
}

/** A name can say more than a general wrapper does: Blender packs its projects with Zstandard. */
export function kindByContent(bytes: Uint8Array, name: string): Kind | undefined {
  const head = String.fromCharCode(...toUtf8(bytes.slice(0, HEAD_BYTES))).replace(/^\xef\xbb\xbf/, '');
  const known = KINDS.find(({ signature }) => signature?.test(head));
  if (known) return known.advice === REPACK ? (kindByName(name) ?? known) : known;
  return /^\s*(\{\s*["}]|\[\s*[[{"\d\]])/.test(head) && isOtherJson(bytes) ? OTHER_JSON : undefined;
}

/** Of several names, the one that is most likely the model. */
export function kindByName(...names: string[]): (Kind & { name: string }) | undefined {
  for (const known of KINDS) {
    const ending = known.extensions && new RegExp(`\\.(${known.extensions})$`, 'i');
    const name = ending && names.find((each) => ending.test(each));
    if (name) return { ...known, name };
  }
  return undefined;
}

/** A glTF file that is cut short or lacks a part still has some of its keys, and gets its own reader's error. */
function isOtherJson(bytes: Uint8Array): boolean {
  const text = toUtf8(bytes);
  const has = (key: RegExp) => {
    for (let at = 0; at < text.length; at += WINDOW_BYTES) {
      if (key.test(new TextDecoder().decode(text.slice(at, at + WINDOW_BYTES + HEAD_BYTES)))) return true;
    }
    return false;
  };
  // A 3D Tiles tileset has an asset too.
  return !has(/"(accessors|buffers|bufferViews|meshes|scenes)"\s*:/) && (!has(/"asset"/) || has(/"geometricError"/));
}
