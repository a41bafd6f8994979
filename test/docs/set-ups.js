// The code that comes before an example whose fence says `given=NAME`. It imports under no name that an example might.

const rasterizer = `
  const rasterizer = await (await import('rastra')).createRasterizer({ width: 64, height: 64 });`;

const geometry = `${rasterizer}
  const geometry = rasterizer.createGeometry({ attributes: { position: { data: [-1, -1, 1, -1, 0, 1], size: 2 } } });
  const glsl = (vertex, fragment) => rasterizer.createProgram({
    vertex: '#version 300 es\\nin vec4 position;' + vertex,
    fragment: '#version 300 es\\nprecision highp float; out vec4 color;' + fragment,
  });`;

const triangle = `${geometry}
  const program = glsl('void main() { gl_Position = position; }', 'uniform vec4 tint; void main() { color = tint; }');`;

const sampler3D = `${geometry}
  const program = glsl(
    'void main() { gl_Position = position; }',
    'uniform highp sampler3D map; void main() { color = texture(map, gl_FragCoord.xyy / 64.); }',
  );`;

const shadowPrograms = `${geometry}
  const lightMatrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const viewProjection = lightMatrix;
  const depthOnly = glsl(
    'uniform mat4 lightMatrix; void main() { gl_Position = lightMatrix * position; }',
    'void main() {}',
  );
  const lit = glsl(
    \`uniform mat4 viewProjection, lightMatrix;
    out vec3 inMap;
    void main() { inMap = (lightMatrix * position).xyz * 0.5 + 0.5; gl_Position = viewProjection * position; }\`,
    'uniform highp sampler2DShadow shadows; in vec3 inMap; void main() { color = vec4(texture(shadows, inMap)); }',
  );`;

const scene = `${rasterizer}
  const scenes = await import('rastra/scene');
  const renderer = new scenes.SceneRenderer(rasterizer);
  const camera = new scenes.PerspectiveCamera({ position: [0, 0, 3] });`;

const chair = `${scene}
  const { root } = await scenes.loadModel('chair.obj');`;

export const SET_UPS = { triangle, sampler3D, shadowPrograms, scene, chair };
