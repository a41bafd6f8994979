// Pictures of what the renderer knows, in place of the lit surface.

uniform vec2 depthScale; // maps view-space z to 1 at the front of the scene and 0 at its back

vec3 viewedColor() {
#if defined(SHOW_DEPTH)
  return vec3(viewPosition.z * depthScale.x + depthScale.y);
#elif defined(SHOW_NORMALS)
  return surfaceNormal() * 0.5 + 0.5;
#elif defined(SHOW_OVERDRAW)
  return vec3(0.24, 0.09, 0.04); // added up: red, then yellow, then white
#elif defined(SHOW_MIP_LEVELS) && defined(COLOR_MAP)
  vec2 texel = mapUv[COLOR_MAP] * vec2(textureSize(colorMap, 0));
  float level = clamp(log2(max(length(dFdx(texel)), length(dFdy(texel)))), 0.0, 5.0);
  // Blue at level 0, then a step of hue a level: cyan, green, yellow, red, magenta.
  return clamp(abs(mod(4.0 - level + vec3(6.0, 10.0, 8.0), 6.0) - 3.0) - 1.0, 0.0, 1.0);
#else
  return vec3(0.5);
#endif
}
