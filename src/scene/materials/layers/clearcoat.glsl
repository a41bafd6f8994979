// KHR_materials_clearcoat: colourless microfacets over everything else.

uniform float clearcoatFactor;
uniform float clearcoatRoughness;
uniform float clearcoatNormalScale;
uniform sampler2D clearcoatMap;
uniform sampler2D clearcoatRoughnessMap;
uniform sampler2D clearcoatNormalMap;
uniform mat2 clearcoatNormalMapTurn;

const float COAT_HEAD_ON = 0.04; // at an index of refraction of 1.5

struct Coat {
  vec3 normal;
  float cover;
  float roughness;
  float through; // the share of the light that it does not reflect
};

Coat coatOf(vec3 toEye) {
  vec3 normal = normalize(plainNormal());
#ifdef CLEARCOAT_NORMAL_MAP
  vec3 mapped = CLEARCOAT_NORMAL_TEXEL.xyz * 2.0 - 1.0;
  normal = normalize(alongSurface(clearcoatNormalMapTurn * mapped.xy) * clearcoatNormalScale * side() + mapped.z * normal);
#endif
  float cover = clearcoatFactor * CLEARCOAT_TEXEL.r;
  float roughness = clearcoatRoughness * CLEARCOAT_ROUGHNESS_TEXEL.g;
  vec2 albedo = microfacetAlbedo(roughness, facingOf(normal, toEye));
  return Coat(normal, cover, roughness, 1.0 - cover * mix(albedo.y, albedo.x, COAT_HEAD_ON));
}

vec3 coatLitAround(Coat coat, vec3 toEye) {
  return (1.0 - coat.through) * lightMirrored(coat.normal, toEye, coat.roughness);
}

float coatLitBy(vec3 toLight, Halfway halfway, Coat coat, vec3 toEye) {
  float fresnel = mix(COAT_HEAD_ON, 1.0, fifthPower(1.0 - halfway.cosine));
  return coat.cover * fresnel * highlightOf(coat.normal, toLight, toEye, halfway, coat.roughness);
}

// The coat lies over the emission too, all of which is added to what shade() returns.
vec3 emissionKeptIn(Coat coat) {
#if defined(EMISSIVE_MAP)
  return (1.0 - coat.through) * emissiveFactor * texture(emissiveMap, mapUv[EMISSIVE_MAP]).rgb;
#elif defined(EMISSIVE)
  return (1.0 - coat.through) * emissiveFactor;
#else
  return vec3(0.0);
#endif
}
