#include "app/ui/thumbnails.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace heightstack {
namespace {

constexpr int thumbnailSide = 64;
constexpr Size thumbnailSize{thumbnailSide, thumbnailSide};

using Texel = std::array<std::uint8_t, 4>;

/// Returns the layer's source alone, since a thumbnail does not depend on blending or placement.
LayerRecipe sourceOf(const LayerRecipe& recipe) {
  LayerRecipe source{.heights = recipe.heights, .noise = recipe.noise, .coverage = recipe.coverage};
  if (recipe.noise) source.scale = std::copysign(1, recipe.scale);
  for (std::optional<PlaneUse>* plane : {&source.heights, &source.coverage}) {
    if (*plane) (*plane)->window.reset();
  }
  return source;
}

std::vector<float> heightsOver(LayerRecipe source, const Frame& ground, Backend& backend) {
  const Grid grid{thumbnailSize, ground.width / (thumbnailSide - 1), ground.length / (thumbnailSide - 1)};
  if (ground.x == 0) source.place = Frame::of(grid);
  Composite composite(backend, grid);
  composite.update({SharedLayer({source})});
  return composite.heightsIn(Rect::of(thumbnailSize), 1);
}

/// Shades heights lighter where they are higher, and lights them from the north-west. Voids are transparent.
std::vector<Texel> shaded(const std::vector<float>& heights) {
  const HeightRange range = cpuBackend().heightRange(heights.data(), heights.size(), 1);
  const auto shareAt = [&](int column, int row) {
    const float height =
        heights[std::clamp(row, 0, thumbnailSide - 1) * thumbnailSide + std::clamp(column, 0, thumbnailSide - 1)];
    return range.high > range.low ? (height - range.low) / (range.high - range.low) : 0.5f + 0 * height;
  };
  std::vector<Texel> texels;
  for (int row = 0; row < thumbnailSide; ++row) {
    for (int column = 0; column < thumbnailSide; ++column) {
      const float share = shareAt(column, row);
      const float rise = shareAt(column + 1, row + 1) - shareAt(column - 1, row - 1);
      const float light = 0.2f + 0.65f * share + (std::isnan(rise) ? 0 : std::clamp(1.2f * rise, -0.15f, 0.15f));
      const auto grey = static_cast<std::uint8_t>(std::isnan(share) ? 0 : 255 * light);
      texels.push_back({grey, grey, grey, static_cast<std::uint8_t>(std::isnan(share) ? 0 : 255)});
    }
  }
  return texels;
}

}  // namespace

GLuint Thumbnails::of(const Terrain& terrain, std::size_t layer) {
  const std::optional<LayerRecipe> recipe = terrain.recipeOf(layer);
  if (!recipe || recipe->readsValues || recipe->shape || !recipe->curve.knots.empty()) return 0;
  const LayerRecipe source = sourceOf(*recipe);
  // Only noise depends on the ground that it covers, and counts from the middle of it if it is placed.
  Frame ground{1, 1, 1, 1};
  if (recipe->noise)
    ground = recipe->place ? Frame{0, 0, recipe->place->width, recipe->place->length} : Frame::of(terrain.grid());
  const auto isIt = [&](const Thumbnail& thumbnail) {
    return thumbnail.source == source && thumbnail.ground == ground;
  };
  auto found = std::ranges::find_if(thumbnails_, isIt);
  if (found == thumbnails_.end()) {
    std::vector<float> heights;
    try {
      heights = heightsOver(source, ground, terrain.backend());
    } catch (const std::runtime_error&) {
      return 0;  // Building the terrain will report the device's failure.
    }
    gl::Object texture = gl::makeTexture(thumbnailSize, GL_RGBA8);
    glTextureSubImage2D(texture.name(), 0, 0, 0, thumbnailSide, thumbnailSide, GL_RGBA, GL_UNSIGNED_BYTE,
                        shaded(heights).data());
    found = thumbnails_.insert(found, {source, ground, std::move(texture)});
  }
  found->isUsed = true;
  return found->texture.name();
}

void Thumbnails::dropUnused() {
  std::erase_if(thumbnails_, [](const Thumbnail& thumbnail) { return !thumbnail.isUsed; });
  for (Thumbnail& thumbnail : thumbnails_) thumbnail.isUsed = false;
}

}  // namespace heightstack
