// Lays the strokes' coverage over the frame, with one triangle.

#ifdef VERTEX
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
#else
uniform sampler2D coverage;
uniform vec3 color;
out vec4 fragColor;

void main() {
  float alpha = texelFetch(coverage, ivec2(gl_FragCoord.xy), 0).r;
  if (alpha == 0.0) discard;
  fragColor = vec4(encodeOutput(color), alpha);
}
#endif
