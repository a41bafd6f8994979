// How many layers of sorted draws a back end keeps. The kernel imports this file too.
//
// Where they run out, each sample that has more than KEPT_LAYERS merges neighbours in depth, as long as together they give
// at most MERGED_SHARE of what the sample shows. That is exact by itself. Only a later fragment that belongs between two
// merged ones is misplaced, and by little, whatever the order of drawing. Compare Salvi's Adaptive Transparency (2011).

/** Fragments for each pixel, or in the kernel with one sample, for each 2×2 quad. */
export const MAX_LAYERS = 128;
/** Four samples with this many still leave room. */
export const KEPT_LAYERS = 24;
/** Any two neighbours that are left give more than this, so fewer than KEPT_LAYERS are. */
export const MERGED_SHARE = 0.09;

/**
 * Two triangles in one plane differ in depth by what it changes over a subpixel, since their vertices are snapped, and by
 * this for rounding. A fragment that is so near to an earlier one takes its depth, and so is blended after it.
 */
export const DEPTH_ROUNDING = 2.4e-7;
