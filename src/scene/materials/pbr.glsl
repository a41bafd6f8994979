// glTF's BRDF: Lambert's diffuse term under a layer of microfacets, with sheen over them and a clear coat over all.
// Each file of layers/ comes before this one if its macro is defined.

// How the microfacets divide the light that falls on them.
struct Split {
  vec3 reflected;
  float entering;
};

// Fresnel's term is `headOn * weights.x + grazing * weights.y`, and a thin film changes it.
Split splitOf(Finish finish, vec2 weights, float cosine) {
  Split split = Split(finish.headOn * weights.x + finish.grazing * weights.y, 1.0 - dot(finish.dielectric, weights));
#ifdef IRIDESCENCE
  vec3 film = filmReflectance(finish.headOn, cosine) * (weights.x + weights.y);
  split.reflected = mix(split.reflected, film, filmCover());
  split.entering = mix(split.entering, 1.0 - strongestChannel(film), filmCover());
#endif
  return split;
}

// The light that a punctual source of 1 gives, from the base alone.
vec3 baseLitBy(vec3 toLight, Halfway halfway, Finish finish, vec3 normal, vec3 toEye, vec3 bounces) {
  float schlick = fifthPower(1.0 - halfway.cosine);
  Split split = splitOf(finish, vec2(1.0 - schlick, schlick), halfway.cosine);
#ifdef ANISOTROPY
  float highlight = stretchedHighlightOf(normal, toLight, toEye, halfway, finish.roughness);
#else
  float highlight = highlightOf(normal, toLight, toEye, halfway, finish.roughness);
#endif
  return finish.diffuse * (split.entering * max(dot(normal, toLight), 0.0)) + split.reflected * bounces * highlight;
}

vec3 shade(vec3 color, vec3 normal) {
  Finish finish = finishOf(color);
  vec3 toEye = directionToEye();
  float facingEye = facingOf(normal, toEye);
  lookAround(normal, toEye, finish.roughness, finish.occlusion);

#ifdef ANISOTROPY
  float roughness = meanRoughness(finish.roughness);
  vec3 mirrored = stretchedLightMirrored(normal, toEye, finish.roughness);
#else
  float roughness = finish.roughness;
  vec3 mirrored = lightMirrored(normal, toEye, roughness);
#endif
  vec2 albedo = microfacetAlbedo(roughness, facingEye);
  // Light that bounces between microfacets comes out too, tinted anew each time by the mean of Fresnel's term
  // (Fdez-Agüera, "A Multiple-Scattering Microfacet Model for Real-Time Image-Based Lighting").
  vec3 bounces = 1.0 / (1.0 - min(mix(finish.headOn, vec3(finish.grazing), 1.0 / 21.0), 1.0) * (1.0 - albedo.x));
  // The rougher the surface, the more squarely the eye sees the facets that it sees at all.
  float facingFacets = mix(facingEye, 0.7 + 0.2 * facingEye, roughness * roughness);
  Split split = splitOf(finish, vec2(albedo.x - albedo.y, albedo.y), facingFacets);

  // The share of the base's light that the layers over it let through.
  float uncovered = 1.0;
#ifdef SHEEN
  Sheen sheen = sheenOf(facingEye);
  uncovered *= sheen.through;
#endif
#ifdef CLEARCOAT
  Coat coat = coatOf(toEye);
  uncovered *= coat.through;
#endif

  // Each kind of transmission takes its share from the diffuse term.
  float scattered = 1.0;
#ifdef TRANSMISSION
  vec3 clear = finish.diffuse * (transmissionShare() * split.entering);
  transmit(clear * uncovered, normal, toEye, finish.roughness);
  scattered -= transmissionShare();
#endif
#ifdef DIFFUSE_TRANSMISSION
  vec3 translucent = translucentColor() * (translucentShare() * scattered * (1.0 - finish.metallic) * split.entering);
  scattered *= 1.0 - translucentShare();
#endif
  finish.diffuse *= scattered;

  vec3 base = finish.diffuse * split.entering * lightAround(normal) + split.reflected * bounces * mirrored;
#if defined(OCCLUSION) && !defined(ANISOTROPY) && !defined(IRIDESCENCE)
  // A picture that can wait for occlusion can afford a second lobe.
  base += (finish.grazing - finish.headOn) * albedo.y * (lightGrazing(normal, toEye, roughness) - mirrored);
#endif
#ifdef DIFFUSE_TRANSMISSION
  base += translucent * lightAround(-normal);
#endif
#ifdef SHEEN
  vec3 fibres = sheenLitAround(sheen, normal, toEye);
#endif
#ifdef CLEARCOAT
  vec3 varnish = coatLitAround(coat, toEye);
#endif

#if LIGHTS > 0
  for (int index = 0; index < LIGHTS; index++) {
    vec3 toLight;
    vec3 light = incomingLight(index, toLight);
    Halfway halfway = halfwayOf(toLight, toEye);
    base += light * baseLitBy(toLight, halfway, finish, normal, toEye, bounces);
#ifdef TRANSMISSION
    base += light * clear * glowThroughGlass(normal, toLight, toEye, finish.roughness);
#endif
#ifdef DIFFUSE_TRANSMISSION
    base += light * translucent * max(-dot(normal, toLight), 0.0);
#endif
#ifdef SHEEN
    fibres += light * sheenLitBy(toLight, halfway, sheen, normal, facingEye);
#endif
#ifdef CLEARCOAT
    varnish += light * coatLitBy(toLight, halfway, coat, toEye);
#endif
  }
#endif

#ifdef SHEEN
  base = base * sheen.through + fibres;
#endif
#ifdef CLEARCOAT
  base = base * coat.through + varnish - emissionKeptIn(coat);
#endif
  return base;
}
