// The 32-bit words that are kept of a shaded vertex.

import { VERTEX_OUTPUT } from '../../core/js-shader.js';

/** Screen positions are integers, with this many steps to a pixel and y up. */
export const PIXEL = 256;
export const HALF_PIXEL = PIXEL / 2;

/** A bit for each clipping plane that the vertex is outside, or UNUSABLE. If 0, the next four words are filled. */
export const OUTSIDE = 0;
export const SCREEN_X = 1;
export const SCREEN_Y = 2;
export const DEPTH = 3;
export const INVERSE_W = 4;

/** From here on, what the vertex shader wrote. */
export const OUTPUTS = 5;
export const POSITION = OUTPUTS + VERTEX_OUTPUT.position;
export const POINT_SIZE = OUTPUTS + VERTEX_OUTPUT.pointSize;
export const VARYINGS = OUTPUTS + VERTEX_OUTPUT.varying;

/** The position is not finite, or is the eye itself. No primitive that has this vertex is drawn. */
export const UNUSABLE = 1 << 6;
