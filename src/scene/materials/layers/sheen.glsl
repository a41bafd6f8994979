// KHR_materials_sheen: upright fibres, after Conty and Kulla, "Production Friendly Microfacet Sheen BRDF".

uniform vec3 sheenColor;
uniform float sheenRoughness;
uniform sampler2D sheenColorMap;
uniform sampler2D sheenRoughnessMap;

// Smoother fibres shine in a rim that is thinner than a pixel.
const float LEAST_SHEEN_ROUGHNESS = 0.07;

struct Sheen {
  vec3 color;
  float roughness;
  float albedo; // of white fibres, in even light from all around
  float through; // the share of the light that reaches the base
};

Sheen sheenOf(float facingEye) {
  // A least-squares fit to the logarithm of the integral.
  const mat3 ALBEDO = mat3(-0.909, 0.12, 0.808, 0.098, 0.296, -1.045, 0.717, -1.913, 0.072);
  vec3 color = sheenColor * SHEEN_COLOR_TEXEL.rgb;
  float roughness = max(sheenRoughness * SHEEN_ROUGHNESS_TEXEL.a, LEAST_SHEEN_ROUGHNESS);
  float albedo = exp(min(dot(vec3(1.0, 1.0 / roughness, roughness) * ALBEDO, vec3(1.0, sqrt(facingEye), facingEye)), 0.0));
  return Sheen(color, roughness, albedo, max(1.0 - strongestChannel(color) * albedo, 0.0));
}

// The lobe is about as wide as a matte surface's, but fibres send light back, so it leans towards the eye. The two
// weights are fits to its centroid.
vec3 sheenLitAround(Sheen sheen, vec3 normal, vec3 toEye) {
  float eyeCosine = dot(normal, toEye);
  float smoothness = 1.0 - sheen.roughness;
  float up = 0.55 * (1.0 - smoothness * smoothness * smoothness);
  float back = exp(-1.9 * sheen.roughness) * (0.5 + 1.3 * max(eyeCosine, 0.0));
  return sheen.color * sheen.albedo * lightAround(normalize(up * normal + back * (toEye - eyeCosine * normal)));
}

// The paper's fit to the logarithm of Smith's Λ, for cosines up to one half.
float fibreMaskingCurve(float cosine, float alpha) {
  float t = (1.0 - alpha) * (1.0 - alpha);
  float knee = 1.0 + mix(3.82987, 3.32435, t) * pow(cosine, mix(0.19823, 0.16801, t));
  return mix(21.5473, 25.3245, t) / knee + mix(-1.9776, -1.27393, t) * cosine + mix(-4.32054, -4.85967, t);
}

float fibreMasking(float cosine, float alpha) {
  float curve = fibreMaskingCurve(max(min(cosine, 1.0 - cosine), 1e-6), alpha);
  return exp(cosine < 0.5 ? curve : 2.0 * fibreMaskingCurve(0.5, alpha) - curve);
}

vec3 sheenLitBy(vec3 toLight, Halfway halfway, Sheen sheen, vec3 normal, float facingEye) {
  float alpha = sheen.roughness * sheen.roughness;
  float facing = max(dot(normal, toLight), 0.0);
  float alignment = dot(normal, halfway.normal);
  float density = (1.0 + 0.5 / alpha) * pow(max(1.0 - alignment * alignment, 1e-6), 0.5 / alpha);
  float masking = 1.0 + fibreMasking(facingEye, alpha) + fibreMasking(facing, alpha);
  return sheen.color * (facing > 0.0 ? density / (4.0 * facingEye * masking) : 0.0);
}
