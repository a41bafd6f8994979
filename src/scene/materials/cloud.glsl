// Points without normals take their form from the depths around them on screen, which an earlier pass has drawn.

uniform highp sampler2D cloudDepths;
uniform mat4 unprojection; // from clip space to view space
uniform vec2 pixelSize; // in clip space

float cloudDepthAt(vec2 at) {
  vec4 point = unprojection * vec4(0.0, 0.0, textureLod(cloudDepths, at * 0.5 + 0.5, 0.0).r * 2.0 - 1.0, 1.0);
  return point.z / point.w;
}

// The normal of the plane that best fits a ring of neighbours, and in w the share of light that they leave it.
vec4 cloudForm(vec4 clip, float pointSize) {
  const int NEIGHBOURS = 8;
  vec2 at = clip.xy / clip.w;
  vec2 ring = pixelSize * (1.5 * pointSize + 1.0);
  float radius = ring.y * clip.w * unprojection[1][1];
  float own = (unprojection * clip).z;

  vec2 slope = vec2(0.0);
  vec2 middle = vec2(0.0);
  float level = 0.0;
  float weights = 0.05;
  float hidden = 0.0;
  for (int index = 0; index < NEIGHBOURS; index++) {
    float angle = 6.2831853 * float(index) / float(NEIGHBOURS);
    vec2 way = vec2(cos(angle), sin(angle));
    float rise = clamp((cloudDepthAt(at + way * ring) - own) / radius, -100.0, 100.0);
    // A neighbour far in front or behind is of another surface.
    float weight = 1.0 / (1.0 + pow(rise * 0.4, 4.0));
    slope += way * (rise * weight);
    middle += way * weight;
    level += rise * weight;
    weights += weight;
    hidden += clamp(rise * 0.25 - 0.25, 0.0, 1.0);
  }
  slope = 2.0 * (slope - middle * level / (weights + 2.0)) / weights;
  // With neighbours in front on one side, it is behind an edge. With them on all sides, it only shows through a gap.
  hidden /= float(NEIGHBOURS);
  return vec4(-slope, 1.0, 1.0 - 2.6 * hidden * (1.0 - hidden) * (1.0 - hidden * hidden));
}
