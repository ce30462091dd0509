in vec3 position;
in vec3 normal;
out vec4 pixel;

// Meadow, wood, dry grass, scree and snow by height, and bare rock where it is steep.
vec3 groundColour(float height, float steepness) {
  vec3 colour = mix(vec3(0.115, 0.165, 0.050), vec3(0.050, 0.095, 0.032), smoothstep(0.02, 0.22, height));
  colour = mix(colour, vec3(0.170, 0.160, 0.070), smoothstep(0.30, 0.58, height));
  colour = mix(colour, vec3(0.230, 0.200, 0.160), smoothstep(0.55, 0.75, height));
  colour = mix(colour, vec3(0.175, 0.155, 0.135), smoothstep(0.17, 0.33, steepness));
  return mix(colour, vec3(0.85, 0.87, 0.90), smoothstep(0.72, 0.80, height - 0.5 * max(steepness - 0.12, 0.0)));
}

void main() {
  vec3 facing = normalize(vec3(normal.xy * exaggeration, normal.z));
  vec3 light = sunlight * max(dot(facing, toSun.xyz), 0.0) + skylight * (0.5 + 0.5 * facing.z);
  vec3 colour = groundColour((position.z - lowest) / relief, 1.0 - facing.z) * light;
  float range = distance(eye.xyz, vec3(position.xy, position.z * exaggeration));
  pixel = vec4(displayed(mix(haze, colour, exp(-range / hazeDistance))), 1.0);
}
