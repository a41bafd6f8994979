// Ray marching: step along each ray by the distance to the nearest surface.
float melt(float a, float b) {
  float overlap = max(0.6 - abs(a - b), 0.0);
  return min(a, b) - overlap * overlap / 2.4;
}

float surface(vec3 at) {
  vec3 swing = sin(iTime * vec3(0.9, 1.3, 0.7) + vec3(1, 2, 4));
  float a = length(at - swing * vec3(1.1, 0.4, 0.3)) - 0.55;
  float b = length(at + swing.yxz * vec3(1.0, 0.5, 0.4)) - 0.45;
  return melt(melt(a, b), length(at) - 0.6);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
  vec3 ray = normalize(vec3(p, -2.6));
  vec3 at = vec3(0.0, 0.0, 3.4) + 1.6 * ray;
  float gap = 1.0;
  for (int i = 0; i < 40 && gap > 0.004 && at.z > -1.2; i++) {
    gap = surface(at);
    at += gap * ray;
  }
  vec3 color = vec3(0.03, 0.04, 0.09) / (1.0 + dot(p, p));
  if (gap < 0.02) {
    vec2 e = vec2(0.01, 0.0);
    vec3 ahead = vec3(surface(at + e.xyy), surface(at + e.yxy), surface(at + e.yyx));
    vec3 normal = normalize(ahead - surface(at));
    vec3 light = normalize(vec3(-0.5, 0.7, 0.6));
    float rim = 1.0 + dot(normal, ray);
    vec3 film = 0.5 + 0.45 * cos(4.0 * rim + at.x + vec3(0, 1.6, 3.2));
    color = film * (0.08 + 0.8 * max(dot(normal, light), 0.0) + rim * rim);
    color += pow(max(dot(reflect(ray, normal), light), 0.0), 48.0);
  }
  fragColor = vec4(sqrt(color), 1.0);
}
