// The scene's lights, in view space: first the directional ones, then the point lights, then the spots.

uniform vec3 ambientLight;

float mappedOcclusion;

// Finds what blocks the light at this fragment, for the two functions below. `mapped` is from its occlusion map, or 1.
void lookAround(vec3 normal, vec3 toEye, float roughness, float mapped) {
  mappedOcclusion = mapped;
}

// The light that falls on a matte surface from all around.
vec3 lightAround(vec3 normal) {
#ifdef ENVIRONMENT
  return (ambientLight + environmentIrradiance(normal)) * mappedOcclusion;
#else
  return ambientLight * mappedOcclusion;
#endif
}

// The mean of the light from all around in GGX's lobe.
vec3 lightMirrored(vec3 normal, vec3 toEye, float roughness) {
#ifdef ENVIRONMENT
  // The map holds lobes that are seen head-on. From a slant, a rough surface's leans from the mirror direction towards
  // the normal, and a smoother one's is narrower. Both are fits to the true lobe.
  float lean = smoothstep(0.35, 0.92, roughness);
  float narrowing = (1.0 - lean) * clamp(0.4 - 0.5 * dot(normal, toEye), 0.0, 0.4);
  vec3 lobe = mix(reflect(-toEye, normal), normal, lean);
  return (ambientLight + environmentLight(lobe, roughness - roughness * narrowing)) * mappedOcclusion;
#else
  return ambientLight * mappedOcclusion;
#endif
}

#if LIGHTS > 0
uniform vec3 lightColors[LIGHTS];
uniform vec3 lightAxes[LIGHTS]; // against the way that the light shines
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
  light *= shadowOn(index);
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
