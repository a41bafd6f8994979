// Follows a ray from the eye through a body of glass, and on to what it meets. Both walls bend it, as in Wyman, "An
// Approximate Image-Space Approach for Interactive Refraction". What it meets is found by marching over the depths.

uniform highp sampler2D behindDepths;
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

vec3 lightFrom(vec3 direction, float roughness) {
#ifdef ENVIRONMENT
  return ambientLight + environmentLight(direction, roughness);
#else
  return ambientLight;
#endif
}

// How far the surface at a point of the picture lies behind that point.
float gapAt(vec3 point) {
  return textureLod(behindDepths, point.xy, 0.0).r - point.z;
}

// Tells whether a straight line meets a surface, and moves `at` there, or else to the last point of the line that is in
// sight. The steps grow, since what is near shows errors most. Between two steps, a plane is met exactly.
bool march(vec3 from, vec3 to, int steps, inout vec3 at) {
  vec3 last = from;
  float lastGap = max(gapAt(from), SAME_DEPTH);
  for (int index = 1; index <= steps; index++) {
    vec3 point = mix(from, to, float(index * index) / float(steps * steps));
    float gap = gapAt(point);
    if (gap >= 0.0) at = point;
    else if (lastGap >= 0.0) {
      vec3 crossing = mix(last, point, lastGap / (lastGap - gap));
      // Otherwise the line only passes behind something.
      if (abs(gapAt(crossing)) <= 2.0 * (point.z - last.z) + SAME_DEPTH) {
        at = crossing;
        return true;
      }
    }
    last = point;
    lastGap = gap;
  }
  return false;
}

// Follows a ray that has left the glass to the back of the scene, or to the border of the picture.
void goOn(vec3 exit, inout Ray ray) {
  vec3 from = toWindow(exit);
  float reach = max(backDepth + exit.z, 0.0) / max(-ray.direction.z, 1e-3);
  vec3 to = toWindow(exit + vec3(ray.direction.xy, min(ray.direction.z, 0.0)) * reach);
  to.z = min(to.z, 1.0 - SAME_DEPTH);
  vec2 outside = abs(to.xy - clamp(to.xy, 0.0, 1.0));
  vec2 cut = outside / max(abs(to.xy - from.xy), 1e-9);
  if (march(from, mix(to, from, min(max(cut.x, cut.y), 1.0)), 8, ray.at)) return;
#ifdef ENVIRONMENT
  ray.lost = smoothstep(0.0, MARGIN, max(outside.x, outside.y));
#endif
}

#ifdef FAR_WALLS
// The plane where a ray inside the body leaves it. Each guess at the way there is the way to the plane before it.
vec4 farWallAlong(vec3 inside, inout float way) {
  vec4 wall = vec4(-glass.normal, 0.0);
  vec2 at = toWindow(viewPosition).xy;
  for (int guess = 0; guess < 3; guess++) {
    vec4 plane = textureLod(farWalls, at, 0.0);
    float approach = dot(plane.xyz, inside);
    if (approach > 0.01) {
      wall = plane;
      way = max(plane.w - dot(plane.xyz, viewPosition), 0.0) / approach;
    }
    at = toWindow(viewPosition + inside * way).xy;
  }
  return wall;
}

// Where a ray that is reflected inside comes out, if the next wall that it meets is parallel to the near one.
vec3 escapeOf(vec3 inside, float index) {
  vec3 outside = refract(inside, faceforward(glass.normal, inside, glass.normal), index);
  return outside == vec3(0.0) ? inside : outside;
}
#endif

Ray straightRay() {
  return Ray(toWindow(viewPosition), 0.0, -glass.toEye, vec3(1.0), vec3(0.0));
}

// Without a far wall, the body is taken for a slab.
Ray refractedRay(float index) {
  Ray ray = straightRay();
  float thickness = glassThickness();
  vec3 normal = normalize(glass.normal + glass.toEye * max(-dot(glass.normal, glass.toEye), 0.0));
  vec3 inside = refract(ray.direction, normal, 1.0 / index);
  float way = thickness / max(-dot(inside, normal), 0.01);
  float absorbing = way;
#ifdef FAR_WALLS
  vec3 farNormal = farWallAlong(inside, way).xyz;
  // The material's thickness rules the colour. This scales it to the way through a slab, and to a chord of a ball.
  absorbing *= 0.5 - 0.5 * dot(normal, farNormal);
#endif
  vec3 exit = viewPosition + inside * way;
  ray.share = exp(-attenuation * absorbing);
  float entry = ray.at.z;
  vec3 atExit = toWindow(exit);
  if (march(ray.at, atExit, 3, ray.at)) {
    ray.share = exp(-attenuation * (absorbing * (ray.at.z - entry) / max(atExit.z - entry, SAME_DEPTH)));
    ray.direction = inside;
    return ray;
  }

#ifdef FAR_WALLS
  vec3 escape = escapeOf(reflect(inside, farNormal), index);
  ray.direction = refract(inside, -farNormal, index);
  if (ray.direction == vec3(0.0)) {
    ray.direction = escape;
    ray.share *= ray.share;
  } else {
    float headOn = (index - 1.0) * (index - 1.0) / ((index + 1.0) * (index + 1.0));
    float fresnel = specularIntensity * mix(headOn, 1.0, fifthPower(1.0 - dot(ray.direction, farNormal)));
    ray.mirrored = fresnel * ray.share * ray.share * lightFrom(escape, glass.roughness);
    ray.share *= 1.0 - fresnel;
  }
#endif
  goOn(exit, ray);
  return ray;
}
