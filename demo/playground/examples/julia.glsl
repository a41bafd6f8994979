// A Julia set: how soon does z² + c run away? Drag the picture to choose c.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 z = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
  vec2 c = vec2(-0.78, 0.17) + 0.03 * sin(0.4 * iTime + vec2(0.0, 1.6));
  bool dragging = iMouse.z > 0.0 && iMouse.xy != abs(iMouse.zw);
  if (dragging) c = (2.0 * iMouse.xy - iResolution.xy) / iResolution.y;

  float steps = 0.0;
  while (steps < 96.0 && dot(z, z) < 64.0) {
    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    steps += 1.0;
  }

  // How far the last step overshot smooths the bands away.
  float overshoot = log2(log2(max(dot(z, z), 64.0)) / 6.0);
  float level = sqrt(max(steps - overshoot, 0.0) / 96.0);
  vec3 color = 0.5 + 0.5 * cos(6.0 * level + vec3(2.2, 2.9, 3.9));
  fragColor = vec4(color * smoothstep(0.05, 0.45, level), 1.0);
}
