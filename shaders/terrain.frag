// Triangles write only a depth and a mark. shade.comp then shades each pixel once, however small the triangles are.

in float drop;
in vec2 quad;
out float mark;

void main() {
  vec3 lines = vec3(quad, quad.x - quad.y);
  vec3 pixelsAway = abs(lines - round(lines)) / max(fwidth(lines), 1e-6);
  float wire = hasWireframe ? max(1.0 - min(pixelsAway.x, min(pixelsAway.y, pixelsAway.z)), 0.0) : 0.0;
  // The wireframe fades where it is dense, or it would blacken the ground.
  wire *= mix(1.0, 0.3, smoothstep(0.1, 0.4, length(fwidth(quad))));
  mark = drop != 0.0 ? wallMark : wire * wireMark;
}
