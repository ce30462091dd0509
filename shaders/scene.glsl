#version 450 core
// What every shader starts with. Colours are linear until `displayed`.

layout(std140, binding = 0) uniform Scene {
  mat4 worldToClip;
  mat4 clipToRay;
  vec4 eye;
  vec4 toSun;
  float lowest;
  float relief;
  float exaggeration;
  float hazeDistance;
};

const vec3 sunlight = vec3(1.0, 0.93, 0.82) * 2.1;
const vec3 skylight = vec3(0.42, 0.52, 0.72) * 0.62;
const vec3 haze = vec3(0.62, 0.72, 0.86);

vec3 displayed(vec3 colour) {
  colour = 1.0 - exp(-1.35 * colour);
  return mix(12.92 * colour, 1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, colour));
}
