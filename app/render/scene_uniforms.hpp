// The uniform block of shaders/scene.glsl, which explains its members.
#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "app/render/render_view.hpp"

namespace heightstack {

struct alignas(16) SceneUniforms {
  glm::mat4 offsetToClip{0};
  glm::vec3 right{0};
  float pixelSize = 0;
  glm::vec3 up{0};
  float nearest = 0;
  glm::vec3 forward{0};
  float farthest = 0;
  glm::vec3 toSun{0};
  float diagonal = 0;
  glm::vec3 eyePlace{0};
  float lowest = 0;
  glm::vec3 placePerMetre{0};
  float highest = 0;
  glm::vec3 anchorOffset{0};
  float floorHeight = 0;
  glm::vec3 cut{0, 0, -1};
  float waterLevel = 0;
  glm::vec3 alongCut{0};
  float contourInterval = 0;
  glm::vec4 trace{0};
  glm::vec4 samplesX{0};
  glm::vec4 samplesY{0};
  glm::vec4 drapeShare{0, 0, 1, 1};
  glm::vec4 riverPlacing{0};
  glm::ivec2 drawnSize{0};
  glm::ivec2 anchorCell{0};
  glm::ivec2 lastCell{0};
  glm::vec2 firstPixel{0};
  glm::vec2 mapScale{0};
  glm::vec2 rampSpan{0};
  float cellsPerTexel = 1;
  float skirtPixels = 0;
  glm::ivec2 latticeSize{2};
  std::int32_t pathColumns = 2;
  std::int32_t strataLayers = 0;
  std::int32_t colouring = 0;
  std::int32_t isNatural = 0;
  std::int32_t isOrthographic = 0;
  std::int32_t isCut = 0;
  std::int32_t hasShadows = 0;
  std::int32_t hasWater = 0;
  std::int32_t hasWireframe = 0;
  std::int32_t hasDrape = 0;
  float voidShare = 0;
  std::int32_t hasRivers = 0;
  float leastRiver = 0;

  /// Returns the uniforms for drawing some pixels of a view. The caller must set samplesX and samplesY.
  static SceneUniforms of(const Scene& scene, const RenderView& renderView, Rect pixels);
};

}  // namespace heightstack
