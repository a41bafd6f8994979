// Where a mesh stands: told by uniforms, or for a batch of instances by attributes.

#if defined(VERTEX_NORMALS) && defined(BATCHED) || defined(VERTEX_TANGENTS)
uniform float handedness; // -1 for a mirrored node
#endif

#ifdef BATCHED
uniform mat4 viewToClip;
in mat4x3 instanceMatrix;
in float instanceId;
#define modelView mat4(instanceMatrix)
#define meshId instanceId

vec4 clipPosition(vec3 point) {
  return viewToClip * vec4(instanceMatrix * vec4(point, 1.0), 1.0);
}

#ifdef VERTEX_NORMALS
// By the cofactors, as in mesh-matrices.ts.
vec3 turnNormal(vec3 direction) {
  vec3 reach = abs(instanceMatrix[0]) + abs(instanceMatrix[1]) + abs(instanceMatrix[2]);
  mat3 axes = mat3(instanceMatrix) * (1.0 / (reach.x + reach.y + reach.z));
  mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  return normalize(cofactors * direction) * handedness;
}
#endif
#else
uniform mat4 modelView;
uniform mat4 modelViewProjection;
#ifdef SHOW_GEOMETRY
uniform float meshId;
#endif

vec4 clipPosition(vec3 point) {
  return modelViewProjection * vec4(point, 1.0);
}

#ifdef VERTEX_NORMALS
uniform mat3 normalMatrix;

vec3 turnNormal(vec3 direction) {
  return normalize(normalMatrix * direction);
}
#endif
#endif
