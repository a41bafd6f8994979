// Procedural, seeded workloads as plain data in WebGL2 terms. No dependencies; runs in Node and browsers.
//
//   workload = { width, height, samples: 1 | 4, stencil?: true, clearColor: [r, g, b, a], draws: [draw] }
//   draw     = { vertex, fragment,            GLSL ES 3.00 source
//                mode: 'triangles',
//                attributes: { name: { data: Float32Array, size } },
//                indices?: Uint32Array,
//                uniforms: { name: number[] },  matrices are column-major
//                textures: { name: texture },
//                depthTest, depthWrite,       depth is cleared to 1 and compared with LESS, unless 'less-equal'
//                stencil?: { compare: 'always' | 'equal', reference, pass: 'keep' | 'replace' },  cleared to 0
//                colorMask?: [r, g, b, a],
//                rewrites?: attributes,       values to put in its attributes first
//                target?: texture,            what to draw into, which has no depth
//                cull: 'none' | 'back',       counter-clockwise is the front
//                blend: 'none' | 'alpha' }    SRC_ALPHA, ONE_MINUS_SRC_ALPHA; alpha: ONE, ONE_MINUS_SRC_ALPHA
//   texture  = { width, height, data: Uint8Array (RGBA, first row is t = 0),
//                filter: 'nearest' | 'bilinear' | 'trilinear', wrap: 'repeat' | 'clamp' }
//              A target has format: 'rgba16f' and no data.
//
// Mipmaps are the renderer's to generate. No sRGB conversion, no dithering. Draws that share an array or a
// texture hold the same object. A seed moves geometry, camera and texels but keeps the load alike.

import { blend } from './blend.js';
import { bloom } from './bloom.js';
import { dense } from './dense.js';
import { dissolve } from './dissolve.js';
import { draws } from './draws.js';
import { fan } from './fan.js';
import { fill, fillLessEqual } from './fill.js';
import { foliage } from './foliage.js';
import { glyphs } from './glyphs.js';
import { masks } from './masks.js';
import { model, modelMsaa } from './model.js';
import { parallax } from './parallax.js';
import { pbr } from './pbr.js';
import { programs } from './programs.js';
import { shader } from './shader.js';
import { slivers } from './slivers.js';
import { sprites, streamed } from './streams.js';
import { textured } from './textured.js';

/** The common loads, by which the headline speed is stated. */
export const yardstick = { fill, textured, model, 'model-msaa': modelMsaa, dense, draws, blend, shader };

/** Loads of other kinds, which show whether that speed is general. */
export const general = { foliage, dissolve, parallax, programs, slivers, fan, pbr };

/** What WebGL libraries do all the time. */
export const habits = { 'less-equal': fillLessEqual, sprites, streamed, glyphs, masks, bloom };

export const groups = { yardstick, general, habits };

/** Every builder by name: workloads[name]({ seed }). */
export const workloads = { ...yardstick, ...general, ...habits };
