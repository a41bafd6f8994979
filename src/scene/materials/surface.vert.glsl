// The vertex shader of every material. Lighting is done in view space, where the eye is at the origin.

uniform mat4 modelView;
uniform mat4 modelViewProjection;
uniform mat3 normalMatrix;
uniform float handedness; // -1 for a mirrored node
uniform float pointSize;

in vec3 position;
in vec3 normal;
in vec4 tangent;
in vec2 uv;
in vec4 color;

#ifdef VIEW_POSITION
out vec3 viewPosition;
#endif
#ifdef VERTEX_NORMALS
out vec3 viewNormal;
#endif
#ifdef TANGENTS
out vec3 viewTangent;
out vec3 viewBitangent;
#endif
#ifdef VERTEX_COLORS
out vec4 vertexColor;
#endif
#if UV_SETS > 0
// Maps are placed here, not per fragment: sampling at a plain varying is the fast path.
uniform vec4 uvTransforms[UV_SETS];
out vec2 mapUv[UV_SETS];
#endif

void main() {
  gl_Position = modelViewProjection * vec4(position, 1.0);
#ifdef POINTS
  gl_PointSize = pointSize;
#endif
#ifdef VIEW_POSITION
  viewPosition = (modelView * vec4(position, 1.0)).xyz;
#endif
#ifdef VERTEX_NORMALS
  viewNormal = normalize(normalMatrix * normal);
#endif
#ifdef TANGENTS
  viewTangent = normalize(mat3(modelView) * tangent.xyz);
  viewBitangent = cross(viewNormal, viewTangent) * (tangent.w * handedness);
#endif
#ifdef VERTEX_COLORS
  vertexColor = color;
#endif
#if UV_SETS > 0
  for (int set = 0; set < UV_SETS; set++) mapUv[set] = uv * uvTransforms[set].xy + uvTransforms[set].zw;
#endif
}
