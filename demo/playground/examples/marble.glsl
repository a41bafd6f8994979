// iChannel0 is a tiling texture with smooth noise in each channel.
// Noise that moves the next read of noise folds like stirred ink.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 at = 0.22 * fragCoord / iResolution.y;
  vec2 stir = texture(iChannel0, at + 0.006 * iTime).rg;
  vec2 fold = texture(iChannel0, at + 0.2 * stir - 0.004 * iTime).ba;
  float ink = texture(iChannel0, at + 0.5 * fold).r;

  vec3 color = mix(vec3(0.02, 0.05, 0.18), vec3(0.1, 0.7, 0.75), ink * ink);
  color = mix(color, vec3(0.5, 0.1, 0.45), smoothstep(0.45, 0.9, stir.x));
  float vein = 1.0 - smoothstep(0.0, 0.35, abs(sin(12.0 * ink)));
  color += vec3(1.0, 0.7, 0.3) * vein * fold.y * 1.3;
  fragColor = vec4(color, 1.0);
}
