// Samples the height and slope pyramids at any scale.

layout(binding = 2) uniform sampler2D heightMap;
layout(binding = 3) uniform sampler2D slopeMap;

bool isOnGrid(vec2 cell) { return all(greaterThanEqual(cell, vec2(0.0))) && all(lessThanEqual(cell, vec2(lastCell))); }

// Returns the mipmap level whose texels are `metres` wide.
float levelFor(float metres) { return log2(metres * sqrt(-placePerMetre.x * placePerMetre.y) / cellsPerTexel); }

float texelMetres() { return exp2(-levelFor(1.0)); }

vec4 sampleMap(sampler2D map, vec2 cell, float level) {
  return textureLod(map, (clamp(cell, vec2(0.0), vec2(lastCell)) + 0.5 * cellsPerTexel) * mapScale, level);
}

// Returns the ground's height, or the floor's height at a void, outside the grid or past the cut.
float occluderHeight(vec2 cell, float level) {
  float height = sampleMap(heightMap, cell, level).r;
  return isnan(height) || !isOnGrid(cell) || pastCut(cell) > 0.0 ? floorHeight : height;
}

// Returns the height of the finest mesh in x, interpolated from the corners that are not voids. y is the total weight
// of those corners.
vec2 meshHeight(vec2 cell) {
  vec2 texel = clamp(cell, vec2(0.0), vec2(lastCell)) / cellsPerTexel;
  ivec2 first = min(ivec2(texel), ivec2(vec2(lastCell) / cellsPerTexel) - 1);
  vec2 share = texel - vec2(first);
  ivec2 corner = share.x > share.y ? ivec2(1, 0) : ivec2(0, 1);
  vec3 heights = vec3(texelFetch(heightMap, first, 0).r, texelFetch(heightMap, first + corner, 0).r,
                      texelFetch(heightMap, first + 1, 0).r);
  vec3 weights = vec3(1.0 - max(share.x, share.y), abs(share.x - share.y), min(share.x, share.y));
  weights = mix(weights, vec3(0.0), isnan(heights));
  float solid = weights.x + weights.y + weights.z;
  return vec2(dot(weights, mix(heights, vec3(0.0), isnan(heights))) / max(solid, 1e-6), solid);
}
