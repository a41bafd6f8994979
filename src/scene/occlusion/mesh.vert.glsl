// Places a mesh in every map of blockers at once, an instance for each; or else in the picture, for its surfaces.

in vec3 position;
in vec3 normal;
in vec2 uv;
in vec2 uv1;
in vec4 color;

out vec3 viewPosition;
out vec3 viewNormal;
out vec4 vertexColor;
#if MAP_UVS > 0
uniform mat3x2 uvTransforms[MAP_UVS];
out vec2 mapUv[MAP_UVS];
#endif
#ifdef BLOCKERS
uniform mat4x3 toMaps[MAPS]; // to clip space in the atlas
out float mapDepth; // gl_FragCoord.z, which costs more to read where triangles are small
#endif

void main() {
  viewPosition = (modelView * vec4(position, 1.0)).xyz;
#if defined(BLOCKERS) && defined(BATCHED)
  gl_Position = vec4(toMaps[gl_InstanceID % REPEATS] * vec4(viewPosition, 1.0), 1.0);
#elif defined(BLOCKERS)
  gl_Position = vec4(toMaps[gl_InstanceID] * vec4(viewPosition, 1.0), 1.0);
#else
  gl_Position = clipPosition(position);
#endif
#ifdef BLOCKERS
  mapDepth = 0.5 * gl_Position.z + 0.5;
#endif
#ifdef VERTEX_NORMALS
  viewNormal = turnNormal(normal);
#endif
#ifdef VERTEX_COLORS
  vertexColor = color;
#endif
#if MAP_UVS > 0
  vec2 sources[] = vec2[](UV_SOURCES);
  for (int index = 0; index < MAP_UVS; index++) mapUv[index] = uvTransforms[index] * vec3(sources[index], 1.0);
#endif
}
