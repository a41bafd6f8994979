// The light that comes through glass.

// `share` is how much of the light from behind the surface gets through it.
void transmit(vec3 share, vec3 normal, vec3 toEye, float roughness) {}
