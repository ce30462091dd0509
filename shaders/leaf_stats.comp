// Computes the statistics of the quadtree's leaves. A work group takes a leaf, and an invocation takes a column.

const int leafCells = 64;
const int levels = 6;

struct Node {
  float low;
  float high;
  float sum;
  uint voids;
  uint touchesVoid;
  float errors[levels];
};

layout(local_size_x = leafCells + 1) in;
layout(std430, binding = 1) writeonly buffer Leaves { Node leaves[]; };
layout(location = 1) uniform ivec3 firstLeaf;  // z is the number of leaves in a row of the grid.
layout(location = 2) uniform ivec2 lastCell;

shared Node columns[leafCells + 1];

// Each height is read seven times. The height map is six times denser than the vertices, so a leaf of it stays in the
// GPU's cache. The vertices are read only where the grid is too large for the map to hold every cell.
#ifdef READ_VERTICES
float heightOf(ivec2 cell) { return vertexHeight(cell); }
#else
// With a sampler in place of the image, this shader takes twice as long on llvmpipe.
layout(binding = 0, r32f) readonly uniform image2D heightMap;
float heightOf(ivec2 cell) { return imageLoad(heightMap, cell).r; }
#endif

// Returns the most by which the mesh of a stride misses a height in part of a column. NaNs from voids are ignored.
float errorOf(int column, int top, int bottom, int stride) {
  int left = column & -stride;
  int right = withinChunk(ivec2(left + stride, 0)).x;
  vec2 south = vec2(heightOf(ivec2(left, top)), heightOf(ivec2(right, top)));
  vec2 north;
  int quadTop = top;
  int quadBottom = top;
  float worst = 0.0;
  for (int row = top; row < bottom; row = quadBottom) {
    quadTop = row;
    quadBottom = min(row + stride, bottom);
    north = south;
    south = vec2(heightOf(ivec2(left, quadBottom)), heightOf(ivec2(right, quadBottom)));
    for (int y = row == top ? row : row + 1; y <= quadBottom; ++y) {
      vec2 share = shareOfQuad(ivec2(column, y), ivec2(left, quadTop), ivec2(right, quadBottom));
      float meshed = heightInQuad(north.x, share.x > share.y ? north.y : south.x, south.y, share);
      float error = abs(meshed - heightOf(ivec2(column, y)));
      if (error > worst) worst = error;
    }
  }
  return worst;
}

Node measure(int column, ivec2 first, ivec2 last) {
  float infinity = uintBitsToFloat(0x7f800000u);
  Node node = Node(infinity, -infinity, 0.0, 0u, 0u, float[](0.0, 0.0, 0.0, 0.0, 0.0, 0.0));
  for (int row = first.y; row <= last.y; ++row) {
    float height = heightOf(ivec2(column, row));
    // A leaf's last row and column are its neighbours' first, so they count only at the edge of the grid.
    bool isOwn = (column < last.x || column == lastCell.x) && (row < last.y || row == lastCell.y);
    if (isnan(height)) {
      if (isOwn) ++node.voids;
      node.touchesVoid = 1u;
    } else {
      if (isOwn) node.sum += height;
      node.low = min(node.low, height);
      node.high = max(node.high, height);
    }
  }
  for (int level = 0; level < levels; ++level) node.errors[level] = errorOf(column, first.y, last.y, 2 << level);
  return node;
}

void main() {
  ivec2 leaf = firstLeaf.xy + ivec2(gl_WorkGroupID.xy);
  ivec2 first = leaf * leafCells;
  ivec2 last = withinChunk(first + leafCells);
  int index = int(gl_LocalInvocationID.x);
  if (first.x + index <= last.x) columns[index] = measure(first.x + index, first, last);
  barrier();

  Node node = columns[0];
  for (int i = index == 0 ? last.x - first.x : 0; i > 0; --i) {
    node.low = min(node.low, columns[i].low);
    node.high = max(node.high, columns[i].high);
    node.sum += columns[i].sum;
    node.voids += columns[i].voids;
    node.touchesVoid |= columns[i].touchesVoid;
    for (int level = 0; level < levels; ++level) node.errors[level] = max(node.errors[level], columns[i].errors[level]);
  }
  if (index == 0) leaves[leaf.y * firstLeaf.z + leaf.x] = node;
}
