// The uniforms that the terrain's shaders share. app/render/scene_uniforms.hpp fills them. The shaders use two spaces:
// - an *offset* is metres from the eye, east, north and up, with heights exaggerated. It is precise near the eye;
// - a *place* is a column, a row and a true height.

layout(std140, binding = 0) uniform SceneUniforms {
  mat4 offsetToClip;
  vec3 right;
  float pixelSize;  // A pixel's width in metres. In perspective, it is the width at a depth of one.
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
  vec3 anchorOffset;  // The offset of the point over anchorCell at the eye's height.
  float floorHeight;
  vec3 cut;  // dot(cut, vec3(cell - anchorCell, 1)) is the distance in metres past the section's face.
  float waterLevel;
  vec3 alongCut;  // The same product with alongCut runs from 0 to 1 along the cut.
  float contourInterval;
  vec4 trace;     // The cells at the ends of the section's line, when it is drawn on the ground.
  vec4 samplesX;  // The positions of the four samples within a pixel.
  vec4 samplesY;
  vec4 drapeShare;    // The drape's north-west corner and its size, as fractions of the grid.
  vec4 riverPlacing;  // The scale and the offset that turn fractions of the grid into texels of the rivers.
  ivec2 drawnSize;
  ivec2 anchorCell;
  ivec2 lastCell;
  vec2 firstPixel;  // The lower left corner of what is drawn, in pixels from the line of sight.
  vec2 mapScale;    // This factor converts cells to a pyramid's texture coordinates.
  vec2 rampSpan;    // x is the value at the ramp's start, and y is the fraction of the ramp that one unit spans.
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
  bool hasRivers;
  float leastRiver;  // Half of a river's width at its source, in texels of the rivers.
};

float pixelSpan(float depth) { return isOrthographic ? pixelSize : pixelSize * depth; }

vec3 placeOf(vec3 offset) { return eyePlace + offset * placePerMetre; }

float pastCut(vec2 cell) { return dot(cut, vec3(cell - vec2(anchorCell), 1.0)); }

// Returns the texel in which fine.comp stores the depth of one sample of a pixel.
ivec2 fineTexel(ivec2 pixel, int index) { return 2 * pixel + ivec2(index & 1, index >> 1); }

// The first pass writes a mark with each depth. A wall gets wallMark, and ground gets wireMark times the wireframe's
// coverage.
const float wallMark = 1.0;
const float wireMark = 0.5;
