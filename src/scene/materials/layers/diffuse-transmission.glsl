// KHR_materials_diffuse_transmission: Lambert's term for the light that falls on the other side.

uniform float diffuseTransmissionFactor;
uniform vec3 diffuseTransmissionColor;
uniform sampler2D diffuseTransmissionMap;
uniform sampler2D diffuseTransmissionColorMap;

float translucentShare() {
  return diffuseTransmissionFactor * DIFFUSE_TRANSMISSION_TEXEL.a;
}

vec3 translucentColor() {
  return diffuseTransmissionColor * DIFFUSE_TRANSMISSION_COLOR_TEXEL.rgb * unabsorbed();
}
