// The fragment shader of every material: it finds the surface's colour and normal, has the material's shade() light
// them, and encodes the result. A macro such as COLOR_MAP is defined if there is that map, as the index of its uv.

uniform vec4 colorFactor;
uniform float alphaCutoff;
uniform vec3 emissiveFactor;
uniform vec2 normalScale;
uniform mat3 normalMatrix;
uniform sampler2D colorMap;
uniform sampler2D opacityMap;
uniform sampler2D emissiveMap;
uniform sampler2D normalMap;

#ifdef VIEW_POSITION
in vec3 viewPosition;
#endif
#ifdef VERTEX_NORMALS
in vec3 viewNormal;
#endif
#ifdef TANGENTS
in vec3 viewTangent;
in vec3 viewBitangent;
#endif
#ifdef VERTEX_COLORS
in vec4 vertexColor;
#endif
#if UV_SETS > 0
in vec2 mapUv[UV_SETS];
#endif

out vec4 fragColor;

#ifdef LIT
vec3 shade(vec3 color, vec3 normal);

vec3 surfaceNormal() {
#ifdef NORMAL_MAP
  vec3 mapped = texture(normalMap, mapUv[NORMAL_MAP]).xyz * 2.0 - 1.0;
#ifdef TANGENTS
  mapped.xy *= normalScale;
  vec3 normal = normalize(mapped.x * viewTangent + mapped.y * viewBitangent + mapped.z * viewNormal);
#else
  vec3 normal = normalize(normalMatrix * mapped);
#endif
#else
  vec3 normal = normalize(viewNormal);
#endif
#ifdef DOUBLE_SIDED
  normal *= gl_FrontFacing ? 1.0 : -1.0;
#endif
  return normal;
}
#endif

vec3 encodeSrgb(vec3 linear) {
  return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

void main() {
  vec4 color = colorFactor;
#ifdef VERTEX_COLORS
  color *= vertexColor;
#endif
#ifdef COLOR_MAP
  color *= texture(colorMap, mapUv[COLOR_MAP]);
#endif
#ifdef OPACITY_MAP
  color.a *= texture(opacityMap, mapUv[OPACITY_MAP]).r;
#endif
#ifdef ALPHA_MASK
  if (color.a < alphaCutoff) discard;
#endif

#ifdef LIT
  vec3 light = shade(color.rgb, surfaceNormal());
#else
  vec3 light = color.rgb;
#endif
#if defined(EMISSIVE_MAP)
  light += emissiveFactor * texture(emissiveMap, mapUv[EMISSIVE_MAP]).rgb;
#elif defined(EMISSIVE)
  light += emissiveFactor;
#endif

#ifdef ALPHA_BLEND
  fragColor = vec4(encodeSrgb(light), color.a);
#else
  fragColor = vec4(encodeSrgb(light), 1.0);
#endif
}
