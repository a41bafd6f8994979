// The colour of a fragment of glass, from a copy of the frame as it was before this layer. The frame holds what is
// displayed, encoded and times alpha. The background is not in it yet, so alpha tells where a ray meets nothing.

uniform sampler2D behind; // the whole picture
uniform sampler2D frameCopy; // untouched, and at the frame's resolution
uniform vec2 pixelSize;
uniform vec3 pageColor;

// A ray that is bent by less than the first angle sees the page, and by more than the second, the environment. The page
// is flat, and would not show that the glass has a form.
const float LEAST_BEND = radians(5.0);
const float FULL_BEND = radians(25.0);
// In pixels of what is behind, for one of the glass.
const float MOST_SHRINKING = 8.0;
// One alpha cannot tint a page. In the channels that pass more of it, this grey stands in for it.
#ifdef LINEAR_OUTPUT
const float LIKELY_PAGE = 0.52;
#else
const float LIKELY_PAGE = 0.75;
#endif

// Over a black page, and for each channel the share of the page that shows.
struct Matte {
  vec3 color;
  vec3 open;
};

// From window space to a distance along the view.
float depthOf(float z) {
  float clip = 2.0 * z - 1.0;
  return (clip * projection[3][3] - projection[3][2]) / (clip * projection[2][3] - projection[2][2]);
}

vec4 behindPixel() {
  return texelFetch(frameCopy, ivec2(gl_FragCoord.xy), 0);
}

// The angle, in radians, over which GGX's facets scatter the rays.
float spreadOf(float roughness) {
  return roughness * roughness * frosting;
}

// The width of the blur where a ray ends, as a share of the picture's height.
float blurAlong(Ray ray) {
  float way = max(min(depthOf(ray.at.z + max(gapAt(ray.at), 0.0)), backDepth) + viewPosition.z, 0.0);
  float w = projection[3][3] - projection[2][3] * (way - viewPosition.z);
  return spreadOf(glass.roughness) * way * projection[1][1] / w;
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
  float blur = glass.roughness > 0.0 ? blurAlong(ray) : 0.0;
#ifdef VOLUME
  // A lens that shrinks the picture must blur it too. A much greater step between neighbours is an edge.
  vec2 steps = max(abs(dFdx(ray.at.xy)), abs(dFdy(ray.at.xy))) * 2.0 / pixelSize;
  blur = max(blur, clamp(max(steps.x, steps.y) - 1.5, 0.0, MOST_SHRINKING) * 0.5 * pixelSize.y);
#endif
  // In pixels. A ray that stays in its own pixel gets that one unfiltered.
  float moved = 2.0 * (length((ray.at.xy - toWindow(viewPosition).xy) / pixelSize) + blur / pixelSize.y);
  vec4 seen = behindPixel();
  if (moved > 0.01) seen = mix(seen, blurredAt(ray.at.xy, blur), min(moved, 1.0));
  return seen * (1.0 - ray.lost);
}

// How a displayed colour looks through the glass. What the tone mapping could not have made of any light, such as an
// unlit colour, passes it by. `reflected` has been exposed.
vec3 filtered(vec3 color, vec3 share, vec3 reflected) {
  vec3 linear = decodeOutput(color);
  vec3 light = undoToneMap(linear);
  return encodeOutput(toneMap(share * light + reflected) + share * (linear - toneMap(light)));
}

// The light of a ray that meets nothing, and in alpha how far that takes the place of the page.
vec4 lightBeyond(Ray ray) {
#ifdef ENVIRONMENT
  vec3 light = lightFrom(ray.direction, glass.roughness * sqrt(0.5 * frosting));
  float bend = max(smoothstep(LEAST_BEND, FULL_BEND, distance(ray.direction, -glass.toEye)), ray.lost);
#ifdef PANORAMA
  // The panorama is the environment itself, and sharper until the blur is a texel of that.
  bend = min(spreadOf(glass.roughness) * float(textureSize(environmentMap, 0).x), 1.0);
#endif
#ifdef BACKDROP
  vec3 toBackdrop = normalize(rayThrough(toWindow(viewPosition).xy * 2.0 - 1.0));
  if (bend < 1.0) light = mix(backdropLight(toBackdrop + ray.direction + glass.toEye), light, bend);
  bend = 1.0;
#endif
  return vec4(light, bend);
#else
  return vec4(0.0);
#endif
}

Matte matteAlong(Ray ray, vec3 reflected) {
  vec3 share = glass.share * ray.share;
  reflected = exposure * (reflected + glass.share * ray.mirrored);
  vec4 seen = seenAlong(ray);
  float open = 1.0 - seen.a;
  if (open > 0.0) {
    // Light that is too bright to be displayed and found again goes round that step.
    vec4 beyond = lightBeyond(ray);
    vec3 dim = min(exposure * beyond.rgb, 1.0);
    reflected += share * (exposure * beyond.rgb - dim) * (open * beyond.a);
    seen.rgb += encodeOutput(toneMap(dim)) * (open * beyond.a);
    open *= 1.0 - beyond.a;
  }
#if defined(OPAQUE_PAGE) || defined(BACKDROP)
  return Matte(filtered(seen.rgb + open * pageColor, share, reflected), vec3(0.0));
#else
  // The difference between a white page and a black one is what shows of it (Smith and Blinn, "Blue Screen Matting").
  Matte matte = Matte(filtered(seen.rgb, share, reflected), vec3(0.0));
  if (open > 0.0) {
    matte.open = max(filtered(seen.rgb + open, share, reflected) - matte.color, 0.0);
    // In sRGB, reflections would then be too strong on a grey page. The error is shared among all pages.
    vec3 overGrey = filtered(seen.rgb + 0.5 * open, share, reflected);
    matte.color = max(mix(matte.color, overGrey - 0.5 * matte.open, 0.5), 0.0);
  }
  return matte;
#endif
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
  float open = min(matte.open.r, min(matte.open.g, matte.open.b));
  vec4 color = vec4(matte.color + (matte.open - open) * LIKELY_PAGE, 1.0 - open);
#ifdef ALPHA_BLEND
  color = mix(behindPixel(), color, alpha);
#endif
  return color;
}
