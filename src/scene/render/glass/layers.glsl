// Tells which layer of glass a fragment belongs to, from the depths that were peeled at each pixel's centre. The macro
// IN_LAYER names the test that a pass uses. A layer's depth is 1 where the pixel has no such layer.

uniform highp sampler2D firstLayer;
uniform highp sampler2D nearerLayer;
uniform highp sampler2D fartherLayer;
uniform bool isNearest; // there is no nearer layer
uniform bool isFarthest;
uniform mat4 projection;

// What rounding may put between two drawings of one surface.
const float SAME_DEPTH = 1.0 / 1048576.0;
// At an edge, a triangle's depth is extrapolated to the pixel's centre, and strays from its neighbour's by at most this
// many times the distance between two fragments.
const float MOST_STRAY = 8.0;

float depthIn(highp sampler2D layer) {
  return texelFetch(layer, ivec2(gl_FragCoord.xy), 0).r;
}

// x and y from 0 to 1 across the picture, and z as the depth buffer has it.
vec3 toWindow(vec3 point) {
  vec4 clip = projection * vec4(point, 1.0);
  return clip.xyz / clip.w * 0.5 + 0.5;
}

// For peeling, which has one sample.
bool isBehindLayer() {
  return gl_FragCoord.z > depthIn(nearerLayer) + SAME_DEPTH;
}

// For far walls. A body that other glass hides in part lies in two layers, and its rays cross from one to the other.
bool isBehindLayerOrLast() {
  float own = depthIn(fartherLayer);
  float nearer = depthIn(nearerLayer);
  return gl_FragCoord.z > SAME_DEPTH + (own < 1.0 ? own : nearer < 1.0 ? nearer : 0.0);
}

// For glass, which is drawn with the layer that it is nearest to.
bool isClearOfLayer() {
  float spacing = length(fwidth(viewPosition));
  float stray = toWindow(viewPosition - vec3(0.0, 0.0, MOST_STRAY * spacing)).z - gl_FragCoord.z;
  float nearer = depthIn(nearerLayer);
  return gl_FragCoord.z > nearer + max(min(0.5 * (depthIn(fartherLayer) - nearer), stray), SAME_DEPTH);
}

// For blended surfaces. Beside the glass they go first, since a ray may be bent towards them.
bool isBetweenLayers() {
  if (depthIn(firstLayer) == 1.0) return isFarthest;
  float depth = gl_FragCoord.z + SAME_DEPTH;
  return (isNearest || depth > depthIn(nearerLayer)) && (isFarthest || depth <= depthIn(fartherLayer));
}
