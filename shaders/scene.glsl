// What the terrain's shaders share; app/render/scene_uniforms.hpp fills it. They work in two spaces:
// - an *offset* is metres from the eye, east, north and up, with heights exaggerated. It is precise near the eye;
// - a *place* is a column, a row and a true height.

layout(std140, binding = 0) uniform Scene {
  mat4 offsetToClip;
  vec3 right;
  float pixelSize;  // In metres, and in perspective at a depth of one.
  vec3 up;
  float nearest;
  vec3 forward;
  float farthest;
  vec3 toSun;
  float diagonal;
  vec3 eyePlace;
  float lowest;
  vec3 placePerMetre;
  float highest;
  vec3 anchorOffset;  // Of the place at anchorCell and the eye's height.
  float floorHeight;
  vec3 cut;  // Dotted with a cell counted from anchorCell and a one: metres past the section's face.
  float waterLevel;
  vec3 alongCut;  // Likewise: from 0 to 1 across the grid.
  float contourInterval;
  vec4 trace;     // The ends of the section's line, as cells, where it is drawn on the ground.
  vec4 samplesX;  // Where a pixel's samples lie in it.
  vec4 samplesY;
  vec4 drapeShare;  // The drape's north-west corner and its size, as shares of the grid.
  ivec2 drawnSize;
  ivec2 anchorCell;
  ivec2 lastCell;
  vec2 firstPixel;  // The lower left corner of what is drawn, in pixels from the line of sight.
  vec2 mapScale;    // From cells to a pyramid's coordinates.
  vec2 rampSpan;    // The value at the ramp's start, and the share of it that a unit takes.
  float cellsPerTexel;
  float skirtPixels;
  ivec2 latticeSize;
  int pathColumns;
  int strataLayers;
  int colouring;
  bool isNatural;
  bool isOrthographic;
  bool isCut;
  bool hasShadows;
  bool hasWater;
  bool hasWireframe;
  bool hasDrape;
  float voidShare;
};

float pixelSpan(float depth) { return isOrthographic ? pixelSize : pixelSize * depth; }

vec3 placeOf(vec3 offset) { return eyePlace + offset * placePerMetre; }

float pastCut(vec2 cell) { return dot(cut, vec3(cell - vec2(anchorCell), 1.0)); }

// Where fine.comp keeps the depth of one of a pixel's samples.
ivec2 fineTexel(ivec2 pixel, int index) { return 2 * pixel + ivec2(index & 1, index >> 1); }

// What the first pass leaves in a sample besides its depth: this for a wall, and less by how much wire covers ground.
const float wallMark = 1.0;
const float wireMark = 0.5;
