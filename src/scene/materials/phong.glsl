// Lambert's diffuse term, and Blinn's highlight: brightest where the normal lies halfway between light and eye.

uniform vec3 specularFactor;
uniform float shininess;
uniform sampler2D specularMap;

vec3 shade(vec3 color, vec3 normal) {
  lookAround(normal, normal, 1.0, 1.0);
  vec3 diffuse = lightAround(normal);
  vec3 highlight = vec3(0.0);
#if LIGHTS > 0
  vec3 toEye = directionToEye();
  for (int index = 0; index < LIGHTS; index++) {
    vec3 toLight;
    vec3 light = incomingLight(index, toLight);
    float facing = max(dot(normal, toLight), 0.0);
    diffuse += light * facing;
#ifdef SPECULAR
    vec3 halfway = toLight + toEye;
    float alignment = dot(normal, halfway) * inversesqrt(dot(halfway, halfway) + 1e-12);
    highlight += light * (facing * pow(max(alignment, 1e-6), shininess));
#endif
  }
#endif

#if defined(SPECULAR_MAP)
  return color * diffuse + specularFactor * texture(specularMap, mapUv[SPECULAR_MAP]).rgb * highlight;
#elif defined(SPECULAR)
  return color * diffuse + specularFactor * highlight;
#else
  return color * diffuse;
#endif
}
