// Light from an environment, as environment/prefilter.ts prepares it.

uniform samplerCube environmentMap; // each level is blurred for a greater roughness
uniform float environmentScale;
uniform mat3 viewToEnvironment;
// The light on a matte surface is a quadratic in its normal: spherical harmonics of the first three bands.
uniform mat3 irradianceLinear;
uniform mat3 irradianceSquares;
uniform mat3 irradianceProducts;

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
  return decodeLight(textureLod(environmentMap, toEnvironment(direction), roughness * ROUGHEST_LEVEL).rgb);
}

vec3 environmentIrradiance(vec3 normal) {
  vec3 n = toEnvironment(normal);
  return max(irradianceLinear * n + irradianceSquares * (n * n) + irradianceProducts * (n * n.yzx), 0.0);
}
