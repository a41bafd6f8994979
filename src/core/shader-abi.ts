// How the kernel and a shader compiled to WebAssembly talk. Both TypeScript and AssemblyScript compile this file.
//
// They exchange rows. A row holds one scalar for a whole batch: up to BATCH_VECTORS vectors of four vertices or
// fragments. Row n is at `rows + n * ROW_BYTES`, in the calling thread's own scratch memory.
//
// A shader module imports `env.memory` and the functions of assembly/texture that it needs, and exports
//
//   vertex(uniforms, rows, vectorCount): i32      fragment(uniforms, rows, vectorCount): i32
//
// which return ~line if a loop passed its budget, and otherwise 0. `uniforms` points to the program's uniform words, followed
// by the address of each sampler's texture, that of each block's bytes, and the DRAW_WORDS. Every lane of the `vectorCount` vectors holds a usable input. When a program
// needs quads, a vector's lanes are the top left, top right, bottom left and bottom right pixel, as the picture is seen.

/** The limits, in 64 KiB pages, with which a shader imports `env.memory`. It is shared. */
export const MEMORY_MIN_PAGES = 1;
export const MEMORY_MAX_PAGES = 32768;

/** Not 0 if the fragment shader is to give ROW_COLOR in place of the ROW_OUTPUTS. Only ever for a float output 0. */
export const DRAW_PACKS_COLOR = 0;
/** Floats: gl_DepthRange. */
export const DRAW_DEPTH_NEAR = 1;
export const DRAW_DEPTH_FAR = 2;
export const DRAW_WORDS = 3;

export const BATCH_VECTORS = 64;
export const ROW_BYTES = BATCH_VECTORS * 16;

/** Not a row of vectors: an address for each attribute slot, of that slot's `vectorCount` consecutive vectors. */
export const ROW_ATTRIBUTE_ADDRESSES = 0;
export const MAX_ATTRIBUTE_SLOTS = 64;
export const ROW_VERTEX_ID = 1;
export const ROW_INSTANCE_ID = 2;
/** Vertex output: x, y, z and w. */
export const ROW_POSITION = 3;
export const ROW_POINT_SIZE = 7;
export const MAX_POINT_SIZE = 1024;

/** Fragment input: x, y, z and w of gl_FragCoord. */
export const ROW_FRAG_COORD = 0;
/** All ones or zero. */
export const ROW_FRONT_FACING = 4;
/** Fragment output 0, if the draw packs it: clamped, rounded and packed as RGBA8, red in the low byte. */
export const ROW_COLOR = 5;
/** Fragment output, if the shader can discard: all ones in the lanes that did not. */
export const ROW_KEPT = 6;
/** Fragment output, if the shader writes gl_FragDepth. Not yet clamped. */
export const ROW_FRAG_DEPTH = 7;

/** Varying slot n, written by the vertex shader and read by the fragment shader, is row ROW_VARYINGS + n. */
export const ROW_VARYINGS = 8;
export const MAX_VARYING_SLOTS = 140;
/** The derivative of varying slot n along x is row ROW_GRADIENTS + 2n; the next row has it along y, which points up. */
export const ROW_GRADIENTS = ROW_VARYINGS + MAX_VARYING_SLOTS;
export const MAX_GRADIENT_SLOTS = 16;

/** Channel c of fragment output n, unless the draw packs it, is row ROW_OUTPUTS + 4n + c: a float or an integer, as it is. */
export const ROW_OUTPUTS = ROW_GRADIENTS + 2 * MAX_GRADIENT_SLOTS;
export const MAX_OUTPUTS = 8;

/** The rows from here to ROW_COUNT are the shader's own, for intermediate results and arrays. */
export const ROW_PRIVATE = ROW_OUTPUTS + 4 * MAX_OUTPUTS;
export const ROW_COUNT = ROW_PRIVATE + 844;

// The offsets of the words of a texture that a shader may read. Sizes are those of its base level.
export const TEXTURE_WIDTH = 0;
export const TEXTURE_HEIGHT = 4;
/** Of an array or a volume. */
export const TEXTURE_LAYERS = 8;
/** 1 if the texture has no mipmaps. */
export const TEXTURE_LEVELS = 12;
/** 1 if a lookup reads the nearest level, 0 if it blends two. */
export const TEXTURE_MIPMAP_NEAREST = 16;
/** 0 if no lookup depends on the level of detail: gradients and levels may then hold anything. */
export const TEXTURE_NEEDS_LEVEL = 20;
/** Floats. */
export const TEXTURE_MIN_LOD = 24;
export const TEXTURE_MAX_LOD = 28;
/** 1 if its samples can be had in FORM_PACKED. */
export const TEXTURE_CAN_PACK = 56;

// What a shader wants of a sample. The rows of the other channels may hold anything.
export const FORM_RGBA = 0;
export const FORM_RGB = 1;
export const FORM_RED = 2;
/** One row, as ROW_COLOR holds it. */
export const FORM_PACKED = 3;

/** A texture call for more vectors than this is for the whole batch, and its operands stay as they are until the shader ends. */
export const MAX_UNBATCHED_VECTORS = 4;

// The texture functions. `texture` is a texture's address, `count` a number of vectors and `form` a FORM_. Any other
// argument is the address of `count` consecutive vectors; `rgba` is that of the first of four such outputs, ROW_BYTES apart. Any bit
// pattern is a safe input. They are the IR's operations of the same names:
//
//   sampleLevel(texture, u, v, layer, reference, level, rgba, count, form)
//   sampleGradients(texture, u, v, layer, reference, dudx, dvdx, dudy, dvdy, bias, rgba, count, form)      not for a volume
//   textureLevel(texture, dudx, dvdx, dwdx, dudy, dvdy, dwdy, bias, level, count)
//   fetchTexel(texture, x, y, layer, level, rgba, count)
//
// `layer` holds integers, which are clamped: a cube's face or an array's layer. When a volume is sampled, it holds the
// third coordinate, as floats. With a `reference` the lookup is a shadow sampler's, and gives only red. Integer texels
// come as their bits. `textureLevel` gives the level of detail before the sampler's clamps, which the others apply.
//
// An address is 0 for what does not apply: `layer` of a 2D texture, `reference`, `bias`, and `dwdx` and `dwdy` of all but
// a volume. If the four gradients of `sampleGradients` are 0, they are the differences of `u` and `v` across each quad.
