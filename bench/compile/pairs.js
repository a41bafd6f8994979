// The shader pairs whose compile times are measured.
import * as THREE from 'three';
import { standardScene } from './three-scene.js';

const SMALL = {
  vertex: `#version 300 es
    uniform mat4 viewProjection, model;
    in vec3 position, normal;
    in vec2 texcoord;
    out vec3 worldNormal;
    out vec2 uv;
    void main() {
      worldNormal = mat3(model) * normal;
      uv = texcoord;
      gl_Position = viewProjection * (model * vec4(position, 1));
    }`,
  fragment: `#version 300 es
    precision highp float;
    uniform sampler2D diffuseMap;
    uniform vec3 toLight;
    in vec3 worldNormal;
    in vec2 uv;
    out vec4 color;
    void main() {
      float light = 0.2 + max(dot(normalize(worldNormal), toLight), 0.0);
      color = vec4(texture(diffuseMap, uv).rgb * light, 1);
    }`,
};

/** Enough of a WebGL2 context for three.js to build its shaders, which end up in `sources`. It draws nothing. */
function recordingContext(sources) {
  const methods = {
    shaderSource: (_, source) => sources.push(source),
    getParameter: (name) =>
      name.endsWith('VERSION') ? 'WebGL 2.0' : /^(VIEWPORT|SCISSOR_BOX)$/.test(name) ? [] : 4096,
    getShaderPrecisionFormat: () => ({ precision: 23 }),
    getProgramParameter: () => 0,
    getExtension: () => null,
  };
  const isConstant = (name) => /^[A-Z]/.test(name);
  return new Proxy(methods, { get: (_, name) => methods[name] ?? (isConstant(name) ? name : () => ({})) });
}

function standardMaterial() {
  const sources = [];
  const canvas = Object.assign(new EventTarget(), { width: 1, height: 1 });
  const renderer = new THREE.WebGLRenderer({ canvas, context: recordingContext(sources) });
  renderer.shadowMap.enabled = true;
  const { scene, camera } = standardScene(THREE);
  renderer.compile(scene, camera);
  const [vertex, fragment] = sources;
  return { vertex, fragment };
}

export const pairs = { small: () => SMALL, MeshStandardMaterial: standardMaterial };
