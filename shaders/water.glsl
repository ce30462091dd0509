// Computes the look of water, and where rivers and lakes cover the ground. app/render/river_map.hpp makes the maps.

// A texel holds the way to the nearest river's centre line in xy and its length in w, in texels of its own level. z is
// that river's half width, in texels of the finest level. All are fractions of riverRange.
layout(binding = 7) uniform sampler2D riverMap;
layout(binding = 8) uniform sampler2D lakeMap;

const float riverRange = 12.0;

// Returns the colour of water over a lit colour. `murk` is the depth, as a multiple of that which hides the bed.
vec3 waterOver(vec3 colour, float murk, vec3 sight, float sun, bool isFromAbove) {
  vec3 through = exp(-(0.35 + murk) * vec3(2.2, 0.9, 0.7));
  vec3 body = vec3(0.012, 0.075, 0.135) * lightOn(vec3(0.0, 0.0, 1.0), isFromAbove ? 0.5 + 0.5 * sun : 0.8, 1.0);
  vec3 wet = mix(body, colour, through);
  if (isFromAbove) {
    vec3 mirrored = sight * vec3(1.0, 1.0, -1.0);
    wet = mix(wet, skyColour(mirrored), 0.05 + 0.9 * pow(1.0 - mirrored.z, 4.0));
    wet += sun * pow(max(dot(mirrored, toSun), 0.0), 300.0) * (isOrthographic ? 0.0 : 0.6);
  }
  return wet;
}

// Returns the fraction of a pixel that lies under water, if its middle is `sunk` metres deep.
float shoreCover(float sunk, float heightSpan) { return clamp(0.5 + sunk / max(heightSpan, 1e-6), 0.0, 1.0); }

vec2 riverTexelsPerCell() { return riverPlacing.xy / vec2(lastCell); }

// Returns the fraction of a pixel that a river covers. The columns of `footprint` are the pixel's sides, in cells.
float riverCover(vec2 cell, mat2 footprint) {
  vec2 texel = cell * riverTexelsPerCell() + riverPlacing.zw;
  mat2 sides = mat2(footprint[0] * riverTexelsPerCell(), footprint[1] * riverTexelsPerCell());
  float pixel = sqrt(abs(determinant(sides)));
  float level = clamp(floor(log2(pixel) + 0.3), 0.0, float(textureQueryLevels(riverMap) - 1));
  vec4 river = riverRange * textureLod(riverMap, texel / vec2(textureSize(riverMap, 0)), level);
  // The way to a line interpolates exactly, but also passes through zero midway between two, where the length does not.
  float away = max(length(river.xy), river.w - 0.7) * exp2(level);
  float across = clamp(length(normalize(river.xy + 1e-6) * sides), 1e-6, 3.0 * exp2(level));

  // A river that would be too thin to see is widened, by more as it grows. It fades in from its source.
  float growth = log2(max(river.z / leastRiver, 1.0));
  float halfWidth = max(river.z, min(0.3 + 0.15 * growth, 1.0) * min(across, pixel));
  float cover = min((halfWidth - away) / across + 0.5, 1.0) - max((-halfWidth - away) / across + 0.5, 0.0);
  return max(cover, 0.0) * smoothstep(0.0, 1.0, 0.2 + 0.8 * growth) * step(0.5 * leastRiver, river.z);
}

// Returns the level of the lake at a cell or beside it in x, and in y a weight that fades out past the lake's cells.
vec2 lakeAt(vec2 cell) {
  vec2 texel = cell * riverTexelsPerCell() + riverPlacing.zw - 0.5;
  vec4 levels = textureGather(lakeMap, (floor(texel) + 1.0) / vec2(textureSize(lakeMap, 0)));
  vec4 isLake = step(floorHeight, levels);
  vec2 share = fract(texel);
  float weight = mix(mix(isLake.w, isLake.z, share.x), mix(isLake.x, isLake.y, share.x), share.y);
  return vec2(max(max(max(levels.x, levels.y), max(levels.z, levels.w)), floorHeight), smoothstep(0.0, 0.2, weight));
}

// Lays rivers and lakes over the lit colour of the ground.
vec3 withInlandWater(vec3 colour, vec3 place, mat2 footprint, float heightSpan, vec3 sight, float sun) {
  if (hasWater && place.z < waterLevel - heightSpan) return colour;
  vec2 lake = lakeAt(place.xy);
  float sunk = lake.x - place.z;
  float inLake = lake.y * shoreCover(sunk, heightSpan);
  float murk = mix(2.5, 1.0 + max(sunk, 0.0) / (0.02 * (highest - floorHeight)), inLake);
  vec3 wet = waterOver(colour, murk, sight, sun, true);
  // Running water is ruffled, and so mirrors more of the sky than a lake does.
  wet += 0.1 * (1.0 - inLake) * vec3(0.45, 0.85, 1.3) * lightOn(vec3(0.0, 0.0, 1.0), sun, 1.0);
  return mix(colour, wet, max(inLake, riverCover(place.xy, footprint)));
}
