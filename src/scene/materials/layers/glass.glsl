// KHR_materials_transmission. What lies behind the surface is left to transmission.glsl.

uniform float transmissionFactor;
uniform sampler2D transmissionMap;
uniform float frosting; // scales α: glass with the index of air scatters nothing, however rough

float transmissionShare() {
  return transmissionFactor * TRANSMISSION_TEXEL.r;
}

// A punctual light behind a thin wall has the highlight of its mirror image in front.
vec3 glowThroughGlass(vec3 normal, vec3 toLight, vec3 toEye, float roughness) {
  vec3 toImage = reflect(toLight, normal);
  return unabsorbed() * highlightOf(normal, toImage, toEye, halfwayOf(toImage, toEye), roughness * sqrt(frosting));
}
