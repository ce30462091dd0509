// Fills part of a pyramid's level with the means of the next finer one.

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D pyramid;
layout(binding = 0) writeonly uniform image2D coarser;
layout(location = 0) uniform ivec4 texels;
layout(location = 1) uniform ivec3 finer;  // xy is the finer level's last texel, and z is that level's number.

void main() {
  ivec2 texel = texels.xy + ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, texels.zw))) return;
  vec4 sum = vec4(0.0);
  float count = 0.0;
  vec4 value;
  for (int i = 0; i < 4; ++i) {
    value = texelFetch(pyramid, min(2 * texel + ivec2(i & 1, i >> 1), finer.xy), finer.z);
    if (isnan(value.r)) continue;
    sum += value;
    count += 1.0;
  }
  imageStore(coarser, texel, count > 0.0 ? sum / count : value);
}
