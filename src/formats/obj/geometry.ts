import type { Primitive } from '../../core/backend/index.js';
import { LimitError, ModelError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/quote.js';
import { srgbToLinear } from '../../core/srgb.js';
import { whiteOfFloats } from '../mesh/color-range.js';
import { AUTO_SMOOTH, type ElementRun, FLAT, NONE, NOT_A_SURFACE, normalize, type Polygons } from '../mesh/polygons.js';
import { leaveOutStrays } from '../mesh/strays.js';
import { NumberList } from '../number-list.js';
import { TextScanner } from '../text-scanner.js';
import type { Warnings } from '../warnings.js';

const SLASH = 47;
const FEWEST_CORNERS = { points: 1, lines: 2, triangles: 3 };
/** Statements that have no bearing on the polygons, lines and points. */
const IGNORED =
  /^(g|mg|vp|cstype|deg|bmat|step|curv2|parm|trim|hole|scrv|sp|end|con|bevel|lod|[cd]_interp|[cs]tech|maplib|usemap|\w+_obj)$/;

/** Consecutive elements that can be drawn together. */
export interface ObjRun extends ElementRun {
  object: string;
  /** As `TextScanner.key` gives it. */
  material: string;
  textured: boolean;
  /** Another face is its back. */
  oneSided?: boolean;
}

export interface ObjGeometry {
  mesh: Polygons;
  runs: ObjRun[];
}

/** Reads an OBJ file's statements. Every index in the result is in range. `libraries` gets what follows each `mtllib`. */
export function readObjGeometry(bytes: Uint8Array, libraries: Set<string>, warnings: Warnings): ObjGeometry {
  return new ObjReader(bytes, libraries, warnings).read();
}

/** The values of `v`, `vt` or `vn`, and each corner's index into them. */
class Attribute<Values extends Float32Array | Float64Array> {
  readonly values: NumberList<Values>;
  readonly corners = new NumberList(Int32Array);
  count = 0;
  readonly #noun: string;
  // An element may come before its vertices, so the highest index is checked at the end.
  #highest = 0;
  #highestLine = 0;

  constructor(noun: string, Type: new (length: number) => Values) {
    this.#noun = noun;
    this.values = new NumberList(Type);
  }

  /** `index` is as written: from 1, or negative to count back. */
  setCorner(corner: number, index: number, line: number): void {
    if (index === 0) throw new ModelError(`line ${line}: ${this.#noun} index 0 is out of range: indices start at 1`);
    if (index < -this.count) throw this.#outOfRange(index, line, 'before it');
    if (index > this.#highest) {
      this.#highest = index;
      this.#highestLine = line;
    }
    this.corners.padTo(corner, NONE);
    this.corners.push(index < 0 ? this.count + index : index - 1);
  }

  /** Each corner's index, or none at all. */
  finish(cornerCount: number): Int32Array {
    if (this.#highest > this.count) throw this.#outOfRange(this.#highest, this.#highestLine, 'in all');
    if (this.corners.length > 0) this.corners.padTo(cornerCount, NONE);
    return this.corners.view();
  }

  /** Exporters that leave out `vt` or `vn` often still write indices for them. */
  finishOptional(cornerCount: number, warnings: Warnings): Int32Array {
    if (this.count > 0 || this.#highest === 0) return this.finish(cornerCount);
    warnings.add(`line ${this.#highestLine}: ${this.#noun} index ${this.#highest} is ignored, as the file has none`);
    return new Int32Array(0);
  }

  #outOfRange(index: number, line: number, where: string): ModelError {
    return new ModelError(
      `line ${line}: ${this.#noun} index ${index} is out of range: the file has ${this.count} ${where}`,
    );
  }
}

class ObjReader {
  readonly #text: TextScanner;
  readonly #warnings: Warnings;
  readonly #positions = new Attribute('vertex', Float64Array);
  readonly #uvs = new Attribute('texture coordinate', Float32Array);
  readonly #normals = new Attribute('normal', Float32Array);
  /** As written; NaN for a vertex that has none. */
  readonly #colors = new NumberList(Float32Array);
  readonly #starts = new NumberList(Int32Array);
  readonly #smoothing = new NumberList(Int32Array);
  readonly #runs: ObjRun[] = [];
  readonly #libraries: Set<string>;
  readonly #reported = new Set<string>();

  #object = '';
  #hasObjects = false;
  #material = '';
  #smoothingGroup = AUTO_SMOOTH;

  constructor(bytes: Uint8Array, libraries: Set<string>, warnings: Warnings) {
    this.#text = new TextScanner(bytes);
    this.#libraries = libraries;
    this.#warnings = warnings;
    this.#starts.push(0);
  }

  read(): ObjGeometry {
    for (const text = this.#text; !text.atEnd; text.nextLine()) this.#statement(text.keyword());
    if (this.#runs.length === 0) this.#drawVerticesAsPoints();
    const cornerCount = this.#positions.corners.length;
    const cornerPositions = this.#positions.finish(cornerCount);
    const mesh: Polygons = {
      positions: this.#positions.values.view(),
      colors: this.#linearColors(),
      uvs: this.#uvs.values.view(),
      normals: this.#normals.values.view(),
      starts: this.#starts.view(),
      cornerPositions,
      cornerColors: this.#colors.length > 0 ? cornerPositions : new Int32Array(0),
      cornerUvs: this.#uvs.finishOptional(cornerCount, this.#warnings),
      cornerNormals: this.#normals.finishOptional(cornerCount, this.#warnings),
      smoothing: this.#smoothing.view(),
    };
    dropUnusableNormals(mesh);
    return { mesh, runs: this.#runs };
  }

  #statement(keyword: string): void {
    const text = this.#text;
    if (keyword === 'f') this.#element('triangles');
    else if (keyword === 'v') this.#vertex();
    else if (keyword === 'vt') this.#textureCoordinate();
    else if (keyword === 'vn') this.#normal();
    else if (keyword === 'l') this.#element('lines');
    else if (keyword === 'p') this.#element('points');
    else if (keyword === 's') this.#smoothingGroup = parseSmoothingGroup(text.keyword());
    else if (keyword === 'usemtl') this.#material = text.key();
    else if (keyword === 'mtllib') this.#libraries.add(text.rest());
    else if (keyword === 'o' || (keyword === 'g' && !this.#hasObjects)) {
      this.#object = text.rest();
      this.#hasObjects = keyword === 'o';
    } else if (keyword === 'curv' || keyword === 'surf') {
      this.#warnOnce('free-form curves and surfaces are not drawn; export them as polygons');
    } else if (keyword === '') {
      if (text.acceptText('#MRGB ')) this.#polypaint(text.keyword());
    } else if (!IGNORED.test(keyword)) {
      this.#warnOnce('unknown statements are skipped', `, the first being ${quote(keyword)}`);
    }
  }

  #vertex(): void {
    const text = this.#text;
    const positions = this.#positions;
    let finite = true;
    for (let axis = 0; axis < 3; axis++) {
      if (!text.hasField()) throw new ModelError(`line ${text.line}: a vertex needs 3 coordinates, but has ${axis}`);
      const value = text.number();
      finite &&= Number.isFinite(Math.fround(value));
      positions.values.push(value);
    }
    if (!finite) {
      positions.values.values[3 * positions.count] = Number.NaN;
      this.#warnOnce('a vertex is not a finite number; what uses such a vertex is not drawn');
    }
    if (text.hasField()) this.#vertexColor();
    positions.count++;
  }

  /** One more number is a weight, which only free-form surfaces use. Three or four are a colour. */
  #vertexColor(): void {
    const red = this.#optionalNumber();
    const green = this.#optionalNumber();
    const blue = this.#optionalNumber();
    if (!Number.isFinite(red + green + blue)) return;
    this.#colors.padTo(3 * this.#positions.count, Number.NaN);
    this.#colors.push(red);
    this.#colors.push(green);
    this.#colors.push(blue);
  }

  /** ZBrush writes the vertices' colours after them, in comments: a mask, red, green and blue, in hexadecimal. */
  #polypaint(digits: string): void {
    for (const [, ...channels] of digits.matchAll(/..(..)(..)(..)/g)) {
      if (this.#colors.length === 3 * this.#positions.count) return;
      for (const channel of channels) this.#colors.push(Number.parseInt(channel, 16) / 255);
    }
  }

  /** OBJ's v runs up the image, and the model's down. */
  #textureCoordinate(): void {
    this.#uvs.values.push(finiteOrZero(this.#optionalNumber()));
    this.#uvs.values.push(1 - finiteOrZero(this.#optionalNumber()));
    this.#uvs.count++;
  }

  #normal(): void {
    for (let axis = 0; axis < 3; axis++) this.#normals.values.push(this.#optionalNumber());
    this.#normals.count++;
  }

  #optionalNumber(): number {
    return this.#text.hasField() ? this.#text.number() : Number.NaN;
  }

  #element(mode: Primitive): void {
    const text = this.#text;
    const positions = this.#positions;
    const first = positions.corners.length;
    let textured = true;
    while (text.hasField()) textured = this.#corner(first) && textured;
    const count = positions.corners.length - first;
    if (mode === 'triangles' && count > LIMITS.polygonCorners) {
      throw new LimitError(`line ${text.line}: a face has ${count} corners; the limit is ${LIMITS.polygonCorners}`);
    }
    if (count >= FEWEST_CORNERS[mode]) {
      this.#addElement(mode, textured);
      return;
    }
    if (text.atEnd) throw new ModelError(`line ${text.line}: the file is truncated: its last element is incomplete`);
    this.#warnOnce('an element has too few vertices; such elements are not drawn');
    for (const { corners } of [positions, this.#uvs, this.#normals]) corners.length = Math.min(corners.length, first);
  }

  /** Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. Tells whether it has texture coordinates. */
  #corner(firstCorner: number): boolean {
    const text = this.#text;
    const corner = this.#positions.corners.length;
    const position = text.integer();
    const uv = text.accept(SLASH) ? text.integer() : 0;
    const normal = text.accept(SLASH) ? text.integer() : 0;
    if (Number.isNaN(position) || !text.atFieldEnd()) {
      const place = `corner ${corner - firstCorner + 1}`;
      throw new ModelError(`line ${text.line}: ${place} is not an index of the form 1, 1/2, 1//3 or 1/2/3`);
    }
    if (corner === LIMITS.elements) throw new LimitError(`line ${text.line}: more than ${LIMITS.elements} corners`);
    this.#positions.setCorner(corner, position, text.line);
    // An empty index is NaN, and some exporters write 0 for none.
    if (uv) this.#uvs.setCorner(corner, uv, text.line);
    if (normal) this.#normals.setCorner(corner, normal, text.line);
    return Boolean(uv);
  }

  #addElement(mode: Primitive, textured: boolean): void {
    const object = this.#object;
    const material = this.#material;
    const element = this.#smoothing.length;
    this.#starts.push(this.#positions.corners.length);
    this.#smoothing.push(mode === 'triangles' ? this.#smoothingGroup : NOT_A_SURFACE);
    const run = this.#runs.at(-1);
    if (run?.mode === mode && run.textured === textured && run.object === object && run.material === material)
      run.end++;
    else this.#runs.push({ mode, textured, object, material, first: element, end: element + 1 });
  }

  /** Scanners write a point cloud as vertices alone, with a normal for each or for none. */
  #drawVerticesAsPoints(): void {
    const positions = this.#positions;
    const normals = this.#normals;
    leaveOutStrays(positions.values.view(), this.#warnings);
    for (let vertex = 0; vertex < positions.count; vertex++) {
      positions.corners.push(vertex);
      if (normals.count === positions.count) normals.corners.push(vertex);
    }
    this.#addElement('points', false);
  }

  #linearColors(): Float32Array {
    if (this.#colors.length > 0) this.#colors.padTo(3 * this.#positions.count, Number.NaN);
    const colors = this.#colors.view();
    const white = whiteOfFloats([colors]);
    const rgba = new Float32Array((4 * colors.length) / 3).fill(1);
    for (let i = 0; i < colors.length; i++) {
      if (colors[i] < white) rgba[i + Math.floor(i / 3)] = srgbToLinear(Math.max(0, colors[i] / white));
    }
    return rgba;
  }

  #warnOnce(problem: string, detail = ''): void {
    if (!this.#reported.has(problem)) this.#warnings.add(`line ${this.#text.line}: ${problem}${detail}`);
    this.#reported.add(problem);
  }
}

function parseSmoothingGroup(word: string): number {
  return word === 'on' ? 1 : Math.abs(Number.parseInt(word, 10)) % (2 ** 31 - 1) || FLAT;
}

function finiteOrZero(value: number): number {
  return Number.isFinite(Math.fround(value)) ? value : 0;
}

/** Scales the normals to unit length. A corner whose normal is zero or not a number is left with none. */
function dropUnusableNormals({ normals, cornerNormals }: Polygons): void {
  const usable = new Uint8Array(normals.length / 3).map((_, normal) => Number(normalize(normals, 3 * normal)));
  for (let corner = 0; corner < cornerNormals.length; corner++) {
    if (cornerNormals[corner] !== NONE && !usable[cornerNormals[corner]]) cornerNormals[corner] = NONE;
  }
}
