// The light from all around, less what the scene blocks and with what it bounces.

uniform vec3 ambientLight;

// The shares that reach a fragment: of even light, the environment's, the key lights' and what a mirror shows.
struct Shade {
  float even;
  float sky;
  float keys;
  float mirror;
  vec3 fromBlockers;
};

Shade shadeAt(vec3 viewPosition, vec3 normal);

Shade shadeHere = Shade(1.0, 1.0, 1.0, 1.0, vec3(0.0));
float mappedOcclusion;

// Finds what blocks the light at this fragment, for the two functions below. `mapped` is from its occlusion map, or 1.
void lookAround(vec3 normal, vec3 toEye, float roughness, float mapped) {
  mappedOcclusion = mapped;
#if defined(OCCLUSION) && defined(FACES)
  shadeHere = shadeAt(viewPosition, normalize(plainNormal()));
  // The map knows of the same blockers, so it adds only what is darker still.
  mappedOcclusion = min((mapped + 0.01) / (shadeHere.even + 0.01), 1.0);
#endif
}

// The light that falls on a matte surface from all around.
vec3 lightAround(vec3 normal) {
  vec3 light = mix(shadeHere.fromBlockers, ambientLight, shadeHere.even);
#ifdef ENVIRONMENT
  light += environmentIrradiance(normal) * shadeHere.sky;
#endif
  return light * mappedOcclusion;
}

// The mean of the light from all around in GGX's lobe.
vec3 lightMirrored(vec3 normal, vec3 toEye, float roughness) {
  // The map holds lobes that are seen head-on. From a slant, a rough surface's leans from the mirror direction towards
  // the normal, and a smoother one's is narrower. Both are fits to the true lobe.
  float lean = smoothstep(0.35, 0.92, roughness);
  vec3 lobe = mix(reflect(-toEye, normal), normal, lean);
  float mirror = shadeHere.mirror;
#if defined(OCCLUSION) && (defined(NORMAL_MAP) || defined(CLEARCOAT_NORMAL_MAP))
  // A normal map can turn a reflection into the surface itself.
  float width = 0.05 + roughness * roughness;
  mirror *= smoothstep(-width, width, dot(lobe, normalize(plainNormal())));
#endif
  vec3 light = mix(shadeHere.fromBlockers, ambientLight, mix(mirror, shadeHere.even, lean));
#ifdef ENVIRONMENT
  float narrowing = (1.0 - lean) * clamp(0.4 - 0.5 * dot(normal, toEye), 0.0, 0.4);
  light += environmentLight(lobe, roughness - roughness * narrowing) * mix(mirror, shadeHere.sky, lean);
#endif
  return light * mappedOcclusion;
}

#ifdef OCCLUSION
// The same for the part of the lobe that Fresnel's grazing term weighs, which on a rough surface hugs the far horizon.
vec3 lightGrazing(vec3 normal, vec3 toEye, float roughness) {
  vec3 light = mix(shadeHere.fromBlockers, ambientLight, shadeHere.mirror);
#ifdef ENVIRONMENT
  float facing = dot(normal, toEye);
  float rise = mix(facing, 0.37, smoothstep(0.15, 0.5, roughness));
  vec3 away = (facing * normal - toEye) * sqrt((1.0 - rise * rise) / max(1.0 - facing * facing, 1e-4));
  float width = min(roughness * clamp(0.5 + 0.6 * facing, 0.0, 1.0), 0.3 + 0.15 * roughness);
  light += environmentLight(rise * normal + away, width) * shadeHere.mirror;
#endif
  return light * mappedOcclusion;
}
#endif
