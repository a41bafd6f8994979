// The environment behind the scene. The studio is shown out of focus.

uniform sampler2D panorama;
uniform vec4 backdropLens; // the scale and offset from clip space to view space, at a depth of 1

vec3 rayThrough(vec2 clip) {
  return vec3(clip * backdropLens.xy + backdropLens.zw, -1.0);
}

vec3 backdropLight(vec3 ray) {
#ifdef PANORAMA
  vec3 direction = normalize(toEnvironment(ray));
  vec2 at = vec2(atan(direction.z, direction.x) / 6.2831853 + 0.5, acos(direction.y) / 3.1415927);
  return decodeLight(textureLod(panorama, at, 0.0).rgb);
#else
  return environmentIrradiance(normalize(ray));
#endif
}
