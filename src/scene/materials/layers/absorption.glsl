// KHR_materials_volume: the share of the light that is left after it has crossed the body, by Beer's law.

#ifdef ABSORPTION
uniform vec3 opticalDepth; // at the full thickness, for a node that is not scaled
uniform sampler2D absorptionMap;
in float nodeScale;
#endif

vec3 unabsorbed() {
#ifdef ABSORPTION
  return exp(-opticalDepth * (nodeScale * ABSORPTION_TEXEL.g));
#else
  return vec3(1.0);
#endif
}
