// The surface under all layers, from its factors and maps. A macro such as FINISH_TEXEL reads that map, or is white.

uniform vec3 specularFactor; // what a non-metal reflects head-on, before the intensity
uniform float specularIntensity;
uniform float metallicFactor;
uniform float roughnessFactor;
uniform float occlusionStrength;
uniform sampler2D finishMap; // metallic-roughness or specular-glossiness
uniform sampler2D occlusionMap;
uniform sampler2D roughnessMap;
uniform sampler2D metallicMap;
uniform sampler2D specularIntensityMap;
uniform sampler2D specularColorMap;

struct Finish {
  vec3 diffuse;
  vec3 headOn; // Fresnel's term, head-on
  float grazing; // and edge-on
  // The same two for the non-metal alone, which keep light from the diffuse colour. The strongest channel counts for
  // all, so as not to tint it.
  vec2 dielectric;
  float metallic;
  float roughness;
  float occlusion;
};

Finish finishOf(vec3 color) {
  vec4 texel = FINISH_TEXEL;
#ifdef OCCLUSION_MAP
  float occlusion = mix(1.0, OCCLUSION_TEXEL.r, occlusionStrength);
#else
  float occlusion = 1.0;
#endif

#ifdef GLOSSINESS
  vec3 headOn = specularFactor * texel.rgb;
  float roughness = 1.0 - (1.0 - roughnessFactor) * texel.a;
  return Finish(color * (1.0 - strongestChannel(headOn)), headOn, 1.0, vec2(0.0), 0.0, roughness, occlusion);
#else
  float metallic = metallicFactor * texel.b * METALLIC_TEXEL.b;
  float intensity = specularIntensity * SPECULAR_INTENSITY_TEXEL.a;
  vec3 headOn = min(specularFactor * SPECULAR_COLOR_TEXEL.rgb, 1.0) * intensity;
  return Finish(
    color * (1.0 - metallic),
    mix(headOn, color, metallic),
    mix(intensity, 1.0, metallic),
    vec2(strongestChannel(headOn), intensity),
    metallic,
    roughnessFactor * texel.g * ROUGHNESS_TEXEL.g,
    occlusion
  );
#endif
}
