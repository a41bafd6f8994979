// How the kernel and a shader compiled to WebAssembly talk. Both TypeScript and AssemblyScript compile this file.
//
// They exchange rows. A row holds one scalar for a whole batch: up to BATCH_VECTORS vectors of four vertices or
// fragments. Row n is at `rows + n * ROW_BYTES`, in the calling thread's own scratch memory.
//
// A shader module imports `env.memory` and the functions of assembly/texture that it needs, and exports
//
//   vertex(uniforms, rows, vectorCount): i32      fragment(uniforms, rows, vectorCount): i32
//
// which return 1 if a loop passed its budget, and otherwise 0. `uniforms` points to the program's uniform words, followed
// by the address of each sampler's texture. Every lane of the `vectorCount` vectors holds a usable input. When a program
// needs quads, a vector's lanes are the top left, top right, bottom left and bottom right pixel, as the picture is seen.

/** The limits, in 64 KiB pages, with which a shader imports `env.memory`. It is shared. */
export const MEMORY_MIN_PAGES = 1;
export const MEMORY_MAX_PAGES = 32768;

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
/** Fragment output: clamped, rounded and packed as RGBA8, red in the low byte. */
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

/** The rows from here to ROW_COUNT are the shader's own, for intermediate results and arrays. */
export const ROW_PRIVATE = ROW_GRADIENTS + 2 * MAX_GRADIENT_SLOTS;
export const ROW_COUNT = 1024;

// The offsets of the 32-bit integers of a texture that a shader may read.
export const TEXTURE_WIDTH = 0;
export const TEXTURE_HEIGHT = 4;
/** 1 if the texture has no mipmaps. */
export const TEXTURE_LEVELS = 8;
/** 1 if a lookup reads the nearest level, 0 if it blends two. */
export const TEXTURE_MIPMAP_NEAREST = 40;

/** A texture call for more vectors than this is for the whole batch, and its operands stay as they are until the shader ends. */
export const MAX_UNBATCHED_VECTORS = 2;

// The texture functions. `texture` is a texture's address and `count` a number of vectors. Every other argument is the
// address of `count` consecutive vectors; `rgba` is that of the first of four such outputs, ROW_BYTES apart. Any bit
// pattern is a safe input. They are the IR's operations of the same names:
//
//   textureLevel(texture, dudx, dvdx, dudy, dvdy, bias, level, count)     `bias` is 0 for none
//   sampleColor(texture, u, v, face, level, rgba, count)                  `face` is 0 unless the texture is a cube
//   sampleShadow(texture, u, v, face, reference, lit, count)
//   fetchTexel(texture, x, y, level, rgba, count)
