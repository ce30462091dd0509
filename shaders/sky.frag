in vec2 clip;
out vec4 pixel;

void main() {
  float up = normalize((clipToRay * vec4(clip, 1.0, 1.0)).xyz).z;
  vec3 away = up > 0.0 ? vec3(0.16, 0.32, 0.70) : vec3(0.07, 0.10, 0.16);
  pixel = vec4(displayed(mix(away, haze, exp(-3.0 * abs(up)))), 1.0);
}
