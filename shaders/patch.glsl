// Computes the vertices of a patch. An extra ring of them forms a skirt, which hides the cracks between levels.

const int patchQuads = 32;
const int skirtedQuads = patchQuads + 2;
const int skirtedVertices = skirtedQuads + 1;

struct Patch {
  ivec2 first;
  int stride;
  float morph;
};

layout(std430, binding = 1) readonly buffer Patches { Patch patches[]; };
layout(location = 1) uniform int firstPatch;

struct PatchVertex {
  ivec2 quad;     // The vertex's position in the patch.
  ivec2 outward;  // The step outward for a vertex of the skirt, and otherwise zero.
  ivec2 cell;
  vec3 offset;  // z is NaN at a void.
};

float coarserHeight(ivec2 cell, int stride) {
  ivec2 first = cell & -stride;
  ivec2 last = withinChunk(first + stride);
  vec2 share = shareOfQuad(cell, first, last);
  ivec2 corner = share.x > share.y ? ivec2(last.x, first.y) : ivec2(first.x, last.y);
  return heightInQuad(vertexHeight(first), vertexHeight(corner), vertexHeight(last), share);
}

PatchVertex patchVertex(Patch own, int index) {
  ivec2 ring = ivec2(index % skirtedVertices, index / skirtedVertices) - 1;
  ivec2 quad = clamp(ring, 0, patchQuads);
  ivec2 cell = withinChunk(own.first + quad * own.stride);
  float height = vertexHeight(cell);
  if (own.morph < 1.0) {
    float coarser = coarserHeight(cell, 2 * own.stride);
    if (!isnan(coarser)) height += (1.0 - own.morph) * (coarser - height);
  }
  vec3 offset = anchorOffset + vec3(cell - anchorCell, height - eyePlace.z) / placePerMetre;
  if (ring != quad) offset.z -= skirtPixels * pixelSpan(length(offset));
  return PatchVertex(quad, ring - quad, cell, offset);
}
