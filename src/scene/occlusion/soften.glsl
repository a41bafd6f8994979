// Each direction casts a hard shadow, but stands for a cone, whose shadow is softer the farther its blocker is. So what
// was gathered is blurred along each surface, by that much.

uniform float spread; // of the cone
uniform float reach; // the share of that which this pass blurs
uniform vec2 offsets[TAPS]; // within the unit circle
uniform int taps; // TAPS, as for `axes` in gather.glsl
uniform float regionRadius;
uniform float lift; // about a texel of the maps, whose steps are blurred too

in vec2 at;
layout(location = 0) out vec4 bounce;
layout(location = 1) out vec4 opening;

const float WIDEST = 0.025; // of the picture's height: any wider, and the taps would show

void main() {
  vec4 surface = textureLod(surfaces, at, 0.0);
  vec3 point = surfacePoint(at, surface.w);
  bounce = bounceAt(at);
  opening = textureLod(openings, at, 0.0);

  float texelWidth = surfaceTexel.x * surfaceLens.x * magnification(surface.w);
  float softness = 2.0 * opening.a * opening.a * regionRadius * spread + lift;
  float texels = max(reach * min(softness / texelWidth, WIDEST / surfaceTexel.y), 1.5);
  float total = 1.0;
  for (int tap = 0; tap < taps; tap++) {
    vec2 near = at + surfaceTexel * texels * offsets[tap];
    near = (floor(clamp(near, 0.0, 0.99999) / surfaceTexel) + 0.5) * surfaceTexel;
    float weight = likeness(near, point, surface.xyz, texelWidth * (1.0 + 0.1 * texels));
    bounce += weight * bounceAt(near);
    opening += weight * textureLod(openings, near, 0.0);
    total += weight;
  }
  bounce = vec4(sqrt(bounce.rgb / total), bounce.a / total);
  opening /= total;
}
