// The colour of a fragment of glass, from a copy of the frame as it was before this layer. The frame holds what is
// displayed, in sRGB times alpha. The background is not in it yet, so alpha tells where a ray meets nothing.

uniform sampler2D behind; // the whole picture
uniform sampler2D behindBand; // what the frame holds of it, at the frame's resolution
uniform vec2 pixelSize;
uniform vec3 pageColor;

// A ray that is bent by less than the first angle sees the page, and by more than the second, the environment. The page
// is flat, and would not show that the glass has a form.
const float LEAST_BEND = radians(5.0);
const float FULL_BEND = radians(25.0);

// Over a black page, and for each channel the share of the page that shows.
struct Matte {
  vec3 color;
  vec3 open;
};

vec4 behindPixel() {
  return texelFetch(behindBand, ivec2(gl_FragCoord.xy), 0);
}

// The angle, in radians, over which GGX's facets scatter the rays.
float spreadOf(float roughness) {
  return roughness * roughness * frosting;
}

// The width of the blur as a share of the picture's height. All is taken to lie halfway to the back of the scene: blur
// that followed the depths would show their sharp edges.
float blurOf(float roughness) {
  float way = 0.5 * max(backDepth + viewPosition.z, 0.0);
  return spreadOf(roughness) * way * projection[1][1] / (projection[3][3] - projection[2][3] * (way - viewPosition.z));
}

vec4 blurredAt(vec2 at, float blur) {
  vec2 size = vec2(textureSize(behind, 0));
  float texels = blur * size.y;
  if (texels < 0.25) return textureLod(behind, at, 0.0);
  // Four taps on a turned grid hide the squares of a mipmap.
  float level = log2(max(0.5 * texels, 1.0));
  vec4 taps = texels * vec4(0.4, 0.15, -0.15, 0.4) / size.xyxy;
  vec4 sum = textureLod(behind, at + taps.xy, level) + textureLod(behind, at - taps.xy, level);
  return 0.25 * (sum + textureLod(behind, at + taps.zw, level) + textureLod(behind, at - taps.zw, level));
}

vec4 seenAlong(Ray ray) {
  float blur = blurOf(glass.roughness);
  // In pixels. A ray that stays in its own pixel gets that one unfiltered.
  float moved = 2.0 * (length((ray.at.xy - toWindow(viewPosition).xy) / pixelSize) + blur / pixelSize.y);
  vec4 seen = behindPixel();
  if (moved > 0.01) seen = mix(seen, blurredAt(ray.at.xy, blur), min(moved, 1.0));
  return seen * (1.0 - ray.lost);
}

vec3 display(vec3 light) {
  return encodeSrgb(expose(light));
}

// How a displayed colour looks through the glass. What the tone mapping could not have made of any light, such as an
// unlit colour, passes it by.
vec3 filtered(vec3 color, vec3 share, vec3 reflected) {
  vec3 linear = decodeSrgb(color);
  vec3 light = undoToneMap(linear);
  return encodeSrgb(toneMap(share * light + exposure * reflected) + share * (linear - toneMap(light)));
}

// For a ray that meets nothing.
Matte matteBeyond(Ray ray, vec3 share, vec3 reflected) {
  float roughness = glass.roughness * sqrt(0.5 * frosting);
  vec3 light = lightFrom(ray.direction, roughness);
#ifdef ENVIRONMENT
  float bend = max(smoothstep(LEAST_BEND, FULL_BEND, distance(ray.direction, -glass.toEye)), ray.lost);
#else
  float bend = 0.0;
#endif

#if defined(BACKDROP)
  vec3 toBackdrop = normalize(vec3((toWindow(viewPosition).xy * 2.0 - 1.0) * backdropSlopes, -1.0));
  vec3 backdrop = backdropLight(toBackdrop + ray.direction + glass.toEye);
#ifdef PANORAMA
  bend = min(spreadOf(glass.roughness) * float(textureSize(environmentMap, 0).x), 1.0);
#endif
  return Matte(display(share * mix(backdrop, light, bend) + reflected), vec3(0.0));
#elif defined(OPAQUE_PAGE)
  return Matte(mix(filtered(pageColor, share, reflected), display(share * light + reflected), bend), vec3(0.0));
#else
  // The difference between a white page and a black one is what shows of it (Smith and Blinn, "Blue Screen Matting").
  vec3 overBlack = display(reflected);
  vec3 open = max(filtered(vec3(1.0), share, reflected) - overBlack, 0.0);
  return Matte(mix(overBlack, display(share * light + reflected), bend), open * (1.0 - bend));
#endif
}

Matte matteAlong(Ray ray, vec3 reflected) {
  vec3 share = glass.share * ray.share;
  reflected += glass.share * ray.mirrored;
  vec4 seen = seenAlong(ray);
  Matte matte = Matte(vec3(0.0), vec3(0.0));
  if (seen.a < 1.0) matte = matteBeyond(ray, share, reflected);
  if (seen.a > 0.0) matte.color = mix(matte.color, filtered(min(seen.rgb / seen.a, 1.0), share, reflected), seen.a);
  return Matte(matte.color, matte.open * (1.0 - seen.a));
}

Matte matteOf(vec3 reflected) {
#ifdef VOLUME
  // glTF writes an infinite index as 0.
  float index = ior < 1.0 ? 1000.0 : ior;
#endif
#if defined(DISPERSION)
  Matte matte = Matte(vec3(0.0), vec3(0.0));
  for (int channel = 0; channel < 3; channel++) {
    float own = max(index + (index - 1.0) * 0.025 * dispersion * float(channel - 1), 1.0);
    Matte each = matteAlong(refractedRay(own), reflected);
    matte.color[channel] = each.color[channel];
    matte.open[channel] = each.open[channel];
  }
  return matte;
#elif defined(VOLUME)
  return matteAlong(refractedRay(index), reflected);
#else
  return matteAlong(straightRay(), reflected);
#endif
}

// It replaces what the frame holds, and is not blended with it.
vec4 glassColor(vec3 reflected, float alpha) {
  Matte matte = matteOf(reflected);
  // One alpha cannot tint the page. In the channels that pass more, a light grey stands in for it.
  float open = min(matte.open.r, min(matte.open.g, matte.open.b));
  vec4 color = vec4(matte.color + (matte.open - open) * 0.75, 1.0 - open);
#ifdef ALPHA_BLEND
  color = mix(behindPixel(), color, alpha);
#endif
  return color;
}
