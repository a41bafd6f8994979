// For one texel of the picture's surfaces: which directions are blocked, by one look at a map for each axis.

uniform sampler2D faceNormals;
uniform highp sampler2DShadow blockerDepths;
uniform sampler2D blockerColors; // with the depth again in alpha
uniform int axes; // AXES, but unrolling the loop would take longer to compile than it saves
uniform float lift;
uniform float regionRadius;
uniform vec4 fading; // the middle of the region that the maps cover, and 1 over its radius, or 0 if that is all
uniform mat4x3 toMaps[AXES]; // from view space; the last row is along the axis
// For the end that an axis points to, then for the other, as shares of the mean light: what comes from the sky around
// it, what comes from the key lights, and what falls on a surface that faces away from it.
uniform vec3 lightsAhead[AXES];
uniform vec3 lightsBehind[AXES];

in vec2 at;
// The light that the blockers send, as a root; and the share of a matte surface's view that they fill.
layout(location = 0) out vec4 bounce;
// The shares of the sky's light, the key lights' and a mirror's view that are left; and the root of the blockers' distance.
layout(location = 1) out vec4 opening;

void main() {
  vec4 surface = textureLod(surfaces, at, 0.0);
  vec3 normal = surface.xyz;
  vec3 face = textureLod(faceNormals, at, 0.0).xyz * 2.0 - 1.0;
  vec3 point = surfacePoint(at, surface.w);
  vec3 mirrored = reflect(normalize(mix(vec3(0.0, 0.0, -1.0), point, surfacePerspective)), normal);
  vec4 lifted = vec4(point + face * lift, 1.0);

  // Weighted by: the cosine, that times the sky, that times the keys, and the sky in a lobe around the mirror's direction.
  vec4 all = vec4(1e-4, 1e-4, 1e-4, 1e-8);
  vec4 blocked = vec4(0.0);
  vec4 colors = vec4(1e-5);
  float lit = 0.0;
  float distance = 0.0;
  for (int index = 0; index < axes; index++) {
    mat4x3 toMap = toMaps[index];
    vec3 axis = vec3(toMap[0].z, toMap[1].z, toMap[2].z) * regionRadius;
    // Only one end of an axis is above the face.
    float elevation = dot(face, axis);
    bool isAhead = elevation > 0.0;
    float end = isAhead ? 1.0 : -1.0;
    vec3 lights = isAhead ? lightsAhead[index] : lightsBehind[index];
    vec3 place = toMap * lifted;
    vec2 texel = vec2(place.x, place.y + (isAhead ? 0.0 : 0.5));
    float depth = 0.5 - 0.25 * end * place.z;
    vec4 blocker = textureLod(blockerColors, texel, 0.0);

    float cosine = min(max(end * dot(normal, axis), 0.0), 4.0 * abs(elevation));
    float lobe = pow(max(end * dot(mirrored, axis), 0.0), 24.0) * (lights.x + 0.01);
    vec4 weights = vec4(cosine, cosine * lights.xy, lobe);
    all += weights;
    distance += cosine * max(depth - blocker.a, 0.0);
    weights *= 1.0 - textureLod(blockerDepths, vec3(texel, depth), 0.0);
    blocked += weights;
    // At a blocker's outline, the nearest texel may be an empty one.
    colors += weights.x * vec4(blocker.rgb, blocker.a < 1.0);
    lit += weights.x * lights.z;
  }

  vec4 open = 1.0 - blocked / all * (1.0 - smoothstep(0.6, 1.0, length(point - fading.xyz) * fading.w));
  float mean = 1.0 / (blocked.x + 1e-4);
  vec3 albedo = colors.rgb / colors.a;
  // A blocker is lit partly as the way that it faces allows, and partly through the same opening as this point.
  float throughOpening = (all.y - blocked.y + all.z - blocked.z + 0.5) / (all.x - blocked.x + 0.5);
  float onBlockers = mix(lit * mean, throughOpening, 0.5);
  // It is shaded too, and bounces light among others like it: a geometric series, which keeps white as bright as the sky.
  float exposed = 0.8 * sqrt(open.x + 0.005);
  vec3 sent = albedo * (onBlockers * exposed) / (1.0 - albedo * (1.0 - exposed));

  bounce = vec4(sqrt(sent * (1.0 - open.x) / BRIGHTEST_BOUNCE), 1.0 - open.x);
  opening = vec4(open.yzw, max(sqrt(2.0 * (distance + 0.002) / (blocked.x + 0.02)), 0.01));
}
