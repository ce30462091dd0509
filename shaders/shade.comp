// Turns the first pass's depths into the picture. A pixel is shaded once, or twice where an edge crosses it.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2DMS depthSamples;
layout(binding = 1) uniform sampler2DMS markSamples;
layout(binding = 0) writeonly uniform image2D picture;
layout(binding = 1) writeonly uniform image2D pictureDepths;
layout(binding = 2, r32ui) uniform uimage2D fineDepths;

const int samples = 4;
const float noHitDepth = 1e30;

// These are the kinds of surface that a ray can hit. `behindWater` is added if the ray crosses water before it hits
// anything but ground.
const int backdrop = 0;
const int ground = 1;
const int wall = 2;
const int face = 3;  // This is the face that the section exposes.
const int behindWater = 4;

struct Ray {
  vec3 origin;
  vec3 step;  // The ray's displacement for each metre of depth.
};

Ray rayThrough(vec2 pixel) {
  vec3 aside = pixelSize * (pixel.x * right + pixel.y * up);
  return isOrthographic ? Ray(aside, forward) : Ray(vec3(0.0), forward + aside);
}

vec3 placeOn(Ray ray, float depth) { return placeOf(ray.origin + depth * ray.step); }

// Returns the depth at which a ray crosses the section's face. The eye is always on the side that is cut away.
float depthOfCut(Ray ray) {
  float approach = -dot(cut.xy, ray.step.xy * placePerMetre.xy);
  return approach > 0.0 ? pastCut(eyePlace.xy) / approach : noHitDepth;
}

// Returns the depths at which a ray enters the water's box, leaves it, and crosses the water level.
vec3 throughWater(Ray ray) {
  vec3 from = placeOf(ray.origin);
  vec3 step = ray.step * placePerMetre;
  step = mix(step, vec3(1e-20), equal(step, vec3(0.0)));
  vec3 toLow = (vec3(0.0, 0.0, floorHeight) - from) / step;
  vec3 toHigh = (vec3(lastCell, waterLevel) - from) / step;
  vec3 enters = min(toLow, toHigh);
  vec3 leaves = max(toLow, toHigh);
  return vec3(max(max(enters.x, enters.y), max(enters.z, isCut ? depthOfCut(ray) : 0.0)),
              min(min(leaves.x, leaves.y), leaves.z), toHigh.z);
}

struct Hit {
  int kind;
  float depth;
  float wire;
};

Hit hitOf(ivec2 pixel, int index, Ray ray) {
  float stored = texelFetch(depthSamples, pixel, index).r;
  float mark = texelFetch(markSamples, pixel, index).r;
  float fine = uintBitsToFloat(imageLoad(fineDepths, fineTexel(pixel, index)).r);
  imageStore(fineDepths, fineTexel(pixel, index), uvec4(0));  // This clears the sample for the next frame.
  if (fine > stored) {
    stored = fine;
    mark = 0.0;
  }
  Hit hit = Hit(backdrop, noHitDepth, 0.0);
  if (stored > 0.0) {
    hit.kind = mark > (wallMark + wireMark) / 2.0 ? wall : ground;
    hit.depth = isOrthographic ? (1.0 - stored) * farthest : nearest / stored;
    hit.wire = hit.kind == ground ? mark / wireMark : 0.0;
  }
  if (isCut) {
    float depth = depthOfCut(ray);
    vec3 place = placeOn(ray, depth);
    vec2 top = meshHeight(place.xy);
    // The face reaches as high as a coarser mesh can, so that no ray slips between them.
    float slack = skirtPixels / 3.0 * pixelSpan(depth) * placePerMetre.z;
    if (depth < hit.depth && isOnGrid(place.xy) && top.y > 0.999 && place.z > floorHeight && place.z < top.x + slack) {
      hit = Hit(face, depth, 0.0);
    }
  }
  if (hasWater && hit.kind != ground) {
    vec3 water = throughWater(ray);
    if (min(water.y, hit.depth) - water.x > pixelSpan(water.x)) hit.kind += behindWater;
  }
  return hit;
}

struct Surface {
  vec3 place;
  vec3 normal;
  vec3 colour;
  float heightSpan;  // The metres of height that the pixel spans.
  mat2 footprint;    // On the ground, the columns are the sides of the pixel, in cells.
};

