// Each direction casts a hard shadow, but stands for a cone, whose shadow is softer the farther its blocker is. So what
// was gathered is blurred along each surface, by that much.

uniform float spread; // of the cone
uniform float reach; // the share of that which this pass blurs
uniform float regionRadius;
uniform float lift; // about a texel of the maps, whose steps are blurred too

in vec2 at;
layout(location = 0) out vec4 bounce;
layout(location = 1) out vec4 opening;

const int TAPS = 7;
const float WIDEST = 0.025; // of the picture's height: any wider, and the taps would show
const float GOLDEN_ANGLE = 2.399963;

void main() {
  vec4 surface = textureLod(surfaces, at, 0.0);
  vec3 point = surfacePoint(at, surface.w);
  bounce = bounceAt(at);
  opening = textureLod(openings, at, 0.0);

  float texelWidth = surfaceTexel.x * surfaceLens.x * magnification(surface.w);
  float softness = 2.0 * opening.a * opening.a * regionRadius * spread + lift;
  float texels = max(reach * min(softness / texelWidth, WIDEST / surfaceTexel.y), 1.5);
  float total = 1.0;
  for (int tap = 0; tap < TAPS; tap++) {
    float angle = float(tap) * GOLDEN_ANGLE;
    vec2 near = at + surfaceTexel * texels * sqrt(float(tap + 1) / float(TAPS)) * vec2(cos(angle), sin(angle));
    near = (floor(clamp(near, 0.0, 0.99999) / surfaceTexel) + 0.5) * surfaceTexel;
    float weight = likeness(near, point, surface.xyz, texelWidth * (1.0 + 0.1 * texels));
    bounce += weight * bounceAt(near);
    opening += weight * textureLod(openings, near, 0.0);
    total += weight;
  }
  bounce = vec4(sqrt(bounce.rgb / total), bounce.a / total);
  opening /= total;
}
