// The colours of the walls, from the columns of app/render/strata.hpp.

layout(std430, binding = 2) readonly buffer Strata { float depths[]; };
layout(std430, binding = 3) readonly buffer Palette { vec4 palette[]; };

// Up to four columns of strata, and their interpolation weights.
struct StrataSample {
  ivec4 columns;
  vec4 weights;
};

StrataSample strataOnPath(int path, float share) {
  float along = clamp(share, 0.0, 1.0) * float(pathColumns - 1);
  int before = min(int(along), pathColumns - 2);
  return StrataSample(path * pathColumns + before + ivec4(0, 1, 0, 1),
                      vec4(before + 1 - along, along - before, 1e-6, 1e-6));
}

StrataSample strataOnLattice(vec2 cell) {
  vec2 node = clamp(cell / vec2(lastCell), 0.0, 1.0) * vec2(latticeSize - 1);
  ivec2 first = min(ivec2(node), latticeSize - 2);
  vec2 share = node - vec2(first);
  vec4 weights = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4(1.0 - share.yy, share.yy);
  return StrataSample(
      5 * pathColumns + first.y * latticeSize.x + first.x + ivec4(0, 1, latticeSize.x, latticeSize.x + 1),
      weights + 1e-6);
}

// Returns the mean colour between two depths under the surface, with a darker line where layers meet.
vec3 strataColour(StrataSample strata, float shallow, float deep, bool enabled) {
  vec3 colour = strataLayers > 0 ? linear(palette[0].rgb) : vec3(0.30, 0.22, 0.15);
  float seam = 0.0;
  // Each layer paints over everything above the top of the one beneath it.
  for (int layer = enabled ? 1 : strataLayers; layer < strataLayers; ++layer) {
    // Rims have no strata until the edit that made the first voids has been built.
    ivec4 index = min(strata.columns * strataLayers + layer - 1, depths.length() - 1);
    vec4 found = vec4(depths[index.x], depths[index.y], depths[index.z], depths[index.w]);
    vec4 weights = mix(strata.weights, vec4(0.0), isnan(found));
    float bottom = dot(weights, mix(found, vec4(0.0), isnan(found))) / max(dot(weights, vec4(1.0)), 1e-9);
    float share = (bottom - shallow) / (deep - shallow);
    colour = mix(colour, linear(palette[layer].rgb), clamp(share, 0.0, 1.0));
    if (bottom > 2.0 * (deep - shallow)) seam = max(seam, 1.0 - abs(share - 0.5));
  }
  return colour * (1.0 - 0.35 * seam);
}
