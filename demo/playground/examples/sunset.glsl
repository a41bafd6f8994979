// A sea at sunset. Drag the picture to move the sun.
const vec3 HAZE = vec3(1.0, 0.42, 0.22);

vec3 sky(vec3 ray, vec3 sun) {
  float high = smoothstep(0.0, 0.42, ray.y);
  vec3 color = mix(HAZE, vec3(0.05, 0.06, 0.24), sqrt(high));
  float near = max(dot(ray, sun), 0.0);
  color += vec3(0.9, 0.4, 0.1) * pow(near, 48.0);
  float disc = smoothstep(0.9978, 0.9982, near);
  return color + vec3(3.0, 2.2, 1.2) * disc;
}

// The summed slopes of six waves, each shorter than the last.
vec2 slope(vec2 at) {
  vec2 sum = vec2(0.0);
  vec2 wave = vec2(0.5, 1.3);
  for (int i = 0; i < 6; i++) {
    float phase = dot(at, wave) + iTime * (1.0 + 0.3 * float(i));
    sum += normalize(wave) * cos(phase + sum.x);
    wave = mat2(-1.1, 1.0, -1.0, -1.1) * wave;
  }
  return sum;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
  vec2 mouse = (iMouse.xy - 0.5 * iResolution.xy) / iResolution.y;
  bool dragging = iMouse.z > 0.0 && iMouse.xy != abs(iMouse.zw);
  vec2 sunAt = dragging ? mouse : vec2(0.2, 0.1);
  vec3 sun = normalize(vec3(sunAt, 1.0));
  vec3 ray = normalize(vec3(p, 1.0));
  vec3 color = sky(ray, sun);
  if (ray.y < -0.0001) {
    float far = -3.0 / ray.y;
    vec2 tilt = slope(ray.xz * far) * 0.05 / (1.0 + 0.02 * far);
    vec3 bounce = reflect(ray, normalize(vec3(tilt.x, 1.0, tilt.y)));
    bounce.y = abs(bounce.y);
    float mirror = 0.1 + 0.8 * pow(1.0 - bounce.y, 5.0);
    color = mix(vec3(0.0, 0.02, 0.06), sky(bounce, sun), mirror);
  }
  fragColor = vec4(sqrt(1.0 - exp(-1.3 * color)), 1.0);
}
