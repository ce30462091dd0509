// Rasterises patches of very small triangles, since a GPU's fixed-function stages draw only about a million a
// millisecond. A work group takes one patch. Depths are positive floats, so their bits compare in the same order.

layout(local_size_x = 256) in;
layout(binding = 2, r32ui) uniform uimage2D fineDepths;

// Positions are fixed-point, which leaves no gaps between triangles. Their products fit in an int for patches of up to
// 500 pixels.
const int subpixels = 64;

shared ivec2 points[skirtedVertices * skirtedVertices];
shared float depths[skirtedVertices * skirtedVertices];

int crossOf(ivec2 a, ivec2 b) { return a.x * b.y - a.y * b.x; }

void rasterise(ivec3 corners) {
  ivec2 a = points[corners.x];
  ivec2 b = points[corners.y];
  ivec2 c = points[corners.z];
  int area = crossOf(b - a, c - a);
  ivec2 first = max(min(a, min(b, c)) / subpixels, 0);
  ivec2 last = min(max(a, max(b, c)) / subpixels, drawnSize - 1);
  int across = last.x - first.x + 1;
  int count = area > 0 && across > 0 ? across * (last.y - first.y + 1) : 0;

  float depth = depths[corners.x];
  vec2 gain = (vec2(depths[corners.y], depths[corners.z]) - depth) / float(area);
  ivec2 pixel = first;
  for (int i = 0; i < count; ++i) {
    ivec4 x = pixel.x * subpixels - a.x + ivec4(samplesX * subpixels);
    ivec4 y = pixel.y * subpixels - a.y + ivec4(samplesY * subpixels);
    ivec4 ofB = x * (c.y - a.y) - y * (c.x - a.x);
    ivec4 ofC = y * (b.x - a.x) - x * (b.y - a.y);
    ivec4 outside = ofB | ofC | (area - ofB - ofC);
    vec4 found = depth + gain.x * vec4(ofB) + gain.y * vec4(ofC);
    for (int s = 0; s < 4; ++s) {
      if (outside[s] >= 0) imageAtomicMax(fineDepths, fineTexel(pixel, s), floatBitsToUint(found[s]));
    }
    pixel = pixel.x < last.x ? pixel + ivec2(1, 0) : ivec2(first.x, pixel.y + 1);
  }
}

void main() {
  Patch own = patches[firstPatch + gl_WorkGroupID.x];
  int lane = int(gl_LocalInvocationIndex);
  int lanes = int(gl_WorkGroupSize.x);
  for (int i = lane; i < skirtedVertices * skirtedVertices; i += lanes) {
    vec4 clip = offsetToClip * vec4(patchVertex(own, i).offset, 1.0);
    points[i] = ivec2(round((0.5 + 0.5 * clip.xy / clip.w) * vec2(subpixels * drawnSize)));
    depths[i] = clip.z / clip.w;
  }
  barrier();
  for (int i = lane; i < 2 * skirtedQuads * skirtedQuads; i += lanes) {
    int northWest = i / 2 + i / 2 / skirtedQuads;
    rasterise(northWest +
              (i % 2 == 0 ? ivec3(0, skirtedVertices, skirtedVertices + 1) : ivec3(0, skirtedVertices + 1, 1)));
  }
}
