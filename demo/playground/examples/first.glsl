#version 300 es
// A plain fragment shader. uv runs from 0 to 1, from the bottom left.
precision highp float;

uniform float iTime;
in vec2 uv;
out vec4 color;

void main() {
  float wave = 0.5 + 0.2 * sin(8.0 * uv.x + iTime);
  float above = smoothstep(-0.005, 0.005, uv.y - wave);
  vec3 gradient = vec3(uv, 0.8);
  color = vec4(gradient * mix(0.35, 1.0, above), 1.0);
}
