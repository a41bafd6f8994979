/**
 * Uploads a workload to a rasterizer of its size and compiles its shaders. Returns a function that draws one frame and
 * reads it back, always into the same image. Runs in Node and browsers.
 */
export function prepareFrame(rasterizer, { width, height, clearColor, keepsDepth = false, draws }) {
  // Draws that share shaders, a mesh or a texture share the resource, as they do on the peers.
  const program = once((vertex, fragment) => rasterizer.createProgram({ vertex, fragment }));
  const geometry = once((attributes, indices) => rasterizer.createGeometry({ attributes, indices }));
  const target = once(({ width, height, ...color }) =>
    rasterizer.createRenderTarget({ width, height, color, depth: false }),
  );
  const texture = once((map) => (map.data ? rasterizer.createTexture(map) : target(map).color));
  const calls = draws.map(({ vertex, fragment, attributes, indices, uniforms, textures, rewrites, ...state }) => ({
    program: program(vertex, fragment),
    geometry: geometry(attributes, indices),
    uniforms: {
      ...uniforms,
      ...Object.fromEntries(Object.entries(textures).map(([name, map]) => [name, texture(map)])),
    },
    ...state,
    ...(state.target && { target: target(state.target) }),
  }));
  const rewrites = draws.map((draw) => Object.entries(draw.rewrites ?? {}));
  const image = { width, height, data: new Uint8ClampedArray(width * height * 4) };

  return () => {
    rasterizer.clear({ color: clearColor, depth: keepsDepth ? false : 1 });
    calls.forEach((call, index) => {
      for (const [name, { data }] of rewrites[index]) call.geometry.updateAttribute(name, data);
      rasterizer.draw(call);
    });
    rasterizer.readPixels(image);
    return image;
  };
}

/** Wraps `create`, to be called only once for the same arguments. */
function once(create) {
  const made = [];
  return (...args) => {
    const known = made.find((entry) => entry.args.every((arg, i) => arg === args[i]));
    if (known) return known.result;
    made.push({ args, result: create(...args) });
    return made.at(-1).result;
  };
}
