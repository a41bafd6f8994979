// glTF's BRDF: Lambert's diffuse term under a GGX microfacet layer, with height-correlated Smith visibility and
// Schlick's Fresnel term. A light's unit is π lux, which cancels the 1/π of both terms.

uniform vec3 specularFactor; // what a non-metal reflects head-on
uniform float grazingFactor; // and edge-on
uniform float strongestSpecular; // of specularFactor's channels: it dims all of the diffuse colour, so as not to tint it
uniform float metallicFactor;
uniform float roughnessFactor;
uniform float occlusionStrength;
uniform sampler2D finishMap; // metallic-roughness or specular-glossiness
uniform sampler2D occlusionMap;
uniform float transmissionFactor;
uniform sampler2D transmissionMap;

// A perfect mirror would show a punctual light in no pixel at all.
const float LEAST_ROUGHNESS = 0.06;

struct Finish {
  vec3 diffuse;
  vec3 headOn;
  float grazing;
  float roughness;
  float occlusion;
};

Finish finishOf(vec3 color) {
#ifdef FINISH_MAP
  vec4 texel = texture(finishMap, mapUv[FINISH_MAP]);
#else
  vec4 texel = vec4(1.0);
#endif
#if defined(OCCLUSION_MAP)
  float occlusion = mix(1.0, texture(occlusionMap, mapUv[OCCLUSION_MAP]).r, occlusionStrength);
#elif defined(OCCLUSION_IN_FINISH_MAP)
  float occlusion = mix(1.0, texel.r, occlusionStrength);
#else
  float occlusion = 1.0;
#endif

#ifdef GLOSSINESS
  vec3 headOn = specularFactor * texel.rgb;
  float roughness = 1.0 - (1.0 - roughnessFactor) * texel.a;
  return Finish(color * (1.0 - max(headOn.r, max(headOn.g, headOn.b))), headOn, 1.0, roughness, occlusion);
#else
  float metallic = metallicFactor * texel.b;
  vec3 headOn = mix(specularFactor, color, metallic);
  return Finish(color * (1.0 - metallic), headOn, mix(grazingFactor, 1.0, metallic), roughnessFactor * texel.g, occlusion);
#endif
}

float fifthPower(float x) {
  float square = x * x;
  return square * square * x;
}

// Of even light from all around: x is the share that one bounce off white microfacets returns, and y the part of that
// which Fresnel's grazing term weighs. These are least-squares fits to the two integrals, in place of a lookup table.
vec2 microfacetAlbedo(float roughness, float facingEye) {
  const mat3 LOST = mat3(-1.116, 4.073, -2.258, 2.486, -5.537, 2.784, 1.299, -4.755, 3.066);
  const mat3 GRAZING = mat3(-0.001, -0.019, 0.022, 0.002, 0.179, -0.194, 1.192, -2.713, 1.585);
  vec3 slant = vec3(1.0, 1.0 - facingEye, fifthPower(1.0 - facingEye));
  vec3 powers = vec3(1.0, roughness, roughness * roughness);
  return vec2(min(1.0 - powers.z * dot(powers, LOST * slant), 1.0), max(dot(powers, GRAZING * slant), 0.0));
}

vec3 shade(vec3 color, vec3 normal) {
  Finish finish = finishOf(color);
  vec3 toEye = directionToEye();
  float eyeCosine = dot(normal, toEye);
  float facingEye = clamp(eyeCosine, 1e-3, 1.0);
  vec2 albedo = microfacetAlbedo(finish.roughness, facingEye);
  // Light that bounces between microfacets comes out too. Without it, rough metals are too dark.
  vec3 bounces = 1.0 + finish.headOn * (1.0 / albedo.x - 1.0);

  vec3 reflected = (finish.headOn * (albedo.x - albedo.y) + finish.grazing * albedo.y) * bounces;
  lookAround(normal, toEye, finish.roughness, finish.occlusion);
  vec3 mirrored = lightMirrored(normal, toEye, finish.roughness);
#ifdef GLOSSINESS
  float entering = 1.0;
#else
  float entering = 1.0 - strongestSpecular * (albedo.x - albedo.y) - grazingFactor * albedo.y;
#endif
#ifdef TRANSMISSION
  float transmission = transmissionFactor;
#ifdef TRANSMISSION_MAP
  transmission *= texture(transmissionMap, mapUv[TRANSMISSION_MAP]).r;
#endif
  transmit(finish.diffuse * transmission * entering, normal, toEye, finish.roughness);
  finish.diffuse *= 1.0 - transmission;
#endif
  vec3 total = finish.diffuse * entering * lightAround(normal) + reflected * mirrored;

#if LIGHTS > 0
  float roughness = max(finish.roughness, LEAST_ROUGHNESS);
  float alphaSquared = roughness * roughness * roughness * roughness;
  float eyeMasking = sqrt(mix(facingEye * facingEye, 1.0, alphaSquared));
  for (int index = 0; index < LIGHTS; index++) {
    vec3 toLight;
    vec3 light = incomingLight(index, toLight);
    float lightCosine = dot(normal, toLight);
    float facing = max(lightCosine, 0.0);
    // The halfway vector is (toLight + toEye) over its length, and only its cosines are needed.
    float halfLengthSquared = max(1.0 + dot(toLight, toEye), 1e-6);
    float normalizer = inversesqrt(2.0 * halfLengthSquared);
    float alignment = clamp((lightCosine + eyeCosine) * normalizer, 0.0, 1.0);
    float fresnel = fifthPower(1.0 - halfLengthSquared * normalizer);

    float spread = 1.0 - alignment * alignment + alignment * alignment * alphaSquared;
    float masking = facing * eyeMasking + facingEye * sqrt(mix(facing * facing, 1.0, alphaSquared));
    float highlight = 0.5 * alphaSquared / (spread * spread * masking);
#ifndef GLOSSINESS
    entering = 1.0 - mix(strongestSpecular, grazingFactor, fresnel);
#endif
    vec3 specular = mix(finish.headOn, vec3(finish.grazing), fresnel) * bounces * highlight;
    total += light * facing * (finish.diffuse * entering + specular);
  }
#endif
  return total;
}
