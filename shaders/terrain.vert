// Each instance is a strip of triangles between two rows of a chunk of float6 vertices.

layout(std430, binding = 0) readonly buffer Vertices { vec2 halves[]; };
layout(location = 0) uniform ivec2 chunkSize;
layout(location = 1) uniform int stride;

out vec3 position;
out vec3 normal;
out float gl_ClipDistance[1];

void main() {
  ivec2 cell = min(ivec2(gl_VertexID >> 1, gl_InstanceID + (gl_VertexID & 1)) * stride, chunkSize - 1);
  int first = 3 * (cell.y * chunkSize.x + cell.x);
  vec2 middle = halves[first + 1];
  bool isVoid = isnan(middle.x);

  position = vec3(halves[first], isVoid ? lowest : middle.x);
  normal = vec3(middle.y, halves[first + 2]);
  gl_Position = worldToClip * vec4(position.xy, position.z * exaggeration, 1.0);
  // Clips away every triangle that touches a void.
  gl_ClipDistance[0] = isVoid ? -1e6 : 1.0;
}
