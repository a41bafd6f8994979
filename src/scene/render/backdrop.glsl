// The environment behind the scene. The studio is shown out of focus.

uniform sampler2D panorama;

in vec3 ray;
out vec4 fragColor;

void main() {
#ifdef PANORAMA
  vec3 direction = normalize(toEnvironment(ray));
  vec2 at = vec2(atan(direction.z, direction.x) / 6.2831853 + 0.5, acos(direction.y) / 3.1415927);
  vec3 light = decodeLight(textureLod(panorama, at, 0.0).rgb);
#else
  vec3 light = environmentIrradiance(normalize(ray));
#endif
  fragColor = vec4(encodeSrgb(expose(light)), 1.0);
}
