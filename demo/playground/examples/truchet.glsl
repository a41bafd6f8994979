#version 300 es
// Each tile holds two arcs, and an integer hash decides which way they turn.
precision highp float;

uniform vec3 iResolution;
uniform float iTime;
out vec4 color;

bool flipped(ivec2 tile) {
  uint bits = uint(tile.x) * 2654435761u ^ uint(tile.y) * 40503u;
  bits = (bits ^ bits >> 15) * 2654435761u;
  return bits >> 31 == 1u;
}

void main() {
  vec2 at = 6.0 * gl_FragCoord.xy / iResolution.y + 0.25 * iTime;
  vec2 inTile = fract(at);
  if (flipped(ivec2(at))) inTile.x = 1.0 - inTile.x;

  float toCorner = min(length(inTile), length(1.0 - inTile));
  float toArc = abs(toCorner - 0.5);
  float pixel = 6.0 / iResolution.y;
  float tube = 1.0 - smoothstep(-pixel, pixel, toArc - 0.1);
  vec3 neon = 0.6 + 0.4 * cos(0.4 * (at.x + at.y) - iTime + vec3(0, 2, 4));
  vec3 glow = 0.5 * neon * exp(-9.0 * toArc) + vec3(0.02, 0.03, 0.06);
  color = vec4(mix(glow, neon * (1.2 - 40.0 * toArc * toArc), tube), 1.0);
}
