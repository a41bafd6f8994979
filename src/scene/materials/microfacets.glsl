// GGX microfacets with height-correlated Smith visibility and Schlick's Fresnel term, as glTF has them. A light's unit
// is π lux, so every BRDF here is given times π.

// A perfect mirror would show a punctual light in no pixel at all.
const float LEAST_ROUGHNESS = 0.06;

float fifthPower(float x) {
  float square = x * x;
  return square * square * x;
}

float strongestChannel(vec3 color) {
  return max(color.r, max(color.g, color.b));
}

// Kept above 0: a normal map or a smoothed normal may turn a visible surface away from the eye.
float facingOf(vec3 normal, vec3 toEye) {
  return clamp(dot(normal, toEye), 1e-3, 1.0);
}

// Of even light from all around: x is the share that one bounce off white microfacets returns, and y the part of that
// which Fresnel's grazing term weighs. These are least-squares fits to the two integrals, in place of a lookup table.
// Each corrects a mirror's value by how far the facets' slopes hide one another from the eye.
vec2 microfacetAlbedo(float roughness, float facingEye) {
  const mat3 LOST = mat3(0.359, 1.671, -1.274, -0.327, -2.022, 1.731, -0.675, 2.544, -0.921);
  const mat3 GRAZING = mat3(0.767, -1.201, -0.038, -3.492, 4.234, 0.433, 0.441, -1.313, -0.825);
  float alpha = roughness * roughness;
  float hidden = alpha / (alpha + facingEye);
  float lost = hidden * dot(vec3(1.0, alpha, alpha * alpha) * LOST, vec3(1.0, hidden, facingEye));
  float slant = 1.0 - facingEye;
  vec3 slants = vec3(slant * slant, slant * slant * slant, fifthPower(slant));
  float grazing = slants.z + dot(vec3(hidden * hidden, hidden * hidden * hidden, roughness) * GRAZING, slants);
  return vec2(1.0 - max(lost, 0.0), max(grazing, 0.0));
}

// The facets that mirror a light to the eye.
struct Halfway {
  vec3 normal;
  float cosine; // with the light, and so with the eye
};

Halfway halfwayOf(vec3 toLight, vec3 toEye) {
  float halfLengthSquared = max(1.0 + dot(toLight, toEye), 1e-6);
  float normalizer = inversesqrt(2.0 * halfLengthSquared);
  return Halfway((toLight + toEye) * normalizer, halfLengthSquared * normalizer);
}

// What white microfacets send to the eye from a light of 1, with the cosine at the light.
float highlightOf(vec3 normal, vec3 toLight, vec3 toEye, Halfway halfway, float roughness) {
  float alpha = max(roughness, LEAST_ROUGHNESS) * max(roughness, LEAST_ROUGHNESS);
  float alphaSquared = alpha * alpha;
  float facing = max(dot(normal, toLight), 0.0);
  float facingEye = facingOf(normal, toEye);
  float alignment = clamp(dot(normal, halfway.normal), 0.0, 1.0);
  float spread = 1.0 - alignment * alignment + alignment * alignment * alphaSquared;
  float masking = facing * sqrt(mix(facingEye * facingEye, 1.0, alphaSquared)) +
    facingEye * sqrt(mix(facing * facing, 1.0, alphaSquared));
  return 0.5 * alphaSquared * facing / (spread * spread * masking);
}
