// Each instance is a patch.

out vec2 quad;
out float drop;
out float gl_ClipDistance[2];

void main() {
  PatchVertex vertex = patchVertex(patches[firstPatch + gl_InstanceID], gl_VertexID);
  vec4 position = vec4(vertex.offset, 1.0);
  gl_ClipDistance[0] = vertex.offset.z - (floorHeight - eyePlace.z) / placePerMetre.z;
  gl_ClipDistance[1] = -pastCut(vec2(vertex.cell));
  quad = vec2(vertex.quad);
  drop = 0.0;

  // A void, or a vertex off the grid, lies infinitely far down. A triangle with one such corner is then the wall
  // under its other two, which the floor clips, and a triangle with more has no area.
  ivec2 beyond = vertex.cell + vertex.outward;
  if (isnan(vertex.offset.z) || beyond != clamp(beyond, ivec2(0), lastCell)) {
    position = vec4(0.0, 0.0, -diagonal, 0.0);
    gl_ClipDistance[0] = -diagonal;
    gl_ClipDistance[1] = 0.0;
    drop = 1.0;
  }
  gl_Position = offsetToClip * position;
}
