// How much of a light reaches the fragment, by its shadow map. The point that is looked up is first moved off the
// surface by about the filter's reach, so that a surface does not shadow itself.

precision highp sampler2DShadow;
precision highp samplerCubeShadow;

uniform float shadowTexel; // 1 over the width of a map

// fit.x is the distance to move at a depth of 1. In a directional light's map, all depths count as 1.
// Unless fit.y is 0, the map holds fit.y * depth.
float flatShadow(sampler2DShadow map, mat4 viewToMap, vec3 fit, vec3 normal) {
  float depth = (viewToMap * vec4(viewPosition, 1.0)).w;
  vec4 projected = viewToMap * vec4(viewPosition + normal * (fit.x * depth), 1.0);
  vec3 at = projected.xyz * (1.0 / projected.w);
  if (fit.y > 0.0) at.z = fit.y * projected.w;
  // Four bilinear comparisons on a turned square, which hides the map's own grid.
  vec2 tap = vec2(1.1, 0.45) * shadowTexel;
  float lit = texture(map, at + vec3(tap.x, tap.y, 0.0)) + texture(map, at + vec3(-tap.y, tap.x, 0.0)) +
    texture(map, at - vec3(tap.x, tap.y, 0.0)) + texture(map, at - vec3(-tap.y, tap.x, 0.0));
  return 0.25 * lit;
}

float largestOf(vec3 v) {
  return max(max(abs(v.x), abs(v.y)), abs(v.z));
}

// fit.y + fit.z / depth is what the map holds for a depth; or fit.y * depth, if fit.z is 0.
float cubeShadow(samplerCubeShadow map, mat4 viewToMap, vec3 fit, vec3 normal) {
  float reach = fit.x * largestOf((viewToMap * vec4(viewPosition, 1.0)).xyz);
  vec3 offset = (viewToMap * vec4(viewPosition + normal * reach, 1.0)).xyz;
  float depth = largestOf(offset);
  vec4 at = vec4(offset, min(fit.z == 0.0 ? fit.y * depth : fit.y + fit.z / depth, 1.0));
  vec3 tap = vec3(0.3, -0.3, 0.0) * reach;
  return 0.25 * (texture(map, at + tap.xxxz) + texture(map, at + tap.xyyz) + texture(map, at + tap.yxyz) + texture(map, at + tap.yyxz));
}

// SHADOWS(EACH) expands to EACH(light, function, sampler type) for every light that has a map.
#define DECLARE_SHADOW(light, lookUp, Sampler) \
  uniform Sampler shadowMap##light; \
  uniform mat4 shadowMatrix##light; \
  uniform vec3 shadowFit##light;
SHADOWS(DECLARE_SHADOW)

float shadowOn(int index, vec3 toLight) {
  vec3 normal = normalize(plainNormal());
#if defined(TRANSMISSION) || defined(DIFFUSE_TRANSMISSION)
  // Light from behind comes through, unless something else is in its way.
  normal *= sign(dot(normal, toLight));
#endif
#define LOOK_UP_SHADOW(light, lookUp, Sampler) \
  if (index == light) return lookUp(shadowMap##light, shadowMatrix##light, shadowFit##light, normal);
  SHADOWS(LOOK_UP_SHADOW)
  return 1.0;
}
