// From linear light to what the target holds.

uniform float exposure;

// Each tone mapping has an inverse, for glass. A colour near white could be of any light, and is taken for this one.
const float BRIGHTEST_UNDONE = 0.9;

vec3 belowWhite(vec3 color) {
  return color * (BRIGHTEST_UNDONE / max(max(color.r, color.g), max(color.b, BRIGHTEST_UNDONE)));
}

#if defined(NEUTRAL_TONE)
// Khronos PBR Neutral: takes away the 4% that non-metals reflect, keeps colours as they are up to a knee, and above it
// compresses them and lets them fade to white.
const float KNEE = 0.76;
const float HEADROOM = 1.0 - KNEE;

vec3 toneMap(vec3 light) {
  float toe = min(min(light.r, light.g), min(light.b, 0.08));
  light -= toe - 6.25 * toe * toe;
  float peak = max(max(light.r, light.g), max(light.b, KNEE));
  float newPeak = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - KNEE);
  float saturation = 1.0 / (0.15 * (peak - newPeak) + 1.0);
  return light * (saturation * newPeak / peak) + newPeak * (1.0 - saturation);
}

vec3 undoToneMap(vec3 color) {
  color = belowWhite(color);
  float newPeak = max(max(color.r, color.g), max(color.b, KNEE));
  float peak = HEADROOM * HEADROOM / (1.0 - newPeak) - HEADROOM + KNEE;
  float fading = 0.15 * (peak - newPeak);
  vec3 light = max(color * (1.0 + fading) - newPeak * fading, 0.0) * (peak / newPeak);
  float toe = min(min(light.r, light.g), min(light.b, 0.04));
  return light + sqrt(toe / 6.25) - toe;
}
#elif defined(ACES_TONE)
// Stephen Hill's fit of the ACES film curve, on the light over 0.6 as in three.js.
const mat3 ACES_IN = mat3(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777) / 0.6;
const mat3 ACES_OUT = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);

vec3 toneMap(vec3 light) {
  vec3 x = ACES_IN * light;
  return ACES_OUT * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081));
}

vec3 undoToneMap(vec3 color) {
  vec3 y = inverse(ACES_OUT) * belowWhite(color);
  // The curve's equation is a quadratic in x.
  vec3 a = 1.0 - 0.983729 * y;
  vec3 b = 0.0245786 - 0.432951 * y;
  vec3 c = -0.000090537 - 0.238081 * y;
  return max(inverse(ACES_IN) * ((sqrt(b * b - 4.0 * a * c) - b) / (2.0 * a)), 0.0);
}
#else
vec3 toneMap(vec3 light) {
  return light;
}

vec3 undoToneMap(vec3 color) {
  return color;
}
#endif

vec3 expose(vec3 light) {
  return toneMap(light * exposure);
}

#ifdef LINEAR_OUTPUT
// A half float would turn more into infinity, which any blur spreads over the whole picture.
const float BRIGHTEST_OUTPUT = 65504.0;

vec3 encodeOutput(vec3 linear) {
  return clamp(linear, 0.0, BRIGHTEST_OUTPUT);
}

vec3 decodeOutput(vec3 color) {
  return color;
}
#else
vec3 encodeOutput(vec3 linear) {
  // 1.055 x^(1/2.4) - 0.055 to a tenth of an 8-bit step, from square roots, which cost far less than pow().
  vec3 root = sqrt(clamp(linear, 0.0, 1.0));
  vec3 curve = -0.076904 + 0.298107 * sqrt(root) + root * (0.833762 - 0.055329 * root);
  return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

vec3 decodeOutput(vec3 color) {
  return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}
#endif
