// Each instance is a patch, with one more ring of vertices around it: a skirt that hides cracks between levels.

const int patchQuads = 32;

struct Patch {
  ivec2 first;
  int stride;
  float morph;
};

layout(std430, binding = 1) readonly buffer Patches { Patch patches[]; };
layout(location = 1) uniform int firstPatch;

invariant gl_Position;
out vec2 quad;
out float drop;
out float gl_ClipDistance[2];

float coarserHeight(ivec2 cell, int stride) {
  ivec2 first = cell & -stride;
  ivec2 last = withinChunk(first + stride);
  vec2 share = shareOfQuad(cell, first, last);
  ivec2 corner = share.x > share.y ? ivec2(last.x, first.y) : ivec2(first.x, last.y);
  return heightInQuad(vertexHeight(first), vertexHeight(corner), vertexHeight(last), share);
}

void main() {
  Patch own = patches[firstPatch + gl_InstanceID];
  ivec2 ring = ivec2(gl_VertexID % (patchQuads + 3), gl_VertexID / (patchQuads + 3)) - 1;
  ivec2 inner = clamp(ring, 0, patchQuads);
  ivec2 cell = withinChunk(own.first + inner * own.stride);
  float height = vertexHeight(cell);
  if (own.morph < 1.0) {
    float coarser = coarserHeight(cell, 2 * own.stride);
    if (!isnan(coarser)) height += (1.0 - own.morph) * (coarser - height);
  }

  vec3 offset = anchorOffset + vec3(cell - anchorCell, height - eyePlace.z) / placePerMetre;
  if (ring != inner) offset.z -= skirtPixels * pixelSpan(length(offset));
  vec4 position = vec4(offset, 1.0);
  gl_ClipDistance[0] = offset.z - (floorHeight - eyePlace.z) / placePerMetre.z;
  gl_ClipDistance[1] = -pastCut(vec2(cell));
  quad = vec2(inner);
  drop = 0.0;

  // A void, or a vertex off the grid, lies infinitely far down. A triangle with one such corner is then the wall
  // under its other two, which the floor clips, and a triangle with more has no area.
  ivec2 beyond = cell + ring - inner;
  if (isnan(height) || beyond != clamp(beyond, ivec2(0), lastCell)) {
    position = vec4(0.0, 0.0, -diagonal, 0.0);
    gl_ClipDistance[0] = -diagonal;
    gl_ClipDistance[1] = 0.0;
    drop = 1.0;
  }
  gl_Position = offsetToClip * position;
}
