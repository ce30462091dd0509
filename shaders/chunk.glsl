// Reads a chunk of float6 vertices, and interpolates meshes over it. Cells count from the whole grid's north-west.

layout(std430, binding = 0) readonly buffer Vertices { float floats[]; };
layout(location = 0) uniform ivec4 chunk;  // The chunk's left, top, right and bottom.

int firstFloatOf(ivec2 cell) { return 6 * ((cell.y - chunk.y) * (chunk.z - chunk.x) + cell.x - chunk.x); }

float vertexHeight(ivec2 cell) { return floats[firstFloatOf(cell) + 2]; }

// A mesh that would run past the chunk ends in narrower quads.
ivec2 withinChunk(ivec2 cell) { return min(cell, chunk.zw - 1); }

// Interpolates a height in a quad that is split from north-west to south-east. `corner` is the height at the third
// corner of the triangle that holds the point.
float heightInQuad(float northWest, float corner, float southEast, vec2 share) {
  return northWest + max(share.x, share.y) * (corner - northWest) + min(share.x, share.y) * (southEast - corner);
}

vec2 shareOfQuad(ivec2 cell, ivec2 first, ivec2 last) { return vec2(cell - first) / vec2(max(last - first, 1)); }
