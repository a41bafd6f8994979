// From linear light to what the frame holds.

uniform float exposure;

// Khronos PBR Neutral: takes away the 4% that non-metals reflect, keeps colours as they are up to a knee, and above it
// compresses them and lets them fade to white.
vec3 neutralTone(vec3 light) {
  const float KNEE = 0.76;
  const float HEADROOM = 1.0 - KNEE;
  float toe = min(min(light.r, light.g), min(light.b, 0.08));
  light -= toe - 6.25 * toe * toe;
  float peak = max(max(light.r, light.g), max(light.b, KNEE));
  float newPeak = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - KNEE);
  float saturation = 1.0 / (0.15 * (peak - newPeak) + 1.0);
  return light * (saturation * newPeak / peak) + newPeak * (1.0 - saturation);
}

// Stephen Hill's fit of the ACES film curve, on the light over 0.6 as in three.js.
vec3 acesTone(vec3 light) {
  const mat3 INTO = mat3(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777) / 0.6;
  const mat3 OUT_OF = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  vec3 x = INTO * light;
  return OUT_OF * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081));
}

vec3 expose(vec3 light) {
#if defined(NEUTRAL_TONE)
  return neutralTone(light * exposure);
#elif defined(ACES_TONE)
  return acesTone(light * exposure);
#else
  return light * exposure;
#endif
}

vec3 encodeSrgb(vec3 linear) {
  // 1.055 x^(1/2.4) - 0.055 to a tenth of an 8-bit step, from square roots, which cost far less than pow().
  vec3 root = sqrt(clamp(linear, 0.0, 1.0));
  vec3 curve = -0.076904 + 0.298107 * sqrt(root) + root * (0.833762 - 0.055329 * root);
  return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}
