// Computes the look of water, and where rivers and lakes cover the ground. app/render/river_map.hpp makes the maps.

// Lengths are in texels of the finest level of riverMap.
struct Reach {
  vec2 from;
  vec2 to;
  float halfWidth;
  int next;
};

layout(std430, binding = 4) readonly buffer Reaches { Reach reaches[]; };
layout(binding = 7) uniform isampler2D riverMap;  // A texel holds its nearest reach, or -1.
layout(binding = 8) uniform sampler2D lakeMap;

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

// Returns the fraction of a pixel that a reach covers. The columns of `sides` are the pixel's, and `pixel` is their
// mean.
float reachCover(Reach reach, vec2 texel, mat2 sides, float pixel) {
  vec2 run = reach.to - reach.from;
  vec2 way = reach.from - texel + run * clamp(dot(texel - reach.from, run) / max(dot(run, run), 1e-9), 0.0, 1.0);
  float away = length(way);
  float across = clamp(length(way * sides) / max(away, 1e-9), 0.3 * pixel, 2.5 * pixel);
  // A river that would be too thin to see is widened, by more as it grows. It fades in from its source.
  float growth = log2(max(reach.halfWidth / leastRiver, 1.0));
  float halfWidth = max(reach.halfWidth, min(0.35 + 0.2 * growth, 1.1) * min(across, pixel));
  float cover = min((halfWidth - away) / across + 0.5, 1.0) - max((-halfWidth - away) / across + 0.5, 0.0);
  return cover * min(0.25 + 1.3 * growth, 1.0);
}

// Returns the fraction of a pixel that rivers cover. The columns of `footprint` are the pixel's sides, in cells.
float riverCover(vec2 cell, mat2 footprint) {
  vec2 texel = cell * riverTexelsPerCell() + riverPlacing.zw;
  mat2 sides = mat2(footprint[0] * riverTexelsPerCell(), footprint[1] * riverTexelsPerCell());
  float pixel = max(sqrt(abs(determinant(sides))), 1e-6);
  int level = clamp(int(floor(log2(pixel) + 0.6)), 0, textureQueryLevels(riverMap) - 1);
  ivec2 first = ivec2(floor(texel * exp2(-level) - 0.5));
  ivec2 last = (textureSize(riverMap, 0) >> level) - 1;
  float cover = 0.0;
  for (int corner = 0; corner < 4; ++corner) {
    int index = texelFetch(riverMap, clamp(first + ivec2(corner & 1, corner >> 1), ivec2(0), last), level).r;
    // The last reaches of a branch may be the nearest to no texel, so those downstream are tried too.
    for (int i = 0; i < 3 && index >= 0; ++i) {
      Reach reach = reaches[index];
      cover = max(cover, reachCover(reach, texel, sides, pixel));
      index = reach.next;
    }
  }
  return cover;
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

// Lays rivers and a lake, as lakeAt() gives it, over the lit colour of the ground.
vec3 withInlandWater(vec3 colour, vec3 place, vec2 lake, mat2 footprint, float heightSpan, vec3 sight, float sun) {
  if (hasWater && place.z < waterLevel - heightSpan) return colour;
  float sunk = lake.x - place.z;
  float inLake = lake.y * shoreCover(sunk, heightSpan);
  float murk = mix(2.5, 1.0 + max(sunk, 0.0) / (0.02 * (highest - floorHeight)), inLake);
  vec3 wet = waterOver(colour, murk, sight, sun, true);
  // Running water is ruffled, and so mirrors more of the sky than a lake does.
  wet += (1.0 - inLake) * vec3(0.06, 0.15, 0.22) * lightOn(vec3(0.0, 0.0, 1.0), 0.3 + 0.7 * sun, 1.0);
  return mix(colour, wet, max(inLake, riverCover(place.xy, footprint)));
}