Surface groundSurface(vec3 place, vec3 sight, float span) {
  // A coarse sample of the slope estimates how far the pixel stretches over the ground.
  vec3 normal = normalize(vec3(-sampleMap(slopeMap, place.xy, levelFor(2.0 * span)).xy / placePerMetre.z, 1.0));
  float level = levelFor(0.72 * span * sqrt(normal.z / max(abs(dot(normal, sight)), 0.08)));
  vec2 slope = sampleMap(slopeMap, place.xy, level).xy / placePerMetre.z;
  float height = sampleMap(heightMap, place.xy, level).r;
  if (!isnan(height)) place.z = height;
  normal = normalize(vec3(-slope, 1.0));

  float slant = min(dot(normal, sight), -0.05);
  // Heights are differenced over one pixel, or further if the GPU's 8-bit filter weights need it. The slope map is
  // smoother, and would give contour lines of uneven width.
  float pixels = max(1.0, texelMetres() / (16.0 * span));
  vec2 heights = vec2(0.0);
  mat2 footprint = mat2(0.0);
  for (int i = contourInterval > 0.0 || hasWater || hasRivers ? 0 : 2; i < 2; ++i) {
    vec3 aside = i == 0 ? right : up;
    vec3 step = pixels * span * (aside - sight * dot(normal, aside) / slant) * placePerMetre;
    float rise = sampleMap(heightMap, place.xy + step.xy, level).r - place.z;
    vec2 side = (i == 0 ? vec2(1.0, 0.0) : vec2(0.0, 1.0)) / pixels;
    heights += side * (isnan(rise) ? step.z : rise);
    footprint += outerProduct(step.xy, side);
  }
  return Surface(place, normal, groundColour(place, slope, level), length(heights), footprint);
}

// Returns the outward normal of a void's rim, smoothed over the steps between cells.
vec2 outwardAtRim(vec2 cell, float span, bool enabled) {
  float radius = max(1.7 * cellsPerTexel, 3.0 * span * placePerMetre.x);
  vec2 outward = vec2(1e-3);
  for (int i = enabled ? 8 : 0; i > 0; --i) {
    vec2 heading = vec2(cos(0.7854 * i), sin(0.7854 * i));
    vec2 near = cell + radius * heading * vec2(1.0, -1.0);
    outward -= isOnGrid(near) ? heading * meshHeight(near).y : vec2(0.0);
  }
  return normalize(outward);
}

Surface wallSurface(vec3 place, int kind, float span) {
  // `away` holds the distances to the north, east, south and west sides, which are the first four paths of the strata.
  vec2 share = place.xy / vec2(lastCell);
  vec4 away = abs(vec4(place.y, lastCell.x - place.x, lastCell.y - place.y, place.x) / placePerMetre.yxyx);
  float least = min(min(away.x, away.y), min(away.z, away.w));
  int side = least == away.x ? 0 : least == away.y ? 1 : least == away.z ? 2 : 3;
  bool isRim = voidShare > 0.0 && kind == wall && least > max(span, 0.02 / placePerMetre.x);

  vec2 outward = outwardAtRim(place.xy, span, isRim);
  StrataSample strata = strataOnLattice(place.xy);
  if (kind == face) {
    outward = cut.xy * placePerMetre.xy;
    strata = strataOnPath(4, dot(alongCut, vec3(place.xy - vec2(anchorCell), 1.0)));
  } else if (!isRim) {
    outward = vec2(side == 1, side == 0) - vec2(side == 3, side == 2);
    strata = strataOnPath(side, side % 2 == 0 ? share.x : share.y);
  }
  float heightSpan = span * placePerMetre.z / max(up.z, 0.2);
  vec2 top = meshHeight(place.xy);
  float depth = top.y > 0.0 ? max(top.x - place.z, 0.5 * heightSpan) : highest - floorHeight;
  vec3 colour = strataColour(strata, depth - 0.5 * heightSpan, depth + 0.5 * heightSpan, kind == wall || kind == face);
  return Surface(place, vec3(outward, 0.0), colour, heightSpan, mat2(0.0));
}

// Walls get a fill light and darken only near the floor, so that their colours can be matched with the key.
vec3 lightOnWall(Surface surface) {
  float aboveFloor = (surface.place.z - floorHeight) / (placePerMetre.z * diagonal);
  float sunward = dot(surface.normal, toSun);
  vec3 light = mix(vec3(0.46, 0.49, 0.56), vec3(1.12, 1.06, 0.98), smoothstep(-1.0, 0.8, sunward));
  return light * (0.85 + 0.2 * abs(dot(surface.normal, forward))) * (1.0 - 0.4 * exp(-90.0 * aboveFloor));
}

// Returns the fraction of ambient light that reaches the backdrop near the block. The darkening fades out with many
// voids, since the block's outline is then not the grid's edge.
float floorVisibility(vec3 place) {
  vec2 foot = clamp(place.xy, vec2(0.0), vec2(lastCell));
  float away = max(length((place.xy - foot) / placePerMetre.xy), pastCut(place.xy));
  float height = sampleMap(heightMap, foot, levelFor(max(away, 1e-4 * diagonal))).r;
  float reach = 0.5 * ((voidShare > 0.0 ? highest : height) - floorHeight) / placePerMetre.z;
  return 1.0 - 0.45 * (1.0 - smoothstep(0.05, 0.15, voidShare)) * exp(-away / clamp(reach, 1e-9, 0.02 * diagonal));
}

vec3 underWater(vec3 colour, Surface surface, int kind, Ray ray, float depth, float sun) {
  vec3 water = throughWater(ray);
  float scale = max(0.22 * (waterLevel - lowest), 0.012 * (highest - floorHeight));
  float sunk = kind == backdrop ? 8.0 * scale : waterLevel - surface.place.z;
  vec3 wet = waterOver(colour, max(sunk, 0.0) / scale, normalize(ray.step), sun, water.x == water.z);
  wet = hazed(wet, water.x * length(ray.step));
  return kind == ground ? mix(colour, wet, shoreCover(sunk, surface.heightSpan)) : wet;
}

