// How much of each pixel a stroke with round ends covers. Each instance is one stroke.

uniform float radius; // in pixels

#ifdef VERTEX
uniform vec2 pictureSize;
uniform float cellSize;
in vec2 corner; // along and across, each -1 or 1
in vec4 stroke; // both ends, in cells
out vec3 place; // in pixels: past the end, before the start, and to the side

void main() {
  vec2 run = (stroke.zw - stroke.xy) * cellSize;
  float span = length(run);
  vec2 along = span > 0.0 ? run / span : vec2(1.0, 0.0);
  vec2 offset = corner * (radius + 0.5) + vec2(corner.x > 0.0 ? span : 0.0, 0.0);
  place = vec3(offset.x - span, -offset.x, offset.y);
  vec2 pixel = stroke.xy * cellSize + offset.x * along + offset.y * vec2(-along.y, along.x);
  gl_Position = vec4(2.0 * pixel / pictureSize - 1.0, 0.0, 1.0);
}
#else
in vec3 place;
out vec4 coverage;

void main() {
  float away = length(vec2(max(max(place.x, place.y), 0.0), place.z));
  coverage = vec4(clamp(radius + 0.5 - away, 0.0, 2.0 * radius));
}
#endif
