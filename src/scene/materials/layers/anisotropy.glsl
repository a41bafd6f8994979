// KHR_materials_anisotropy: microfacets that are rougher along one direction of the surface than across it.

uniform float anisotropyFactor;
uniform mat2 anisotropyRotation;
uniform sampler2D anisotropyMap;
uniform mat2 anisotropyMapTurn;

const int STRETCH_TAPS = 16;

// GGX's α along the direction and across it.
vec2 alphasOf(float roughness) {
  float strength = anisotropyFactor * ANISOTROPY_TEXEL.b;
  return vec2(mix(roughness * roughness, 1.0, strength * strength), roughness * roughness);
}

// Its columns are the direction, the one across it, and the normal.
mat3 stretchFrame(vec3 normal) {
#ifdef ANISOTROPY_MAP
  vec2 direction = anisotropyMapTurn * (anisotropyRotation * (ANISOTROPY_TEXEL.rg * 2.0 - 1.0));
#else
  vec2 direction = anisotropyRotation[0];
#endif
  // The small term saves a texel without a direction from NaN.
  vec3 across = normalize(cross(normal, alongSurface(direction)) + vec3(1e-12));
  return mat3(cross(across, normal), across, normal);
}

// That of even microfacets which lose as much light.
float meanRoughness(float roughness) {
  vec2 alphas = alphasOf(roughness);
  return sqrt(sqrt(0.5 * dot(alphas, alphas)));
}

float stretchedHighlightOf(vec3 normal, vec3 toLight, vec3 toEye, Halfway halfway, float roughness) {
  mat3 frame = stretchFrame(normal);
  vec3 stretch = vec3(alphasOf(max(roughness, LEAST_ROUGHNESS)), 1.0);
  float facing = max(dot(normal, toLight), 0.0);
  vec3 facet = (halfway.normal * frame) / stretch;
  float spread = max(dot(facet, facet), 1e-6);
  float masking = facing * length((toEye * frame) * stretch) + facingOf(normal, toEye) * length((toLight * frame) * stretch);
  return 0.5 * facing / (stretch.x * stretch.y * spread * spread * max(masking, 1e-6));
}

// The extra roughness is that of grooves. Stretched to an α of 1, their slopes are those of a half cylinder, so taps that
// are spread evenly over its width, as the eye sees it, sample the visible facets (Heitz, "Sampling the GGX
// Distribution of Visible Normals"). Each tap is blurred by the roughness across the grooves.
vec3 stretchedLightMirrored(vec3 normal, vec3 toEye, float roughness) {
  vec3 along = stretchFrame(normal)[0];
  vec2 alphas = alphasOf(roughness);
  float extra = sqrt(max(alphas.x * alphas.x - alphas.y * alphas.y, 0.0));
  vec2 eye = normalize(vec2(extra * dot(toEye, along), facingOf(normal, toEye)));
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < STRETCH_TAPS; tap++) {
    float offset = mix(-eye.y, 1.0, (float(tap) + 0.5) / float(STRETCH_TAPS)) * (eye.x < 0.0 ? -1.0 : 1.0);
    vec2 onCylinder = offset * vec2(-eye.y, eye.x) + sqrt(1.0 - offset * offset) * eye;
    vec3 facet = normalize(extra * onCylinder.x * along + onCylinder.y * normal);
    // A tap that was sharper than the gaps beside it would show as a copy. They widen towards the steepest facets.
    float gap = extra / (float(STRETCH_TAPS) * max(onCylinder.y, 0.25));
    float blur = min(sqrt(length(vec2(alphas.y, gap))), 1.0);
    // Smith's G1: the share of the mirrored light that other grooves do not block.
    vec3 toLight = reflect(-toEye, facet);
    float facing = max(dot(normal, toLight), 1e-3);
    float weight = facing / (facing + length(vec2(extra * dot(toLight, along), facing)));
    sum += weight * vec4(lightMirrored(facet, toEye, blur), 1.0);
  }
  return sum.rgb / sum.a;
}
