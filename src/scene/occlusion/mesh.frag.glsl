// The colour that a blocker bounces; or else the normals and the depth of a surface in the picture.

uniform vec3 colorFactor;
uniform float opacity;
uniform float alphaCutoff;
uniform sampler2D colorMap;
uniform sampler2D opacityMap;
uniform float metallicFactor;
uniform sampler2D finishMap;

in vec3 viewPosition;
in vec3 viewNormal;
in vec4 vertexColor;
#if MAP_UVS > 0
in vec2 mapUv[MAP_UVS];
#endif

layout(location = 0) out vec4 first;
#ifdef BLOCKERS
in float mapDepth;
#else
layout(location = 1) out vec4 faceNormal;
#endif

// Bounced light needs no detail.
vec4 roughly(sampler2D map, vec2 uv) {
  return textureLod(map, uv, log2(float(textureSize(map, 0).x) / 64.0));
}

void main() {
  vec4 color = vec4(colorFactor, opacity);
#ifdef VERTEX_COLORS
  color *= vertexColor;
#endif
#if defined(COLOR_MAP) && !defined(ALPHA_MASK)
  color *= roughly(colorMap, mapUv[COLOR_MAP]);
#elif defined(COLOR_MAP)
  color *= texture(colorMap, mapUv[COLOR_MAP]);
#endif
#ifdef OPACITY_MAP
  color.a *= texture(opacityMap, mapUv[OPACITY_MAP]).r;
#endif
#ifdef ALPHA_MASK
  if (color.a < alphaCutoff) discard;
#endif

#ifdef BLOCKERS
  float metallic = metallicFactor;
#ifdef FINISH_MAP
  metallic *= roughly(finishMap, mapUv[FINISH_MAP]).b;
#endif
  // A metal mostly shows a surface its own dim side, and not the lights.
  color.rgb *= 1.0 - 0.3 * metallic;
  // Even a black surface has some gloss.
  first = vec4(0.04 + 0.96 * color.rgb, mapDepth);
#else
  vec3 face = normalize(cross(normalize(dFdx(viewPosition)), normalize(dFdy(viewPosition))));
#ifdef VERTEX_NORMALS
  vec3 normal = normalize(viewNormal) * (gl_FrontFacing ? 1.0 : -1.0);
#else
  vec3 normal = face;
#endif
  // A sliver's normal, or one that a file gives as zero, is NaN, which clamp() removes.
  first = vec4(clamp(normal, -1.0, 1.0), -viewPosition.z);
  faceNormal = vec4(face * 0.5 + 0.5, 1.0);
#endif
}
