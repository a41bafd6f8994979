// Paints out what is in front of a layer of glass with the blurred colours around it. Otherwise, bent rays would show it.

uniform highp sampler2D depths;
uniform highp sampler2D layer;
uniform sampler2D blurredColors;
uniform vec2 texelSize;

in vec2 corner;
out vec4 color;

void main() {
  vec2 at = corner * 0.5 + 0.5;
  float glass = textureLod(layer, at, 0.0).r;
  if (glass == 1.0) discard;
  // A pixel on an edge has the colours of both sides, and the depth of one.
  vec2 across = vec2(texelSize.x, 0.0);
  vec2 up = vec2(0.0, texelSize.y);
  float nearest = min(textureLod(depths, at - across, 0.0).r, textureLod(depths, at + across, 0.0).r);
  nearest = min(nearest, min(textureLod(depths, at - up, 0.0).r, textureLod(depths, at + up, 0.0).r));
  if (min(nearest, textureLod(depths, at, 0.0).r) >= glass) discard;
  color = textureLod(blurredColors, at, 0.0);
}
