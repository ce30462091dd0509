// Computes sunlight, skylight and haze. Colours are linear until displayed() encodes them. Shadows are traced through
// the height pyramid for each pixel, so no edit makes them stale.

const vec3 haze = vec3(0.50, 0.59, 0.71);

vec3 linear(vec3 shown) { return mix(shown / 12.92, pow((shown + 0.055) / 1.055, vec3(2.4)), step(0.04045, shown)); }

// Tone-maps a colour and encodes it as sRGB. Colours below the shoulder are unchanged, so that sunlit ground matches
// the legend.
vec3 displayed(vec3 colour) {
  const float shoulder = 0.7;
  vec3 over = max(colour - shoulder, 0.0) / (1.0 - shoulder);
  colour = clamp(colour, 0.0, shoulder) + (1.0 - shoulder) * (1.0 - exp(-over));
  return mix(12.92 * colour, 1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, colour));
}

// Returns the colour of the sky above the horizon, or of the backdrop below it.
vec3 skyColour(vec3 towards) {
  float glow = pow(max(dot(towards, toSun), 0.0), 12.0);
  vec3 away = towards.z > 0.0 ? vec3(0.10, 0.24, 0.58) : vec3(0.045, 0.062, 0.095);
  return mix(away, haze, exp(-3.6 * abs(towards.z))) + glow * vec3(0.50, 0.42, 0.20);
}

vec3 hazed(vec3 colour, float range) {
  // Haze lies only over the terrain, so the distance from the eye to the block does not count.
  float outside =
      length((eyePlace - clamp(eyePlace, vec3(0.0, 0.0, floorHeight), vec3(lastCell, highest))) / placePerMetre);
  return isOrthographic ? colour
                        : mix(haze, colour, exp(-max(range - outside, 0.0) / (5.0 * diagonal + 16.0 * outside)));
}

// Returns the light on a surface. Open, level ground gets about 1 wherever the sun is. The light is near white except
// with the natural ramp.
vec3 lightOn(vec3 normal, float sun, float sky) {
  vec3 sunlight = mix(vec3(1.50, 1.04, 0.62), vec3(1.32, 1.19, 0.98), smoothstep(0.05, 0.6, toSun.z));
  vec3 skylight = vec3(0.26, 0.34, 0.52);
  if (!isNatural) {
    sunlight = vec3(0.91, 0.89, 0.85);
    skylight = vec3(0.33, 0.35, 0.39);
  }
  float direct = max(dot(normal, toSun), 0.0) / (isNatural ? 0.2 + 0.8 * toSun.z : max(toSun.z, 0.3));
  // Slopes that face the sun would bleach a map's colours.
  direct = 0.75 * sun * (isNatural ? direct : min(direct, 0.75 + 0.25 * direct));
  float bounced = 0.10 * (1.0 - normal.z);
  // The sky is brighter to one side of the sun, so that slopes keep their shape in shadow.
  float aslant = dot(normal.xy, vec2(-toSun.y, toSun.x) * 0.5 + toSun.xy * 0.25);
  return sunlight * (direct + bounced * sky) + skylight * sky * (0.62 + 0.38 * normal.z + aslant);
}

// Returns rise over run from a place to the ground `range` metres away, averaged over `blur` metres. `heading` is in
// cells per metre.
float riseTo(vec3 place, vec2 heading, float range, float blur) {
  return (occluderHeight(place.xy + range * heading, levelFor(blur)) - place.z) / (placePerMetre.z * range);
}

// Returns the fraction of the sun that is visible from a place, ignoring ground nearer than `start` metres. The steps
// and the texels grow together, so the ray skips nothing and distant shadows are soft.
float sunVisibility(vec3 place, float start, float softness, bool enabled) {
  const float growth = 0.11;
  float level = length(toSun.xy);
  vec2 heading = toSun.xy / max(level, 1e-6) * placePerMetre.xy;
  float rise = toSun.z / max(level, 1e-6);
  float penumbra = min(softness * (1.0 + rise * rise) / (1.0 + softness * rise), 0.8 * rise + 1e-4);

  // The ray can be blocked only while it is over the grid and below the highest point.
  vec2 safe = mix(heading, vec2(1e-20), equal(heading, vec2(0.0)));
  vec2 toFirst = -place.xy / safe;
  vec2 toLast = (vec2(lastCell) - place.xy) / safe;
  vec2 enters = min(toFirst, toLast);
  vec2 leaves = max(toFirst, toLast);
  float headroom = (highest - place.z) / placePerMetre.z;
  float end = enabled ? min(min(leaves.x, leaves.y), headroom / max(rise - penumbra, 1e-6)) : 0.0;

  float horizon = -1e9;
  float range = max(start, 1.0001 * max(enters.x, enters.y));
  float crest = range;
  for (int i = 0; i < 160 && range < end && horizon < rise + penumbra; ++i) {
    float stride = max(start, growth * range);
    float found = riseTo(place, heading, range, 0.7 * stride);
    if (found > horizon) crest = range;
    horizon = max(horizon, found);
    range += stride;
  }
  // Coarse texels round off a crest and shorten its shadow, so the crest is sampled again more finely.
  float stride = 0.3 * growth * crest;
  for (int i = horizon > 0.0 && horizon < rise + penumbra && stride > 0.3 * start ? -5 : 3; i < 3; ++i) {
    horizon = max(horizon, riseTo(place, heading, crest + i * stride, max(stride, 0.7 * start)));
  }
  return 1.0 - smoothstep(rise - penumbra, rise + penumbra, horizon);
}

// Returns the fraction of the sky that is visible above the ground's own plane. The samples spiral out to a tenth of
// the terrain's diagonal.
float skyVisibility(vec3 place, vec2 slope, float start, bool enabled) {
  const int count = 14;
  const mat2 goldenTurn = mat2(-0.7374, 0.6755, -0.6755, -0.7374);
  float range = 2.0 * start;
  float growth = pow(max(0.1 * diagonal / range, 2.0), 1.0 / count);
  vec2 heading = vec2(0.8, 0.6);
  float hidden = 0.0;
  for (int i = enabled ? count : 0; i > 0; --i) {
    float rise = riseTo(place, heading * placePerMetre.xy, range, 0.6 * range);
    float own = max(dot(slope, heading), 0.0);
    hidden += max(rise * inversesqrt(1.0 + rise * rise) - 0.6 * own * inversesqrt(1.0 + own * own), 0.0);
    heading = goldenTurn * heading;
    range *= growth;
  }
  return exp(-4.5 * hidden / count);
}
