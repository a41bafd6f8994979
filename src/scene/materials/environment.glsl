// Light from an environment, as environment/prefilter.ts prepares it.

uniform samplerCube environmentMap; // each level is blurred for a greater roughness
uniform float environmentScale;
uniform mat3 viewToEnvironment;
uniform samplerCube irradianceMap; // the light on a matte surface, by its normal
uniform float irradianceScale;

vec3 toEnvironment(vec3 direction) {
#ifdef ENVIRONMENT_TURNED
  return viewToEnvironment * direction;
#else
  return direction;
#endif
}

// The inverse of encodeLight() in environment/prefilter.ts.
vec3 decodeLight(vec3 texel) {
  vec3 compressed = texel * texel;
  return environmentScale * compressed / (1.0 + 1.0 / BRIGHTEST_TEXEL - compressed);
}

vec3 environmentLight(vec3 direction, float roughness) {
  float level = roughness * (8.5 - 3.5 * roughness) - FIRST_LEVEL;
  return decodeLight(textureLod(environmentMap, toEnvironment(direction), level).rgb);
}

vec3 environmentIrradiance(vec3 normal) {
  return irradianceScale * textureLod(irradianceMap, toEnvironment(normal), 0.0).rgb;
}
