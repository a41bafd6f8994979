// The solid surfaces that the picture shows, as mesh.frag.glsl has drawn them: a normal and a depth in each texel.
// Lengths are in units of the scene's radius.

uniform highp sampler2D surfaces;
uniform vec2 surfaceTexel; // in texture coordinates
uniform vec4 surfaceLens; // the scale and offset from texture coordinates to view space, at a depth of 1
uniform float surfacePerspective; // 1, or 0 for an orthographic camera

// Four bytes each, for every texel of `surfaces`: see gather.glsl.
uniform sampler2D bounces;
uniform sampler2D openings;

// Its colour is stored as a root, for the sake of dim light, but must be averaged as it is.
vec4 bounceAt(vec2 at) {
  vec4 texel = textureLod(bounces, at, 0.0);
  return vec4(texel.rgb * texel.rgb, texel.a);
}

float magnification(float depth) {
  return mix(1.0, depth, surfacePerspective);
}

vec3 surfacePoint(vec2 at, float depth) {
  return vec3((at * surfaceLens.xy + surfaceLens.zw) * magnification(depth), -depth);
}

// From 1 if the texel at `at` is on the same surface as a point, to 0. `tolerance` is a height over the point's plane.
float likeness(vec2 at, vec3 point, vec3 normal, float tolerance) {
  vec4 other = textureLod(surfaces, at, 0.0);
  float height = dot(surfacePoint(at, other.w) - point, normal) / tolerance;
  return pow(max(dot(normal, other.xyz), 0.0), 16.0) / (1.0 + pow(height, 4.0));
}
