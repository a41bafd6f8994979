// The environment behind the scene. The studio is shown out of focus.

uniform sampler2D panorama;
uniform vec2 backdropSlopes; // of the ray through the picture's top right corner

vec3 backdropLight(vec3 ray) {
#ifdef PANORAMA
  vec3 direction = normalize(toEnvironment(ray));
  vec2 at = vec2(atan(direction.z, direction.x) / 6.2831853 + 0.5, acos(direction.y) / 3.1415927);
  return decodeLight(textureLod(panorama, at, 0.0).rgb);
#else
  return environmentIrradiance(normalize(ray));
#endif
}