vec3 shade(Hit hit, Ray ray) {
  int kind = hit.kind % behindWater;
  vec3 sight = normalize(ray.step);
  float depth = hit.depth;
  if (kind == backdrop) depth = (floorHeight - eyePlace.z) / (placePerMetre.z * min(ray.step.z, -1e-6));
  float span = pixelSpan(depth);
  vec3 place = placeOn(ray, depth);
  Surface surface = Surface(place, vec3(0.0, 0.0, 1.0), vec3(0.0), 1.0, mat2(0.0));
  if (kind == ground) surface = groundSurface(place, sight, span);
  if (kind >= wall) surface = wallSurface(place, kind, span);

  bool isFloor = kind == backdrop && sight.z < 0.0 && depth > 0.0 && !isOrthographic;
  float start = max(span, 0.7 * texelMetres());
  // Shadows fall on a lake's surface, and not on its bed.
  vec2 lake = hasRivers && kind == ground ? lakeAt(surface.place.xy) : vec2(0.0);
  vec3 top = surface.place + vec3(0.0, 0.0, lake.y * max(lake.x - surface.place.z, 0.0));
  bool facesSun = dot(surface.normal, toSun) > 0.0 || top.z > surface.place.z;
  bool isTraced = hasShadows && (kind == ground ? facesSun : isFloor && voidShare == 0.0);
  // The block's shadow on the floor is far softer. It is left out if there are voids, where its long steps would give
  // ragged edges.
  float sun = sunVisibility(top, isFloor ? max(start, diagonal / 200.0) : start, isFloor ? 0.16 : 0.03, isTraced);
  float sky = skyVisibility(surface.place, -surface.normal.xy / max(surface.normal.z, 1e-3), start,
                            hasShadows && kind == ground);

  vec3 colour = skyColour(isOrthographic ? vec3(0.0, 0.0, -1.0) : sight);
  if (isFloor && hasShadows) colour *= (0.72 + 0.28 * sun) * floorVisibility(place);
  if (kind == ground) {
    colour = surface.colour * lightOn(surface.normal, sun * (0.75 + 0.25 * sky), sky);
    if (hasRivers)
      colour = withInlandWater(colour, surface.place, lake, surface.footprint, surface.heightSpan, sight, sun);
    if (contourInterval > 0.0) colour *= 1.0 - contourCover(surface.place.z, surface.heightSpan);
    colour = mix(colour, vec3(0.01), 0.7 * hit.wire);
  }
  if (kind >= wall) colour = surface.colour * lightOnWall(surface);
  if (kind != backdrop) colour = hazed(colour, depth * length(ray.step));
  if (hit.kind >= behindWater || (hasWater && kind == ground))
    colour = underWater(colour, surface, kind, ray, depth, sun);
  return trace.xy != trace.zw ? withSectionLine(colour, place.xy, span) : colour;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, drawnSize))) return;
  vec2 corner = firstPixel + vec2(pixel);
  Hit hits[samples];
  Hit front = Hit(backdrop, 2.0 * noHitDepth, 0.0);
  for (int i = 0; i < samples; ++i) {
    hits[i] = hitOf(pixel, i, rayThrough(corner + vec2(samplesX[i], samplesY[i])));
    if (hits[i].depth < front.depth) front = hits[i];
  }

  // The samples on the nearest surface make one group, and the others a second. Each sums x, y, depth and count.
  vec4 near = vec4(0.0);
  vec4 far = vec4(0.0);
  Hit back = front;
  float wire = 0.0;
  for (int i = 0; i < samples; ++i) {
    vec4 own = vec4(samplesX[i], samplesY[i], hits[i].depth, 1.0);
    wire += hits[i].wire / samples;
    if (hits[i].kind == front.kind && hits[i].depth - front.depth <= 8.0 * pixelSpan(front.depth)) {
      near += own;
    } else {
      // If there are more than two surfaces, the last sample stands for all those behind the nearest.
      far = own * (far.w + 1.0);
      back = hits[i];
    }
  }

  vec3 colour = vec3(0.0);
  for (int group = far.w > 0.0 ? 1 : 0; group >= 0; --group) {
    vec4 sum = group == 0 ? near : far;
    Hit hit = Hit(group == 0 ? front.kind : back.kind, sum.z / sum.w, wire);
    colour += sum.w / samples * shade(hit, rayThrough(corner + sum.xy / sum.w));
  }
  // Noise of half a step keeps the backdrop from banding.
  float noise = 0.5 * latticeValue(uvec2(ivec2(floor(corner))));
  imageStore(picture, pixel, vec4(displayed(colour) + noise / 255.0, 1.0));
  imageStore(pictureDepths, pixel, vec4(front.depth < noHitDepth ? near.z / near.w : 0.0));
}
