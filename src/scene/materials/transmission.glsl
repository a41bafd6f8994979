// What a fragment of glass does to the light from behind it. render/glass finds that light.

uniform float thicknessFactor;
uniform sampler2D thicknessMap;
uniform vec3 attenuation; // for each unit of length in the world
uniform float ior;
uniform float dispersion;
uniform mat4 modelView;

struct Glass {
  vec3 share; // of the light from behind, what gets through the surface
  vec3 normal;
  vec3 toEye;
  float roughness;
} glass;

void transmit(vec3 share, vec3 normal, vec3 toEye, float roughness) {
  glass = Glass(share, normal, toEye, roughness);
}

// In the world's units. A node that is scaled unevenly counts by its scale along the normal.
float glassThickness() {
  return thicknessFactor * THICKNESS_TEXEL.g * length(glass.normal * mat3(modelView));
}

// For lines and points, which are too thin to show a picture of what is behind them.
vec3 transmittedAround() {
  return glass.share * lightAround(-glass.normal);
}
