// Copies heights and slopes from vertices into their maps.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly uniform image2D heightMap;
layout(binding = 1) writeonly uniform image2D slopeMap;
layout(location = 1) uniform ivec4 texels;
layout(location = 2) uniform int cellsPerTexel;

void main() {
  ivec2 texel = texels.xy + ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, texels.zw))) return;
  int first = firstFloatOf(texel * cellsPerTexel);
  vec2 slope = -vec2(floats[first + 3], floats[first + 4]) / max(floats[first + 5], 1e-4);
  imageStore(heightMap, texel, vec4(floats[first + 2]));
  imageStore(slopeMap, texel, vec4(slope, 0.0, 0.0));
}
