// For layers that have a direction on the surface. A normal map in tangent space has declared these already.

#ifndef TANGENTS
in vec3 viewTangent;
in vec3 viewBitangent;
#endif

vec3 alongSurface(vec2 direction) {
  return direction.x * viewTangent + direction.y * viewBitangent;
}
