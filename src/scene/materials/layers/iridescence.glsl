// KHR_materials_iridescence: Fresnel's term under a thin film, whose reflections interfere. After Belcour and Barla,
// "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence", without polarization.

uniform float iridescenceFactor;
uniform float iridescenceIor;
uniform vec2 iridescenceThicknessRange;
uniform sampler2D iridescenceMap;
uniform sampler2D iridescenceThicknessMap;

float filmThickness() {
  return mix(iridescenceThicknessRange.x, iridescenceThicknessRange.y, IRIDESCENCE_THICKNESS_TEXEL.g);
}

// A film fades out as it thins to nothing, where Schlick's term at two boundaries would not add up to that at one.
float filmCover() {
  return iridescenceFactor * IRIDESCENCE_TEXEL.r * min(filmThickness(), 1.0);
}

// The colour of cos(2π × path / wavelength) over the spectrum, for a path in nanometres. The CIE's curves are taken as
// four Gaussians in the wavenumber, two of them for X, whose Fourier transforms are Gaussians again.
vec3 fringeColor(float path) {
  const vec4 CENTERS = vec4(1.681, 1.7953, 2.2084, 2.2399) * 1e-3;
  const vec4 VARIANCES = vec4(4.3278, 9.3046, 6.6121, 4.5282) * 1e-9;
  const vec4 AREAS = vec4(0.8466, 1.0002, 1.0011, 0.1539);
  const mat3 XYZ_TO_RGB = mat3(3.24045, -0.96927, 0.05564, -1.53714, 1.87601, -0.20403, -0.49853, 0.04156, 1.05723);
  float phase = radians(360.0) * path;
  vec4 lobes = AREAS * cos(CENTERS * phase) * exp(-VARIANCES * (phase * phase));
  return XYZ_TO_RGB * vec3(lobes.x + lobes.w, lobes.yz);
}

// `headOn` is what the base reflects without the film.
vec3 filmReflectance(vec3 headOn, float cosine) {
  float cosineInside = sqrt(max(1.0 - (1.0 - cosine * cosine) / (iridescenceIor * iridescenceIor), 0.0));
  // The amplitudes that the film's top and bottom reflect head-on. A negative one is a shift of half a wave.
  float top = (iridescenceIor - 1.0) / (iridescenceIor + 1.0);
  vec3 bare = sqrt(clamp(headOn, 0.0, 0.9999));
  vec3 bottom = (bare - top) / (1.0 - bare * top);

  float above = mix(top * top, 1.0, fifthPower(1.0 - cosine));
  vec3 below = mix(bottom * bottom, vec3(1.0), fifthPower(1.0 - cosineInside));
  vec3 roundTrip = min(above * below, 0.9999);
  vec3 returned = (1.0 - above) * (1.0 - above) * below / (1.0 - roundTrip);

  // Airy's sum: the mean, and the fringes of paths that differ by one round trip and by two.
  vec3 echo = sqrt(roundTrip) * (1.0 - 2.0 * step(0.0, bottom));
  float path = 2.0 * iridescenceIor * filmThickness() * cosineInside;
  vec3 fringes = 2.0 * echo * (fringeColor(path) + echo * fringeColor(2.0 * path));
  return max(above + returned + (returned - (1.0 - above)) * fringes, 0.0);
}
