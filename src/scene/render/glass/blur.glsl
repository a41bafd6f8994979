// A small, blurred copy of the colours and depths behind a layer of glass. What is in front of the layer is left out.

uniform sampler2D colors;
uniform highp sampler2D depths;
uniform highp sampler2D layer;
uniform vec2 texelSize; // of the small copy

in vec2 corner;
layout(location = 0) out vec4 color;
layout(location = 1) out float depth;

void main() {
  const int TAPS = 4;
  vec2 size = vec2(textureSize(colors, 0));
  float count = 0.0;
  color = vec4(0.0);
  depth = 0.0;
  // Where all is hidden, it looks farther afield.
  for (float width = 2.0; width < 64.0 && count == 0.0; width *= 3.0) {
    for (int index = 0; index < TAPS * TAPS; index++) {
      vec2 offset = (vec2(index % TAPS, index / TAPS) + 0.5) / float(TAPS) - 0.5;
      // At a pixel's centre, so that no colour comes from its neighbours.
      vec2 at = (floor((corner * 0.5 + 0.5 + width * offset * texelSize) * size) + 0.5) / size;
      float own = textureLod(depths, at, 0.0).r;
      float glass = textureLod(layer, at, 0.0).r;
      if (own < glass && glass < 1.0) continue;
      color += textureLod(colors, at, 0.0);
      depth += own;
      count++;
    }
  }
  color /= max(count, 1.0);
  depth = count > 0.0 ? depth / count : 1.0;
}
