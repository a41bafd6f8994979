// The fragment shader of every material: it finds the surface's colour and normal, has the material's shade() light
// them, and encodes the result. A macro such as COLOR_MAP is defined if there is that map, as the index of its uv.

uniform vec3 colorFactor;
uniform float opacity;
uniform sampler2D colorMap;
uniform sampler2D opacityMap;
uniform sampler2D emissiveMap;
uniform sampler2D normalMap;
uniform float alphaCutoff;
#ifdef EMISSIVE
uniform vec3 emissiveFactor;
#endif

in vec3 viewPosition;
#if defined(VERTEX_NORMALS) || defined(CLOUD)
in vec3 viewNormal;
#endif
#if defined(TANGENTS)
uniform mat2 slopeTransform;
in vec3 viewTangent;
in vec3 viewBitangent;
#elif defined(NORMAL_MAP)
uniform mat3 normalMatrix;
#endif
#ifdef FADE_AT_BORDER
uniform vec2 pixelSize; // in clip space
uniform float bottomRow; // of the picture, in the frame
#endif
#ifdef FLAT
uniform float inverseDepth; // of the whole scene
#endif
#ifdef LINEAR_DEPTH
uniform float linearScale;
#endif
#ifdef CLOUD
in float openness;
#endif
#ifdef VERTEX_COLORS
in vec4 vertexColor;
#endif
#if MAP_UVS > 0
in vec2 mapUv[MAP_UVS];
#endif

layout(location = 0) out vec4 fragColor;
#ifdef SHOW_GEOMETRY
flat in float placedId;
uniform mat3 viewToWorld;
layout(location = 1) out float fragId;
#endif

vec3 shade(vec3 color, vec3 normal);
vec3 viewedColor();
#ifdef TRANSMISSION
vec3 transmittedAround();
vec4 glassColor(vec3 reflected, float alpha);
#endif
#ifdef IN_LAYER
bool IN_LAYER();
#endif

// 1, or -1 where the side that is seen is the back.
float side() {
#if defined(DOUBLE_SIDED) && defined(FACES)
  return gl_FrontFacing ? 1.0 : -1.0;
#elif defined(DOUBLE_SIDED) && defined(VERTEX_NORMALS)
  return dot(viewNormal, viewPosition) > 0.0 ? -1.0 : 1.0;
#else
  return 1.0;
#endif
}

// The normal before any map, of any length.
vec3 plainNormal() {
#if defined(VERTEX_NORMALS) || defined(CLOUD)
  return viewNormal * side();
#elif defined(FLAT)
  // Scaled to keep the products within float32 for a model of any size. The last term saves a sliver from NaN.
  return cross(dFdx(viewPosition) * inverseDepth, dFdy(viewPosition) * inverseDepth) + vec3(0.0, 0.0, 1e-18);
#else
  return vec3(0.0, 0.0, 1.0);
#endif
}

vec3 surfaceNormal() {
#ifdef NORMAL_MAP
  vec3 mapped = texture(normalMap, mapUv[NORMAL_MAP]).xyz * 2.0 - 1.0;
#ifdef TANGENTS
  mapped.xy = slopeTransform * mapped.xy;
  return normalize(mapped.x * viewTangent + mapped.y * viewBitangent + mapped.z * viewNormal) * side();
#else
  return normalize(normalMatrix * mapped) * side();
#endif
#else
  return normalize(plainNormal());
#endif
}

// All that the surface sends to the eye, but for what shows through it.
vec3 ownLight(vec3 color) {
#ifdef LIT
  vec3 light = shade(color, surfaceNormal());
#else
  vec3 light = color;
#endif
#ifdef CLOUD
  light *= openness;
#endif
#if defined(EMISSIVE_MAP)
  light += emissiveFactor * texture(emissiveMap, mapUv[EMISSIVE_MAP]).rgb;
#elif defined(EMISSIVE)
  light += emissiveFactor;
#endif
  return light;
}

vec3 displayedColor(vec3 color) {
  vec3 light = ownLight(color);
#ifdef TRANSMISSION
  light += transmittedAround();
#endif
#ifdef LIT
  light = expose(light);
#endif
  return encodeOutput(light);
}

void main() {
#ifdef LINEAR_DEPTH
  // The macro is the factor of a polygon offset, which a written depth must apply itself. The slope is that of 1 / w.
  float slope = max(abs(dFdx(gl_FragCoord.w)), abs(dFdy(gl_FragCoord.w)));
  gl_FragDepth = linearScale / max(0.99999 * gl_FragCoord.w - LINEAR_DEPTH * slope, linearScale);
#endif
#ifdef IN_LAYER
  if (!IN_LAYER()) discard;
#endif
  vec4 color = vec4(colorFactor, opacity);
#ifdef VERTEX_COLORS
  color *= vertexColor;
#endif
#ifdef COLOR_MAP
  color *= texture(colorMap, mapUv[COLOR_MAP]);
#endif
#ifdef OPACITY_MAP
  color.a *= texture(opacityMap, mapUv[OPACITY_MAP]).r;
#endif
#ifdef FADE_AT_BORDER
  vec2 toBorder = 1.0 - abs((gl_FragCoord.xy - vec2(0.0, bottomRow)) * pixelSize - 1.0);
  toBorder = smoothstep(0.0, 0.2, toBorder);
  color.a *= toBorder.x * toBorder.y;
#ifdef LINEAR_OUTPUT
  // The ground's shadow is as dark as when it is blended in sRGB.
  color.a = 1.0 - pow(1.0 - color.a, 2.2);
#endif
#endif
#ifdef ROUND_POINTS
  vec2 fromCenter = gl_PointCoord - 0.5;
  if (dot(fromCenter, fromCenter) > 0.25) discard;
#endif
#ifdef ALPHA_MASK
  if (color.a < alphaCutoff) discard;
#endif

#if defined(GLASS)
  fragColor = glassColor(ownLight(color.rgb), color.a);
#elif defined(SHOW_GEOMETRY)
  fragColor = vec4(0.0, 0.0, 0.0, -viewPosition.z);
#if defined(VERTEX_NORMALS) || defined(FLAT)
  fragColor.xyz = viewToWorld * surfaceNormal();
#endif
  fragId = placedId;
#elif defined(SHOW_PLANES)
  vec3 outward = surfaceNormal() * side();
  fragColor = vec4(outward, dot(outward, viewPosition));
#elif defined(SHOW_SHADED) && defined(ALPHA_BLEND)
  fragColor = vec4(displayedColor(color.rgb), color.a);
#elif defined(SHOW_SHADED)
  fragColor = vec4(displayedColor(color.rgb), 1.0);
#else
  fragColor = vec4(viewedColor(), 1.0);
#endif
}
