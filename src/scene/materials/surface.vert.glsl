// The vertex shader of every material. Lighting is done in view space, where the eye is at the origin.

in vec3 position;
in vec3 normal;
in vec4 tangent;
in vec2 uv;
in vec2 uv1;
in vec4 color;

out vec3 viewPosition;
#if defined(VERTEX_NORMALS) || defined(CLOUD)
out vec3 viewNormal;
#endif
#if defined(TANGENTS) || defined(TANGENT_FRAME)
out vec3 viewTangent;
out vec3 viewBitangent;
#endif
#ifdef ABSORPTION
out float nodeScale;
#endif
#ifdef POINTS
uniform vec3 pointSizes; // in pixels: at a depth of 1, at least, and at most
#endif
#ifdef CLOUD
out float openness;
#endif
#ifdef SHOW_GEOMETRY
flat out float placedId;
#endif
#ifdef VERTEX_COLORS
out vec4 vertexColor;
#endif
#if MAP_UVS > 0
// Maps are placed here, not per fragment: sampling at a plain varying is the fast path.
uniform mat3x2 uvTransforms[MAP_UVS];
out vec2 mapUv[MAP_UVS];
#endif

void main() {
  gl_Position = clipPosition(position);
  viewPosition = (modelView * vec4(position, 1.0)).xyz;
#ifdef POINTS
  gl_PointSize = clamp(pointSizes.x / gl_Position.w, pointSizes.y, pointSizes.z);
#endif
#if defined(CLOUD)
  vec4 form = cloudForm(gl_Position, gl_PointSize);
  viewNormal = form.xyz;
  openness = form.w;
#elif defined(VERTEX_NORMALS)
  viewNormal = turnNormal(normal);
#endif
#if defined(VERTEX_TANGENTS)
  viewTangent = normalize(mat3(modelView) * tangent.xyz);
  viewBitangent = cross(viewNormal, viewTangent) * (tangent.w * handedness);
#elif defined(TANGENT_FRAME)
  // The shape's x and y, tilted so that they still have a direction on the faces of a box that look along them.
  viewTangent = normalize(mat3(modelView) * vec3(1.0, 0.0, 0.01));
  viewBitangent = normalize(mat3(modelView) * vec3(0.0, 1.0, 0.01));
#endif
#ifdef ABSORPTION
  nodeScale = (length(modelView[0].xyz) + length(modelView[1].xyz) + length(modelView[2].xyz)) / 3.0;
#endif
#ifdef SHOW_GEOMETRY
  placedId = meshId;
#endif
#ifdef VERTEX_COLORS
  vertexColor = color;
#endif
#if MAP_UVS > 0
  vec2 sources[] = vec2[](UV_SOURCES);
  for (int index = 0; index < MAP_UVS; index++) mapUv[index] = uvTransforms[index] * vec3(sources[index], 1.0);
#endif
}
