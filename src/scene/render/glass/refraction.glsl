// Follows a ray from the eye through a body of glass, and on to what it meets. Both walls bend it, as in Wyman, "An
// Approximate Image-Space Approach for Interactive Refraction". What it meets is found in a blurred copy of the depths:
// sharp ones would tear the picture wherever a ray passes behind an edge. An open surface is taken for a slab.

uniform highp sampler2D behindDepths;
uniform highp sampler2D blurredDepths;
uniform highp sampler2D farWalls; // their planes: the outward normal and its product with a point, or zeros for none
uniform float backDepth; // of all that behindDepths holds, in view space

struct Ray {
  vec3 at; // where in the picture it ends, in window space
  float lost; // 0 within the picture, and 1 well outside it
  vec3 direction; // once it is out of the glass
  vec3 share; // of the light from there, what crosses the body
  vec3 mirrored; // what the far wall reflects to the eye
};

// A ray that ends this far outside the picture, as a share of its size, sees nothing of its border.
const float MARGIN = 0.25;
// The picture shows little of what a ray meets that goes less than this deep for each unit of its length.
const float LEAST_DIVE = 0.25;

vec3 lightFrom(vec3 direction, float roughness) {
#ifdef ENVIRONMENT
  return ambientLight + environmentLight(direction, roughness);
#else
  return ambientLight;
#endif
}

// How far the scene lies behind a point in window space.
float gapAt(vec3 point) {
  return textureLod(blurredDepths, point.xy, 0.0).r - point.z;
}

// Where a line meets the scene, by false position. It is exact for a plane, and moves smoothly as the line does.
vec3 meet(vec3 from, vec3 to) {
  vec4 before = vec4(from, max(gapAt(from), 0.0));
  vec4 beyond = vec4(to, min(gapAt(to), -SAME_DEPTH));
  for (int guess = 0; guess < 2; guess++) {
    vec4 point = mix(before, beyond, before.w / (before.w - beyond.w));
    point.w = gapAt(point.xyz);
    if (point.w >= 0.0) before = point;
    else beyond = point;
  }
  return mix(before.xyz, beyond.xyz, before.w / (before.w - beyond.w));
}

// Where a ray that has left the glass comes to the back of the scene, in window space.
vec3 endOf(vec3 exit, vec3 direction) {
  float reach = max(backDepth + exit.z, 0.0) / max(-direction.z, LEAST_DIVE);
  return toWindow(exit + vec3(direction.xy, -max(-direction.z, LEAST_DIVE)) * reach);
}

#ifdef FAR_WALLS
// The far wall's plane that is seen at a point: its normal, and how far it is from this fragment.
vec4 farWallAt(vec3 point) {
  vec4 plane = textureLod(farWalls, toWindow(point).xy, 0.0);
  return vec4(plane.xyz, plane.w - dot(plane.xyz, viewPosition));
}

// The outward normal where a ray inside the body leaves it, and the way there. The first guess is the way straight on,
// and each next one the way to the plane that is seen at the last. A guess outside the body is halved.
vec3 farWallAlong(vec3 inside, inout float way) {
  vec4 plane = farWallAt(viewPosition);
  if (plane.w <= 0.0) return -glass.normal;
  vec3 normal = plane.xyz;
  float guess = plane.w / max(-dot(normal, glass.toEye), 0.1);
  float approach = dot(normal, inside);
  way = approach > 0.1 ? plane.w / approach : guess;
  for (int turn = 0; turn < 3; turn++) {
    plane = farWallAt(viewPosition + inside * guess);
    approach = dot(plane.xyz, inside);
    if (plane.w > 0.0) {
      normal = plane.xyz;
      way = min(plane.w / max(approach, 0.1), 4.0 * guess);
    }
    guess = plane.w > 0.0 ? way : 0.5 * guess;
  }
  return normal;
}
#endif

Ray straightRay() {
  return Ray(toWindow(viewPosition), 0.0, -glass.toEye, vec3(1.0), vec3(0.0));
}

// Sets where a ray ends that leaves the body at `exit`, or meets something before that.
void follow(vec3 exit, inout Ray ray) {
  vec3 middle = toWindow(exit);
  bool leaves = gapAt(middle) > 0.0;
  ray.at = meet(leaves ? middle : ray.at, leaves ? endOf(exit, ray.direction) : middle);
#ifdef ENVIRONMENT
  vec2 outside = abs(ray.at.xy - clamp(ray.at.xy, 0.0, 1.0));
  ray.lost = smoothstep(0.0, MARGIN, max(outside.x, outside.y));
  if (leaves) ray.lost = max(ray.lost, smoothstep(-LEAST_DIVE, 0.0, ray.direction.z));
#endif
}

Ray refractedRay(float index) {
  Ray ray = straightRay();
  // A smoothed normal may face away from the eye.
  vec3 normal = normalize(glass.normal + glass.toEye * max(-dot(glass.normal, glass.toEye), 0.0));
  vec3 inside = refract(ray.direction, normal, 1.0 / index);
  float throughSlab = glassThickness() / max(-dot(inside, normal), 0.01);
#ifndef FAR_WALLS
  ray.share = exp(-attenuation * throughSlab);
  follow(viewPosition + inside * throughSlab, ray);
#else
  float way = throughSlab;
  vec3 farNormal = farWallAlong(inside, way);
  // The material's thickness rules the colour. This keeps the way through a slab, and makes it a chord of a ball.
  vec3 opticalWay = attenuation * (throughSlab * (0.5 - 0.5 * dot(normal, farNormal)));
  // The way out of a ray that the far wall reflects is taken to mirror its way in, as in a slab, a box or a ball.
  vec3 escape = reflect(ray.direction, farNormal);
  float crossings = 1.0;
  float fresnel = 0.0;
  ray.direction = refract(inside, -farNormal, index);
  if (ray.direction == vec3(0.0)) {
    // Total internal reflection.
    ray.direction = escape;
    crossings = 2.0;
  } else {
    float headOn = (index - 1.0) * (index - 1.0) / ((index + 1.0) * (index + 1.0));
    fresnel = specularIntensity * mix(headOn, 1.0, fifthPower(1.0 - dot(ray.direction, farNormal)));
  }

  vec3 exit = viewPosition + inside * way;
  float entry = ray.at.z;
  follow(exit, ray);
  // What lies inside the body is seen through only a part of it.
  float part = (textureLod(behindDepths, ray.at.xy, 0.0).r - entry) / max(toWindow(exit).z - entry, SAME_DEPTH);
  if (part > 0.0 && part < 1.0) {
    crossings = part;
    fresnel = 0.0;
  }
  ray.share = exp(-opticalWay * crossings) * (1.0 - fresnel);
  ray.mirrored = fresnel * exp(-2.0 * opticalWay) * lightFrom(escape, glass.roughness);
#endif
  return ray;
}
