// The scene's lights, in view space: first the directional ones, then the point lights, then the spots.

#if LIGHTS > 0
uniform vec3 lightColors[LIGHTS];
uniform vec3 lightAxes[LIGHTS]; // against the way that the light shines
#ifdef OCCLUSION
uniform float lightsShaded[LIGHTS]; // 1 for a key light that has no shadow map, and takes its shadow from occlusion
#endif
#if FIRST_POINT_LIGHT < LIGHTS
uniform vec4 lightPositions[LIGHTS]; // w is 1 over the square of the range
uniform vec2 lightCones[LIGHTS]; // scale and offset that map a cosine to 0 at the outer angle and 1 at the inner
#endif

// The light that reaches this fragment from one source. Once a loop over the lights is unrolled, no branch is left.
vec3 incomingLight(int index, out vec3 toLight) {
  vec3 light = lightColors[index];
  toLight = lightAxes[index];
#if FIRST_POINT_LIGHT < LIGHTS
  if (index >= FIRST_POINT_LIGHT) {
    vec3 offset = lightPositions[index].xyz - viewPosition;
    float distanceSquared = dot(offset, offset);
    float nearness = inversesqrt(distanceSquared);
    float spent = distanceSquared * lightPositions[index].w;
    toLight = offset * nearness;
    float share = nearness;
    if (index >= FIRST_SPOT_LIGHT) {
      share *= clamp(dot(toLight, lightAxes[index]) * lightCones[index].x + lightCones[index].y, 0.0, 1.0);
    }
    light *= share * share * max(1.0 - spent * spent, 0.0);
  }
#endif
#ifdef SHADOWS
  light *= shadowOn(index, toLight);
#endif
#ifdef OCCLUSION
  light *= mix(1.0, shadeHere.keys, lightsShaded[index]);
#endif
  return light;
}
#endif

vec3 directionToEye() {
#ifdef EYE_AT_ORIGIN
  return normalize(-viewPosition);
#else
  return vec3(0.0, 0.0, 1.0);
#endif
}
