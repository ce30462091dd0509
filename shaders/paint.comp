// Writes a rectangle of values into a pyramid. If the values are layer numbers, it writes those layers' colours.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly uniform image2D map;
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) readonly buffer Palette { vec4 palette[]; };
layout(location = 0) uniform ivec3 cells;  // The rectangle's left, top and width.
layout(location = 1) uniform ivec4 texels;
layout(location = 2) uniform int cellsPerTexel;
layout(location = 3) uniform bool areLayers;
layout(location = 4) uniform bool areColours;  // Each value then holds bytes of red, green and blue.

void main() {
  ivec2 texel = texels.xy + ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, texels.zw))) return;
  ivec2 cell = texel * cellsPerTexel - cells.xy;
  uint bits = values[cell.y * cells.z + cell.x];
  float value = uintBitsToFloat(bits);
  vec4 stored = areColours ? vec4(unpackUnorm4x8(bits).rgb, 1.0) : vec4(value);
  imageStore(map, texel, areLayers ? palette[value > 0.0 ? int(value) : 0] : stored);
}
