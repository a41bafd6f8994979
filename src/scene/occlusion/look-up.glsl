// What blocks the light at a material's fragment, from the four texels around it that are most like it
// (Kopf and others, "Joint Bilateral Upsampling").

uniform float inverseUnit;
uniform float blockingStrength;
uniform vec3 bounceLight;

Shade shadeAt(vec3 viewPosition, vec3 normal) {
  vec3 point = viewPosition * inverseUnit;
  float scale = magnification(-point.z);
  vec2 place = (point.xy / scale - surfaceLens.zw) / (surfaceLens.xy * surfaceTexel) - 0.5;
  vec2 corner = floor(place);
  float tolerance = 2.0 * surfaceTexel.x * surfaceLens.x * scale;

  vec4 bounce = vec4(0.0);
  vec3 blocked = vec3(0.0);
#if defined(ALPHA_BLEND) || defined(TRANSMISSION)
  // What can be seen through is not among the surfaces, and must not take the shade of what is behind it.
  float total = 1e-3;
#else
  // A sliver that no texel shows is still best served by its neighbours.
  float total = 1e-12;
#endif
  for (int tap = 0; tap < 4; tap++) {
    vec2 step = vec2(tap & 1, tap >> 1);
    vec2 at = (corner + step + 0.5) * surfaceTexel;
    vec2 nearness = 1.05 - abs(place - corner - step);
    float weight = nearness.x * nearness.y * likeness(at, point, normal, tolerance);
    bounce += weight * bounceAt(at);
    blocked += weight * (1.0 - textureLod(openings, at, 0.0).xyz);
    total += weight;
  }
  bounce /= total;
  vec3 open = 1.0 - blocked * (blockingStrength / total);
  vec3 sent = bounce.rgb * bounceLight / max(bounce.a, 0.004);
  return Shade(1.0 - bounce.a * blockingStrength, open.x, open.y, open.z, sent);
}
