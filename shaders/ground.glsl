// Computes the colour of the ground before lighting.

const int byHeight = 0;
const int bySlope = 1;
const int byLayer = 2;
const int byThickness = 4;

layout(binding = 4) uniform sampler2D ramp;
layout(binding = 5) uniform sampler2D layerMap;  // This map holds either layer colours or thicknesses.
layout(binding = 6) uniform sampler2D drape;

float shareOfRamp(float value) { return clamp((value - rampSpan.x) * rampSpan.y, 0.0, 1.0); }

vec3 rampColour(float share) {
  float texels = float(textureSize(ramp, 0).x);
  return textureLod(ramp, vec2((share * (texels - 1.0) + 0.5) / texels, 0.5), 0.0).rgb;
}

float latticeValue(uvec2 node) {
  uint mixed = node.x * 0x9e3779b1u ^ node.y * 0x85ebca6bu;
  mixed = (mixed ^ mixed >> 15) * 0x2c1b3c6du;
  return float(int(mixed ^ mixed << 11)) / 2147483648.0;
}

// Returns value noise for colouring. It is fixed to the ground, and has the octaves that a mipmap level can show.
float mottleNoise(vec2 cell, float level) {
  const int octaves = 5;
  float finest = log2(texelMetres()) + max(level + 1.0, -5.0);
  float sum = 0.0;
  for (int i = 0; i < octaves; ++i) {
    float size = floor(finest) + i;
    vec2 point = mat2(0.8, 0.6, -0.6, 0.8) * (cell / placePerMetre.xy) * exp2(-size) + 17.3 * size;
    uvec2 node = uvec2(ivec2(floor(point)));
    vec2 share = smoothstep(0.0, 1.0, fract(point));
    float value = mix(mix(latticeValue(node), latticeValue(node + uvec2(1, 0)), share.x),
                      mix(latticeValue(node + uvec2(0, 1)), latticeValue(node + 1u), share.x), share.y);
    // Octaves fade in and out at both ends of the range, so that none pops into view.
    sum += value * clamp(size - finest + 1.0, 0.0, 1.0) * clamp((finest + octaves - 1.0 - size) / 3.0, 0.0, 1.0);
  }
  return sum;
}

// Returns the ramp's colour with its zones shifted as in nature. Plants climb gullies, and rock shows where the ground
// is too steep for soil or snow.
vec3 naturalColour(vec3 place, vec2 slope, float level) {
  float scale = max(level, levelFor(diagonal / 1500.0)) + 2.5;
  float around = sampleMap(heightMap, place.xy, scale).r;
  float hollow = isnan(around) ? 0.0 : (around - place.z) / (placePerMetre.z * exp2(scale) * texelMetres());
  hollow = clamp(9.0 * hollow, -1.0, 1.0);
  // Steepness is the geometric mean of the true slope and the exaggerated one.
  float steepness = length(slope) * sqrt(placePerMetre.z);
  float mottle = mottleNoise(place.xy, level);
  float share = shareOfRamp(place.z);
  float snowy = smoothstep(0.58, 0.70, share);
  float shift = mix(-0.07 * hollow, 0.07 * hollow + 0.035 * slope.y / -(0.5 + length(slope)), snowy);
  shift += 0.012 * mottle;
  vec3 colour = rampColour(clamp(share + shift * smoothstep(0.0, 0.15, share), 0.0, 1.0));

  vec3 rock = mix(vec3(0.205, 0.170, 0.135), vec3(0.190, 0.175, 0.170), share) * (1.0 - 0.25 * hollow);
  float bare = smoothstep(0.76, 1.08, steepness - 0.22 * hollow + 0.12 * (share - 0.5) + 0.11 * mottle);
  float roughness = mix(0.05 + 0.09 * smoothstep(0.05, 0.5, steepness), 0.02, smoothstep(0.4, 0.7, colour.b));
  return mix(colour * (1.0 - roughness * mottle), rock * (1.0 + 0.13 * mottle), 0.92 * bare);
}

// `slope` includes the exaggeration.
vec3 groundColour(vec3 place, vec2 slope, float level) {
  vec4 mapped = sampleMap(layerMap, place.xy, level);
  float value = place.z;
  if (colouring == bySlope) value = degrees(atan(length(slope) * placePerMetre.z));
  if (colouring == byThickness) value = isnan(mapped.r) ? 0.0 : mapped.r;

  vec3 colour = vec3(0.56, 0.55, 0.53);
  if (colouring == byHeight || colouring == bySlope || colouring == byThickness)
    colour = rampColour(shareOfRamp(value));
  if (colouring == byLayer) colour = linear(mapped.rgb);
  if (isNatural) colour = naturalColour(place, slope, level);
  vec2 cells = vec2(lastCell + 1) * drapeShare.zw;
  vec2 onDrape = (place.xy + 0.5 - vec2(lastCell + 1) * drapeShare.xy) / cells;
  if (hasDrape && all(lessThanEqual(abs(onDrape - 0.5), vec2(0.5)))) {
    vec2 density = vec2(textureSize(drape, 0)) / cells * cellsPerTexel;
    vec4 draped = textureLod(drape, onDrape, level + 0.5 * log2(density.x * density.y));
    colour = colour * (1.0 - draped.a) + draped.rgb;
  }
  return colour;
}

// Draws the section's line in white with dark edges, so that it shows on any ground.
vec3 withSectionLine(vec3 colour, vec2 cell, float span) {
  vec2 run = (trace.zw - trace.xy) / placePerMetre.xy;
  vec2 offset = (cell - trace.xy) / placePerMetre.xy;
  float pixelsAway = length(offset - run * clamp(dot(offset, run) / dot(run, run), 0.0, 1.0)) / span;
  colour *= 1.0 - 0.8 * clamp(2.6 - pixelsAway, 0.0, 1.0);
  return mix(colour, vec3(1.0), clamp(1.3 - pixelsAway, 0.0, 1.0));
}

// Returns the fraction of a pixel that contour lines cover. `span` is the metres of height across the pixel. Every
// fifth line is bolder.
float contourCover(float height, float span) {
  float line = round(height / contourInterval);
  float pixelsAway = abs(height - line * contourInterval) / max(span, 1e-9);
  bool isBold = mod(line + 0.5, 5.0) < 1.0;
  float spacing = (isBold ? 5.0 : 1.0) * contourInterval / max(span, 1e-9);
  // Lines fade where they crowd, and on level ground that lies at their very height.
  float clarity = smoothstep(1.5, 4.0, spacing) * (1.0 - smoothstep(1e4, 1e5, spacing));
  return clarity * (isBold ? 0.75 : 0.5) * clamp((isBold ? 1.25 : 0.95) - pixelsAway, 0.0, 1.0);
}
